"""Qdrant as a vector store: a server, or a folder."""

import uuid
from contextlib import AbstractContextManager, closing
from functools import partial
from math import ceil
from pathlib import Path

from qdrant_client import QdrantClient, models

from ayextractor.config.settings import Settings
from ayextractor.core.redaction import revealed
from ayextractor.library.stores.adapters.vectors import (
    ClientVectorStore,
    Neighbour,
    Options,
    Record,
)
from ayextractor.library.stores.connection import (
    FolderConnection,
    LazyConnection,
    address_in,
)
from ayextractor.library.stores.naming import collection_name, key_of

DEFAULT_PORTS = {"http": 6333, "https": 443}
"""For an address that names none: a bare server, or one behind a proxy."""


class QdrantVectorStore(ClientVectorStore[QdrantClient]):
    """A point's payload is `id`, `content` and `metadata`."""

    provider_name = "qdrant"

    def __init__(self, root: Path, settings: Settings) -> None:
        address, key = address_in(settings, "vector_db_url"), revealed(settings.vector_db_api_key)
        folder, timeout = settings.vector_db_path / "qdrant", settings.store_timeout_seconds
        self._is_server = address is not None

        def connect() -> AbstractContextManager[QdrantClient]:
            if address is None:
                return closing(QdrantClient(path=str(folder), force_disable_check_same_thread=True))
            return closing(
                QdrantClient(
                    url=str(address),
                    port=DEFAULT_PORTS[address.origin.partition(":")[0]],
                    api_key=key,
                    timeout=ceil(timeout),
                    check_compatibility=False,
                )
            )

        connection = (
            LazyConnection(f"Qdrant at {address}", connect, timeout, [key])
            if address
            else FolderConnection("Qdrant", folder, connect)
        )
        super().__init__(connection, partial(collection_name, root, settings))

    def _dimensions(self, client: QdrantClient, name: str) -> int:
        if not client.collection_exists(name):
            return 0
        vectors = client.get_collection(name).config.params.vectors
        return vectors.size if isinstance(vectors, models.VectorParams) else 0

    def _create(self, client: QdrantClient, name: str, dimensions: int) -> None:
        vectors = models.VectorParams(size=dimensions, distance=models.Distance.COSINE)
        client.create_collection(name, vectors)
        if self._is_server:
            keyword = models.PayloadSchemaType.KEYWORD
            client.create_payload_index(name, "metadata.document_id", keyword)

    def _drop(self, client: QdrantClient, name: str) -> None:
        client.delete_collection(name)

    def _write(self, client: QdrantClient, name: str, records: list[Record]) -> None:
        points = [
            models.PointStruct(
                id=_point_id(key),
                vector=vector,
                payload={"id": key, "content": content, "metadata": metadata},
            )
            for key, vector, content, metadata in records
        ]
        client.upsert(name, points, wait=True)

    def _nearest(
        self, client: QdrantClient, name: str, vector: list[float], limit: int, options: Options
    ) -> list[Neighbour]:
        found = client.query_points(name, vector, query_filter=_filter(options), limit=limit)
        return [
            Neighbour(payload["id"], payload["content"], point.score, payload["metadata"])
            for point in found.points
            if (payload := point.payload)
        ]

    def _delete(self, client: QdrantClient, name: str, ids: list[str]) -> None:
        client.delete(name, models.PointIdsList(points=[*map(_point_id, ids)]), wait=True)

    def _delete_document(self, client: QdrantClient, name: str, document_id: str) -> None:
        chosen = models.FilterSelector(filter=_filter({"document_id": [document_id]}))
        client.delete(name, chosen, wait=True)

    def _count(self, client: QdrantClient, name: str) -> int:
        return client.count(name, exact=True).count


def _point_id(record_id: str) -> str:
    """Qdrant takes only UUIDs and integers."""
    return str(uuid.UUID(key_of(record_id)))


def _filter(options: Options) -> models.Filter:
    return models.Filter(must=[_any_of(f"metadata.{k}", values) for k, values in options.items()])


def _any_of(key: str, values: list[str | int | float | bool]) -> models.Condition:
    texts = [value for value in values if isinstance(value, str)]
    tests: list[models.Condition] = []
    if texts:
        tests.append(models.FieldCondition(key=key, match=models.MatchAny(any=texts)))
    for value in values:
        if isinstance(value, bool):
            tests.append(models.FieldCondition(key=key, match=models.MatchValue(value=value)))
        elif not isinstance(value, str):
            tests.append(models.FieldCondition(key=key, range=models.Range(gte=value, lte=value)))
    return tests[0] if len(tests) == 1 else models.Filter(should=tests)
