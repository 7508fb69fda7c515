"""Settings of the places where a research run looks."""

from pydantic import BaseModel


class SourceSettings(BaseModel):
    """How services are reached, what is taken from them, and how far each is trusted."""
