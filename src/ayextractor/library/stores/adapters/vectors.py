"""What the vector stores have in common: names, batches and checks."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ayextractor.core.errors import StorageError
from ayextractor.core.iteration import batches
from ayextractor.library.stores.connection import Client, LazyConnection
from ayextractor.library.stores.vector_store import (
    BaseVectorStore,
    Metadata,
    SearchResult,
    search_result,
)
from ayextractor.models.embeddings.base import Vectors

Result = TypeVar("Result")
Options = dict[str, list[str | int | float | bool]]
"""For each field, the values of which a record must have one."""


class Record(NamedTuple):
    id: str
    vector: list[float]
    content: str
    metadata: Metadata


class Neighbour(NamedTuple):
    id: str
    content: str
    cosine: float
    metadata: Metadata


class ClientVectorStore(BaseVectorStore, Generic[Client]):
    """A subclass has one blocking method for each request, on a collection that exists."""

    def __init__(
        self, connection: LazyConnection[Client], name_of: Callable[[str], str] = str
    ) -> None:
        """`name_of` gives a collection's name in a database that libraries share."""
        self._name_of = name_of
        self._connection = connection

    @abstractmethod
    def _dimensions(self, client: Client, name: str) -> int:
        """0 if there is no such collection."""

    @abstractmethod
    def _create(self, client: Client, name: str, dimensions: int) -> None: ...

    @abstractmethod
    def _drop(self, client: Client, name: str) -> None: ...

    @abstractmethod
    def _write(self, client: Client, name: str, records: list[Record]) -> None: ...

    @abstractmethod
    def _nearest(
        self, client: Client, name: str, vector: list[float], limit: int, options: Options
    ) -> list[Neighbour]: ...

    @abstractmethod
    def _delete(self, client: Client, name: str, ids: list[str]) -> None: ...

    @abstractmethod
    def _delete_document(self, client: Client, name: str, document_id: str) -> None: ...

    @abstractmethod
    def _count(self, client: Client, name: str) -> int: ...

    async def create_collection(self, collection: str, dimensions: int) -> None:
        if not await self.collection_exists(collection):
            try:
                await self._ask(self._create, collection, dimensions)
            except StorageError:
                if not await self.collection_exists(collection):  # else another process was first
                    raise
        _check_dimensions(collection, await self._ask(self._dimensions, collection), dimensions)

    async def collection_exists(self, collection: str) -> bool:
        return await self._ask(self._dimensions, collection) > 0

    async def delete_collection(self, collection: str) -> None:
        if await self.collection_exists(collection):
            await self._ask(self._drop, collection)

    async def upsert(
        self,
        collection: str,
        ids: list[str],
        embeddings: list[list[float]],
        documents: list[str],
        metadatas: list[Metadata] | None = None,
    ) -> None:
        if not (dimensions := await self._ask(self._dimensions, collection)):
            raise StorageError(f"there is no collection {collection}", fix="create it first")
        vectors = _unit_vectors(collection, dimensions, embeddings).tolist()
        rows = zip(ids, vectors, documents, metadatas or [{}] * len(ids), strict=True)
        for records in batches([*{row[0]: Record(*row) for row in rows}.values()]):
            await self._ask(self._write, collection, records)

    async def query(
        self,
        collection: str,
        query_embedding: list[float],
        top_k: int = 10,
        filter: Metadata | None = None,
    ) -> list[SearchResult]:
        options = {k: v if isinstance(v, list) else [v] for k, v in (filter or {}).items()}
        dimensions = await self._ask(self._dimensions, collection)
        if not (dimensions and top_k > 0 and all(options.values())):
            return []
        (vector,) = _unit_vectors(collection, dimensions, [query_embedding]).tolist()
        found = await self._ask(self._nearest, collection, vector, top_k, options)
        ranked = sorted(found, key=lambda neighbour: (-neighbour.cosine, neighbour.id))
        return [search_result(collection, *neighbour) for neighbour in ranked]

    async def delete(self, collection: str, ids: list[str]) -> None:
        if await self.collection_exists(collection):
            for some in batches(sorted(set(ids))):
                await self._ask(self._delete, collection, some)

    async def delete_document(self, collection: str, document_id: str) -> None:
        if await self.collection_exists(collection):
            await self._ask(self._delete_document, collection, document_id)

    async def count(self, collection: str) -> int:
        exists = await self.collection_exists(collection)
        return await self._ask(self._count, collection) if exists else 0

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _ask(self, request: Callable[..., Result], collection: str, *more: object) -> Result:
        name = self._name_of(collection)
        return await self._connection.ask(lambda client: request(client, name, *more))


def _check_dimensions(collection: str, stored: int, given: int) -> None:
    if stored != given:
        raise StorageError(
            f"the collection {collection} holds vectors of {stored} dimensions, not {given}",
            fix="go back to its embedder, or run `ayextractor rebuild-graph-db`",
        )


def _unit_vectors(collection: str, dimensions: int, vectors: Sequence[Sequence[float]]) -> Vectors:
    """Scale vectors to length 1, and refuse any of the wrong size, of zeros or not finite."""
    for vector in vectors:
        _check_dimensions(collection, dimensions, len(vector))
    matrix = np.array(vectors, np.float64).reshape(-1, dimensions)
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise StorageError(f"a vector for {collection} is all zeros or not finite")
    return np.asarray(matrix / lengths, "<f4")
