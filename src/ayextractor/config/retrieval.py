"""Settings of embeddings and of hierarchical retrieval."""

from pydantic import BaseModel


class RetrievalSettings(BaseModel):
    """Which model embeds, and how context is gathered from the graph."""
