"""Settings of search."""

from pydantic import BaseModel


class SearchSettings(BaseModel):
    """How passages are found and ranked."""
