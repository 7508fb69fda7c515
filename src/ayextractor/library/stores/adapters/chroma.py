"""Chroma as a vector store: a server, or a folder."""

from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import Any

import chromadb
from chromadb.config import Settings as ChromaSettings
from chromadb.errors import NotFoundError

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
from ayextractor.library.stores.naming import collection_name

INDEX: Any = {"hnsw": {"space": "cosine", "ef_construction": 200, "ef_search": 200}}
FEW = 200
EVERYTHING = ["documents", "embeddings", "metadatas"]


class ChromaVectorStore(ClientVectorStore[Any]):
    provider_name = "chromadb"

    def __init__(self, root: Path, settings: Settings) -> None:
        address, key = address_in(settings, "vector_db_url"), revealed(settings.vector_db_api_key)
        folder = settings.vector_db_path / "chroma"

        def connect() -> AbstractContextManager[Any]:
            # Chroma would read `.env` too, and refuse or obey names that are not meant for it.
            quiet = ChromaSettings(anonymized_telemetry=False, _env_file=None)
            client: Any
            if address is None:
                client = chromadb.PersistentClient(folder, quiet)
            else:
                headers = {"Authorization": f"Bearer {key}", "X-Chroma-Token": key} if key else None
                client = chromadb.HttpClient(str(address), headers=headers, settings=quiet)
            return closing(client)

        connection: LazyConnection[Any] = (
            LazyConnection(f"Chroma at {address}", connect, settings.store_timeout_seconds, [key])
            if address
            else FolderConnection("Chroma", folder, connect)
        )
        super().__init__(connection, partial(collection_name, root, settings))

    def _dimensions(self, client: Any, name: str) -> int:
        try:
            return int(_collection(client, name).metadata["dimensions"])
        except NotFoundError:
            return 0

    def _create(self, client: Any, name: str, dimensions: int) -> None:
        about = {"dimensions": dimensions}
        client.create_collection(name, configuration=INDEX, metadata=about, embedding_function=None)

    def _drop(self, client: Any, name: str) -> None:
        client.delete_collection(name)

    def _write(self, client: Any, name: str, records: list[Record]) -> None:
        collection = _collection(client, name)
        ids, vectors, texts, metadatas = map(list, zip(*records, strict=True))
        # An upsert keeps the old fields, unless it is given None for them.
        old = collection.get(ids, include=["metadatas"])
        gone = {
            k: dict.fromkeys(m or ()) for k, m in zip(old["ids"], old["metadatas"], strict=True)
        }
        fields = [
            (gone.get(key, {}) | new) or None for key, new in zip(ids, metadatas, strict=True)
        ]
        collection.upsert(ids, embeddings=vectors, documents=texts, metadatas=fields)

    def _nearest(
        self, client: Any, name: str, vector: list[float], limit: int, options: Options
    ) -> list[Neighbour]:
        tests = [{field: {"$in": values}} for field, values in options.items()]
        where = {"$and": tests} if len(tests) > 1 else next(iter(tests), None)
        collection = _collection(client, name)
        if where:
            # Chroma's index can miss the few records that pass a filter, so few are all compared.
            few = collection.get(where=where, limit=FEW + 1, include=EVERYTHING)
            if len(few["ids"]) <= FEW:
                return _closest(few, vector, limit)
        found = collection.query([vector], n_results=limit, where=where)
        columns = (found[column][0] for column in ("ids", "documents", "distances", "metadatas"))
        return [
            Neighbour(key, text, 1 - distance, fields or {})
            for key, text, distance, fields in zip(*columns, strict=True)
        ]

    def _delete(self, client: Any, name: str, ids: list[str]) -> None:
        _collection(client, name).delete(ids)

    def _delete_document(self, client: Any, name: str, document_id: str) -> None:
        _collection(client, name).delete(where={"document_id": document_id})

    def _count(self, client: Any, name: str) -> int:
        return int(_collection(client, name).count())


def _closest(records: Any, vector: list[float], limit: int) -> list[Neighbour]:
    rows = zip(*(records[column] for column in ("ids", *EVERYTHING)), strict=True)
    found = [
        Neighbour(key, text, float(stored @ vector), fields or {})
        for key, text, stored, fields in rows
    ]
    return sorted(found, key=lambda neighbour: (-neighbour.cosine, neighbour.id))[:limit]


def _collection(client: Any, name: str) -> Any:
    """With its default embedding function, Chroma would download a model."""
    return client.get_collection(name, embedding_function=None)
