"""Databases that hold a copy of the library's vectors for other programs to query."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ayextractor.core.errors import StorageError
from ayextractor.core.models.base import Frozen
from ayextractor.library.database import AMONG, Database, side_file
from ayextractor.models.embeddings.base import Vectors

Metadata = dict[str, Any]
Result = TypeVar("Result")

SOURCE_TYPES = {
    "chunks": "chunk",
    "passages": "passage",
    "entity_profiles": "entity_profile",
    "relation_profiles": "relation_profile",
    "community_summaries": "community_summary",
}
"""The library's collections, and what a record of each is."""

SCAN_ROWS = 4096
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS collections (name TEXT PRIMARY KEY, dimensions INTEGER)",
    "CREATE TABLE IF NOT EXISTS records (collection TEXT, id TEXT, document_id TEXT, vector BLOB,"
    " content TEXT, metadata TEXT, PRIMARY KEY (collection, id))",
    "CREATE INDEX IF NOT EXISTS records_by_document ON records (collection, document_id)",
)
HAS_VALUE = f"EXISTS (SELECT 1 FROM json_each(metadata) WHERE key = ? AND value {AMONG})"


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


def check_dimensions(collection: str, stored: int, given: int) -> None:
    if stored != given:
        raise StorageError(
            f"the collection {collection} holds vectors of {stored} dimensions, not {given}",
            fix="go back to its embedder, or run `ayextractor rebuild-graph-db`",
        )


def unit_vectors(collection: str, dimensions: int, vectors: Sequence[Sequence[float]]) -> Vectors:
    """Scale vectors to length 1, and refuse any of the wrong size, of zeros or not finite."""
    for vector in vectors:
        check_dimensions(collection, dimensions, len(vector))
    matrix = np.array(vectors, np.float64).reshape(-1, dimensions)
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise StorageError(f"a vector for {collection} is all zeros or not finite")
    return np.asarray(matrix / lengths, "<f4")


class SqliteVectorStore(BaseVectorStore):
    """One file. A query is exact, and reads the collection's vectors in blocks."""

    provider_name = "sqlite"

    def __init__(self, path: Path) -> None:
        self._path = path

    async def create_collection(self, collection: str, dimensions: int) -> None:
        def create(db: Database) -> None:
            db.execute("INSERT OR IGNORE INTO collections VALUES (?, ?)", (collection, dimensions))
            check_dimensions(collection, _dimensions(db, collection), dimensions)

        await self._run(create, write=True)

    async def collection_exists(self, collection: str) -> bool:
        return await self._run(lambda db: _dimensions(db, collection)) > 0

    async def delete_collection(self, collection: str) -> None:
        def delete(db: Database) -> None:
            db.execute("DELETE FROM records WHERE collection = ?", (collection,))
            db.execute("DELETE FROM collections WHERE name = ?", (collection,))

        await self._run(delete, write=True)

    async def upsert(
        self,
        collection: str,
        ids: list[str],
        embeddings: list[list[float]],
        documents: list[str],
        metadatas: list[Metadata] | None = None,
    ) -> None:
        def write(db: Database) -> None:
            if not (dimensions := _dimensions(db, collection)):
                raise StorageError(f"there is no collection {collection}", fix="create it first")
            vectors = unit_vectors(collection, dimensions, embeddings)
            records = zip(ids, vectors, documents, metadatas or [{}] * len(ids), strict=True)
            rows = (
                (collection, key, data.get("document_id"), vector.tobytes(), text, json.dumps(data))
                for key, vector, text, data in records
            )
            db.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)

        await self._run(write, write=True)

    async def query(
        self,
        collection: str,
        query_embedding: list[float],
        top_k: int = 10,
        filter: Metadata | None = None,
    ) -> list[SearchResult]:
        def scan(db: Database) -> list[SearchResult]:
            if not (dimensions := _dimensions(db, collection)):
                return []
            (query,) = unit_vectors(collection, dimensions, [query_embedding])
            rows = db.execute(*_selection(collection, filter or {}))
            best: list[tuple[float, str]] = []
            while block := rows.fetchmany(SCAN_ROWS):
                keys, vectors = zip(*block, strict=True)
                cosines = np.frombuffer(b"".join(vectors), "<f4").reshape(len(keys), -1) @ query
                best = sorted([*best, *zip((-cosines).tolist(), keys, strict=True)])[:top_k]
            return [_result(db, collection, key, -negated) for negated, key in best]

        return await self._run(scan)

    async def delete(self, collection: str, ids: list[str]) -> None:
        query = "DELETE FROM records WHERE collection = ? AND id = ?"
        rows = [(collection, key) for key in ids]
        await self._run(lambda db: db.executemany(query, rows).rowcount, write=True)

    async def delete_document(self, collection: str, document_id: str) -> None:
        query = "DELETE FROM records WHERE collection = ? AND document_id = ?"
        await self._run(
            lambda db: db.execute(query, (collection, document_id)).rowcount, write=True
        )

    async def count(self, collection: str) -> int:
        query = "SELECT count(*) FROM records WHERE collection = ?"
        return int(await self._run(lambda db: db.execute(query, (collection,)).fetchone()[0]))

    async def _run(self, work: Callable[[Database], Result], *, write: bool = False) -> Result:
        def in_transaction() -> Result:
            with side_file(self._path, SCHEMA, write=write) as db:
                return work(db)

        return await asyncio.to_thread(in_transaction)


def _selection(collection: str, filter: Metadata) -> tuple[str, list[str]]:
    query, values = "SELECT id, vector FROM records WHERE collection = ?", [collection]
    for key, wanted in filter.items():
        options = json.dumps(wanted if isinstance(wanted, list) else [wanted])
        query += f" AND document_id {AMONG}" if key == "document_id" else f" AND {HAS_VALUE}"
        values += [options] if key == "document_id" else [key, options]
    return query, values


def _dimensions(db: Database, collection: str) -> int:
    row = db.execute("SELECT dimensions FROM collections WHERE name = ?", (collection,)).fetchone()
    return int(row[0]) if row else 0


def _result(db: Database, collection: str, key: str, cosine: float) -> SearchResult:
    query = "SELECT content, metadata FROM records WHERE collection = ? AND id = ?"
    content, metadata = db.execute(query, (collection, key)).fetchone()
    return search_result(collection, key, content, cosine, json.loads(metadata))
