"""Settings of the research loop's reasoner."""

from pydantic import BaseModel


class ReasoningSettings(BaseModel):
    """When a question counts as answered."""
