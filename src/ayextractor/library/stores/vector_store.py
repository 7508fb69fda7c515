"""Databases that hold a copy of the library's vectors for other programs to query."""

from abc import ABC, abstractmethod
from typing import Any

from ayextractor.core.models.base import Frozen

Metadata = dict[str, Any]

SOURCE_TYPES = {
    "chunks": "chunk",
    "passages": "passage",
    "entity_profiles": "entity_profile",
    "relation_profiles": "relation_profile",
    "community_summaries": "community_summary",
}
"""The library's collections, and what a record of each is."""


class SearchResult(Frozen):
    """Something that was retrieved."""

    source_type: str
    """chunk, passage, entity_profile, relation_profile or community_summary."""
    source_id: str
    content: str
    score: float
    """From 0 to 1."""
    metadata: Metadata = {}


class BaseVectorStore(ABC):
    """Named collections of vectors, compared by cosine.

    Metadata is flat, with text, numbers and booleans as values. A filter lists values that a
    record must all have; a list stands for any of its items. A collection that does not exist is
    empty, but cannot be written to.
    """

    @property
    @abstractmethod
    def provider_name(self) -> str: ...

    @abstractmethod
    async def create_collection(self, collection: str, dimensions: int) -> None:
        """Do nothing if it exists with that size, and raise `StorageError` if with another."""

    @abstractmethod
    async def collection_exists(self, collection: str) -> bool: ...

    @abstractmethod
    async def delete_collection(self, collection: str) -> None: ...

    @abstractmethod
    async def upsert(
        self,
        collection: str,
        ids: list[str],
        embeddings: list[list[float]],
        documents: list[str],
        metadatas: list[Metadata] | None = None,
    ) -> None:
        """Add records, or replace those of the same ids."""

    @abstractmethod
    async def query(
        self,
        collection: str,
        query_embedding: list[float],
        top_k: int = 10,
        filter: Metadata | None = None,
    ) -> list[SearchResult]:
        """The closest records, the closest first."""

    @abstractmethod
    async def delete(self, collection: str, ids: list[str]) -> None: ...

    @abstractmethod
    async def delete_document(self, collection: str, document_id: str) -> None:
        """Delete the records whose metadata has this `document_id`."""

    @abstractmethod
    async def count(self, collection: str) -> int: ...

    async def aclose(self) -> None:  # noqa: B027 (not every store holds a connection)
        """Let go of any connection."""


def search_result(
    collection: str, record_id: str, content: str, cosine: float, metadata: Metadata
) -> SearchResult:
    return SearchResult(
        source_type=SOURCE_TYPES.get(collection, collection),
        source_id=record_id,
        content=content,
        score=min(max(cosine, 0.0), 1.0),
        metadata=metadata,
    )
