"""ArangoDB as a vector store. A query is exact: the server compares every vector."""

from functools import partial
from pathlib import Path
from typing import Any

from arango.database import StandardDatabase

from ayextractor.config.settings import Settings
from ayextractor.core.redaction import revealed
from ayextractor.library.stores.adapters import arango
from ayextractor.library.stores.adapters.vectors import (
    ClientVectorStore,
    Neighbour,
    Options,
    Record,
)
from ayextractor.library.stores.connection import required_address
from ayextractor.library.stores.naming import collection_name, key_of

SIZES = "ayextractor_dimensions"
"""A collection of ArangoDB has no place for the size of its vectors."""
NEAREST = (
    "FOR d IN @@collection {filters} LET cosine = COSINE_SIMILARITY(d.vector, @vector)"
    " SORT cosine DESC, d.id LIMIT @limit RETURN [d.id, d.content, cosine, d.metadata]"
)
REMOVE = "FOR d IN @@collection FILTER {test} REMOVE d IN @@collection"


class ArangoVectorStore(ClientVectorStore[StandardDatabase]):
    provider_name = "arangodb"

    def __init__(self, root: Path, settings: Settings) -> None:
        connection = arango.ArangoConnection(
            required_address(settings, "vector_db_url", arango.DEFAULT_URL),
            settings.store_timeout_seconds,
            [{"name": SIZES}],
            password=revealed(settings.vector_db_api_key),
        )
        super().__init__(connection, partial(collection_name, root, settings))

    def _dimensions(self, client: StandardDatabase, name: str) -> int:
        query = "FOR d IN @@collection FILTER d._key == @name RETURN d.dimensions"
        return int(next(arango.execute(client, query, collection=SIZES, name=name), 0))

    def _create(self, client: StandardDatabase, name: str, dimensions: int) -> None:
        arango.create_collection(client, name, indexed="metadata.document_id")
        client.collection(SIZES).insert({"_key": name, "dimensions": dimensions})

    def _drop(self, client: StandardDatabase, name: str) -> None:
        client.delete_collection(name, ignore_missing=True)
        arango.execute(client, REMOVE.format(test="d._key == @name"), collection=SIZES, name=name)

    def _write(self, client: StandardDatabase, name: str, records: list[Record]) -> None:
        arango.write(client, name, [{"_key": key_of(r.id), **r._asdict()} for r in records])

    def _nearest(
        self, client: StandardDatabase, name: str, vector: list[float], limit: int, options: Options
    ) -> list[Neighbour]:
        values: dict[str, Any] = {"collection": name, "vector": vector, "limit": limit}
        filters = []
        for number, (field, wanted) in enumerate(options.items()):
            filters.append(f"FILTER d.metadata.@field{number} IN @wanted{number}")
            values |= {f"field{number}": field, f"wanted{number}": wanted}
        rows = arango.execute(client, NEAREST.format(filters=" ".join(filters)), **values)
        return [Neighbour(*row) for row in rows]

    def _delete(self, client: StandardDatabase, name: str, ids: list[str]) -> None:
        query = REMOVE.format(test="d._key IN @keys")
        arango.execute(client, query, collection=name, keys=[*map(key_of, ids)])

    def _delete_document(self, client: StandardDatabase, name: str, document_id: str) -> None:
        query = REMOVE.format(test="d.metadata.document_id == @id")
        arango.execute(client, query, collection=name, id=document_id)

    def _count(self, client: StandardDatabase, name: str) -> int:
        return arango.count(client, name)
