"""Databases that hold a copy of the corpus graph for other programs to query."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal

from ayextractor.graph.property_graph import Properties as Properties
from ayextractor.library.database import Database, side_file
from ayextractor.library.stores.connection import BATCH, SqliteConnection

Direction = Literal["in", "out", "both"]
EdgeKey = tuple[str, str, str]

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS nodes (id TEXT PRIMARY KEY, properties TEXT)",
    "CREATE TABLE IF NOT EXISTS edges (source TEXT, relation_type TEXT, target TEXT,"
    " properties TEXT, PRIMARY KEY (source, relation_type, target))",
    "CREATE INDEX IF NOT EXISTS edges_by_target ON edges (target)",
)


def edge_key(edge: Properties) -> EdgeKey:
    return edge["source"], edge["relation_type"], edge["target"]


class BaseGraphStore(ABC):
    """A property graph.

    A node is its properties with its `id`, and its label is the property `label`. An edge is its
    properties with `source`, `relation_type` and `target`, and both its ends must exist. Writing
    one again replaces it. Values are any JSON data, and no property's name starts with `_`.
    """

    @property
    @abstractmethod
    def provider_name(self) -> str: ...

    @abstractmethod
    async def import_graph(self, nodes: list[Properties], edges: list[Properties]) -> None: ...

    @abstractmethod
    async def get_node(self, node_id: str) -> Properties | None: ...

    @abstractmethod
    async def delete_nodes(self, node_ids: list[str]) -> None:
        """Delete nodes and all their edges."""

    @abstractmethod
    async def get_edges(
        self, node_id: str, direction: Direction = "both", relation_type: str | None = None
    ) -> list[Properties]:
        """In the order of their keys."""

    @abstractmethod
    async def remove_edges(self, keys: list[EdgeKey]) -> None: ...

    @abstractmethod
    async def all_nodes(self, label: str | None = None) -> list[Properties]: ...

    @abstractmethod
    async def all_edges(self) -> list[Properties]: ...

    @abstractmethod
    async def node_count(self) -> int: ...

    @abstractmethod
    async def edge_count(self) -> int: ...

    async def aclose(self) -> None:  # noqa: B027 (not every store holds a connection)
        """Let go of any connection."""

    async def node_pages(self) -> AsyncIterator[list[Properties]]:
        """All nodes. A store that can read them a few at a time keeps an update's memory low."""
        yield await self.all_nodes()

    async def edge_pages(self) -> AsyncIterator[list[Properties]]:
        yield await self.all_edges()

    async def delete_edges(
        self, source_id: str, relation_type: str | None = None, target_id: str | None = None
    ) -> int:
        """Return how many there were."""
        edges = await self.get_edges(source_id, "out", relation_type)
        keys = [edge_key(edge) for edge in edges if target_id in (None, edge["target"])]
        await self.remove_edges(keys)
        return len(keys)

    async def query_by_properties(
        self, label: str | None = None, filters: Properties | None = None, limit: int | None = 100
    ) -> list[Properties]:
        """The nodes that have all these values, in the order of their ids."""
        wanted = (filters or {}).items()
        found = (node for node in await self.all_nodes(label) if wanted <= node.items())
        return sorted(found, key=lambda node: node["id"])[:limit]

    async def upsert_node(self, node_id: str, properties: Properties) -> None:
        await self.import_graph([{**properties, "id": node_id}], [])

    async def delete_node(self, node_id: str) -> None:
        await self.delete_nodes([node_id])

    async def upsert_edge(
        self, source_id: str, relation_type: str, target_id: str, properties: Properties
    ) -> None:
        ends = {"source": source_id, "relation_type": relation_type, "target": target_id}
        await self.import_graph([], [properties | ends])

    async def query_neighbors(
        self, node_id: str, depth: int = 1, relation_types: list[str] | None = None
    ) -> dict[str, list[Properties]]:
        """The `nodes` and `edges` within some steps of a node, whichever way the edges run."""
        reached, frontier = {node_id}, {node_id}
        edges: dict[EdgeKey, Properties] = {}
        for _ in range(depth):
            for edge in [edge for node in frontier for edge in await self.get_edges(node)]:
                if relation_types is None or edge["relation_type"] in relation_types:
                    edges[edge_key(edge)] = edge
            frontier = {end for source, _, target in edges for end in (source, target)} - reached
            reached |= frontier
        nodes = [node for key in sorted(reached) if (node := await self.get_node(key))]
        return {"nodes": nodes, "edges": [edges[key] for key in sorted(edges)]}


