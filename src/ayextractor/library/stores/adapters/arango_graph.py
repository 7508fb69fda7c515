"""ArangoDB as a graph store: a collection of nodes and one of edges."""

import json
from collections.abc import AsyncIterator
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.core.redaction import revealed
from ayextractor.library.stores.adapters.arango import DEFAULT_URL, ArangoConnection, count
from ayextractor.library.stores.connection import required_address
from ayextractor.library.stores.graph_store import (
    Direction,
    EdgeKey,
    PagedGraphStore,
    Properties,
    edge_key,
)
from ayextractor.library.stores.naming import key_of

NODES = "ayextractor_nodes"
EDGES = "ayextractor_edges"
ENDS = {"out": "d._from == @id", "in": "d._to == @id", "both": "d._from == @id OR d._to == @id"}


class ArangoGraphStore(PagedGraphStore):
    provider_name = "arangodb"

    def __init__(self, root: Path, settings: Settings) -> None:
        self._connection = ArangoConnection(
            required_address(settings, "graph_db_uri", DEFAULT_URL),
            settings.store_timeout_seconds,
            [{"name": NODES, "indexed": "canonical_name"}, {"name": EDGES, "edge": True}],
            database=settings.graph_db_database,
            user=settings.graph_db_user,
            password=revealed(settings.graph_db_password),
        )

    async def import_graph(self, nodes: list[Properties], edges: list[Properties]) -> None:
        await self._connection.write(NODES, [{**n, "_key": key_of(n["id"])} for n in nodes])
        await self._connection.write(EDGES, [edge | _place(edge) for edge in edges])

    async def get_node(self, node_id: str) -> Properties | None:
        return next(iter(await self._select(NODES, "d._key == @key", key=key_of(node_id))), None)

    async def delete_nodes(self, node_ids: list[str]) -> None:
        for some in batches(node_ids):
            await self._remove(EDGES, "d._from IN @ids OR d._to IN @ids", ids=[*map(_handle, some)])
            await self._remove(NODES, "d._key IN @keys", keys=[*map(key_of, some)])

    async def get_edges(
        self, node_id: str, direction: Direction = "both", relation_type: str | None = None
    ) -> list[Properties]:
        edges = await self._select(EDGES, ENDS[direction], id=_handle(node_id))
        return sorted(
            (e for e in edges if relation_type in (None, e["relation_type"])), key=edge_key
        )

    async def remove_edges(self, keys: list[EdgeKey]) -> None:
        for some in batches(keys):
            await self._remove(EDGES, "d._key IN @keys", keys=[*map(_edge_key, some)])

    def node_pages(self) -> AsyncIterator[list[Properties]]:
        return self._pages(NODES, "d.id != null")

    def edge_pages(self) -> AsyncIterator[list[Properties]]:
        return self._pages(EDGES, "d.relation_type != null")

    async def node_count(self) -> int:
        return await self._connection.ask(lambda db: count(db, NODES))

    async def edge_count(self) -> int:
        return await self._connection.ask(lambda db: count(db, EDGES))

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _select(self, collection: str, test: str, **values: object) -> list[Properties]:
        return [each async for page in self._pages(collection, test, **values) for each in page]

    async def _pages(
        self, collection: str, test: str, **values: object
    ) -> AsyncIterator[list[Properties]]:
        query = f"FOR d IN @@collection FILTER {test} RETURN d"
        async for page in self._connection.pages(query, collection=collection, **values):
            yield [{k: v for k, v in each.items() if not k.startswith("_")} for each in page]

    async def _remove(self, collection: str, test: str, **values: object) -> None:
        query = f"FOR d IN @@collection FILTER {test} REMOVE d IN @@collection"
        await self._connection.select(query, collection=collection, **values)


def _handle(node_id: str) -> str:
    return f"{NODES}/{key_of(node_id)}"


def _edge_key(key: EdgeKey) -> str:
    return key_of(json.dumps(key))


def _place(edge: Properties) -> dict[str, str]:
    ends = {"_from": _handle(edge["source"]), "_to": _handle(edge["target"])}
    return {"_key": _edge_key(edge_key(edge)), **ends}
