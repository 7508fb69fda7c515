"""Settings of research runs and plugins."""

from pydantic import BaseModel


class ResearchSettings(BaseModel):
    """Which modules fill the stages, and how long the loop may go on."""
