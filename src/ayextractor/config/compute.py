"""Settings of the hardware that does the work."""

from pydantic import BaseModel


class ComputeSettings(BaseModel):
    """What runs on a GPU."""