class PagedGraphStore(BaseGraphStore):
    """A store that has its own `node_pages` and `edge_pages`."""

    async def all_nodes(self, label: str | None = None) -> list[Properties]:
        nodes = [node async for page in self.node_pages() for node in page]
        return [node for node in nodes if label in (None, node.get("label"))]

    async def all_edges(self) -> list[Properties]:
        return [edge async for page in self.edge_pages() for edge in page]


class SqliteGraphStore(PagedGraphStore):
    """Two tables, `nodes` and `edges`, with their properties as JSON."""

    provider_name = "sqlite"

    def __init__(self, path: Path) -> None:
        self.path = path
        self._run = SqliteConnection(lambda: side_file(path, SCHEMA, write=True)).ask

    async def import_graph(self, nodes: list[Properties], edges: list[Properties]) -> None:
        def write(db: Database) -> None:
            db.executemany(
                "INSERT OR REPLACE INTO nodes VALUES (?, ?)",
                ((node["id"], json.dumps(node)) for node in nodes),
            )
            db.executemany(
                "INSERT OR REPLACE INTO edges VALUES (?, ?, ?, ?)",
                ((e["source"], e["relation_type"], e["target"], json.dumps(e)) for e in edges),
            )

        await self._run(write)

    async def get_node(self, node_id: str) -> Properties | None:
        found = await self._select("SELECT properties FROM nodes WHERE id = ?", node_id)
        return found[0] if found else None

    async def delete_nodes(self, node_ids: list[str]) -> None:
        def delete(db: Database) -> None:
            rows = [(node_id,) for node_id in node_ids]
            db.executemany("DELETE FROM nodes WHERE id = ?", rows)
            db.executemany("DELETE FROM edges WHERE source = ?1 OR target = ?1", rows)

        await self._run(delete)

    async def get_edges(
        self, node_id: str, direction: Direction = "both", relation_type: str | None = None
    ) -> list[Properties]:
        ends = {"out": "source = ?1", "in": "target = ?1", "both": "source = ?1 OR target = ?1"}
        query = (
            f"SELECT properties FROM edges WHERE ({ends[direction]})"
            " AND (?2 IS NULL OR relation_type = ?2) ORDER BY source, relation_type, target"
        )
        return await self._select(query, node_id, relation_type)

    async def remove_edges(self, keys: list[EdgeKey]) -> None:
        query = "DELETE FROM edges WHERE source = ? AND relation_type = ? AND target = ?"
        await self._run(lambda db: db.executemany(query, keys).rowcount)

    def node_pages(self) -> AsyncIterator[list[Properties]]:
        return self._pages("nodes")

    def edge_pages(self) -> AsyncIterator[list[Properties]]:
        return self._pages("edges")

    async def _pages(self, table: str) -> AsyncIterator[list[Properties]]:
        query = (
            f"SELECT rowid, properties FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {BATCH}"
        )
        page = [(0, "")]
        while page := await self._run(lambda db: db.execute(query, page[-1][:1]).fetchall()):
            yield [json.loads(properties) for _, properties in page]

    async def node_count(self) -> int:
        return await self._count("nodes")

    async def edge_count(self) -> int:
        return await self._count("edges")

    async def _count(self, table: str) -> int:
        query = f"SELECT count(*) FROM {table}"
        return int(await self._run(lambda db: db.execute(query).fetchone()[0]))

    async def _select(self, query: str, *values: object) -> list[Properties]:
        return await self._run(lambda db: [json.loads(row[0]) for row in db.execute(query, values)])
