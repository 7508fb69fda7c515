"""Neo4j as a graph store. It reads and changes only the nodes that are labelled Ayextractor."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neo4j import Driver, GraphDatabase

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import batches
from ayextractor.core.redaction import revealed
from ayextractor.graph.property_graph import CONSTRAINT, decoded, encoded, identifier
from ayextractor.library.stores.connection import (
    BATCH,
    LazyConnection,
    required_address,
)
from ayextractor.library.stores.graph_store import (
    Direction,
    EdgeKey,
    PagedGraphStore,
    Properties,
    edge_key,
)

DEFAULT_URI = "bolt://localhost:7687"
RETRY_SECONDS = 1
BY_ID = "UNWIND $ids AS id MATCH (n:Ayextractor {id: id})"
ARROWS = {"out": ["-[r]->"], "in": ["<-[r]-"], "both": ["-[r]->", "<-[r]-"]}
IS_OURS = "WHERE r.relation_type IS NOT NULL"


class Neo4jGraphStore(PagedGraphStore):
    provider_name = "neo4j"

    def __init__(self, root: Path, settings: Settings) -> None:
        address = required_address(settings, "graph_db_uri", DEFAULT_URI)
        password = address.password or revealed(settings.graph_db_password)
        user, timeout = address.user or settings.graph_db_user, settings.store_timeout_seconds
        self._database = address.path.lstrip("/") or settings.graph_db_database

        @contextmanager
        def connect() -> Iterator[Driver]:
            with GraphDatabase.driver(
                address.origin,
                auth=(user or "neo4j", password) if password else None,
                connection_timeout=timeout,
                max_transaction_retry_time=RETRY_SECONDS,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            ) as driver:
                with driver.session(database=self._database) as session:
                    session.run(CONSTRAINT).consume()
                yield driver

        self._connection = LazyConnection(f"Neo4j at {address}", connect, timeout, [password])

    async def import_graph(self, nodes: list[Properties], edges: list[Properties]) -> None:
        for label, rows in _grouped({node["id"]: node for node in nodes}, "label"):
            await self._write_nodes(label, rows)
        for relation, rows in _grouped({edge_key(edge): edge for edge in edges}, "relation_type"):
            query = (
                "UNWIND $rows AS row MATCH (a:Ayextractor {id: row.source})"
                " MATCH (b:Ayextractor {id: row.target})"
                f" MERGE (a)-[r:{identifier(relation)} {{relation_type: row.relation_type}}]->(b)"
                " SET r = row"
            )
            await self._run(query, rows=rows)

    async def get_node(self, node_id: str) -> Properties | None:
        found = await self._run(f"{BY_ID} RETURN properties(n)", ids=[node_id])
        return decoded(found[0]) if found else None

    async def delete_nodes(self, node_ids: list[str]) -> None:
        for ids in batches(sorted(set(node_ids))):
            await self._run(f"{BY_ID} DETACH DELETE n", ids=ids)

    async def get_edges(
        self, node_id: str, direction: Direction = "both", relation_type: str | None = None
    ) -> list[Properties]:
        found = [e for arrow in ARROWS[direction] for e in await self._edges([node_id], arrow)]
        edges = {edge_key(e): e for e in found if relation_type in (None, e["relation_type"])}
        return [edges[key] for key in sorted(edges)]

    async def remove_edges(self, keys: list[EdgeKey]) -> None:
        query = (
            "UNWIND $rows AS row MATCH (:Ayextractor {id: row.source})-[r]->(b:Ayextractor)"
            " WHERE b.id = row.target AND r.relation_type = row.type DELETE r"
        )
        for some in batches(sorted(set(keys))):
            await self._run(query, rows=[{"source": s, "type": r, "target": t} for s, r, t in some])

    async def node_pages(self) -> AsyncIterator[list[Properties]]:
        async for page in self._pages("properties(n)"):
            yield [*map(decoded, page)]

    async def edge_pages(self) -> AsyncIterator[list[Properties]]:
        async for page in self._pages("{id: n.id}"):
            yield await self._edges([node["id"] for node in page], "-[r]->")

    async def node_count(self) -> int:
        return int((await self._run("MATCH (n:Ayextractor) RETURN count(n)"))[0])

    async def edge_count(self) -> int:
        query = f"MATCH (:Ayextractor)-[r]->(:Ayextractor) {IS_OURS} RETURN count(r)"
        return int((await self._run(query))[0])

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _write_nodes(self, label: str | None, rows: list[Properties]) -> None:
        ids = [row["id"] for row in rows]
        labelled = f":{identifier(label)}" if label else ""
        held = await self._run(f"{BY_ID} RETURN DISTINCT coalesce(n.label, '')", ids=ids)
        for old in {*held} - {label, ""}:
            query = f"{BY_ID} WHERE n.label = $old REMOVE n:{identifier(old)}"
            await self._run(query, ids=ids, old=old)
        if held and label:
            await self._run(f"{BY_ID} SET n{labelled}", ids=ids)
        query = f"UNWIND $rows AS row MERGE (n:Ayextractor{labelled} {{id: row.id}}) SET n = row"
        await self._run(query, rows=rows)

    async def _edges(self, ids: list[str], arrow: str) -> list[Properties]:
        query = f"{BY_ID} MATCH (n){arrow}(:Ayextractor) {IS_OURS} RETURN properties(r)"
        return [*map(decoded, await self._run(query, ids=ids))]

    async def _pages(self, returned: str) -> AsyncIterator[list[Properties]]:
        query = (
            "MATCH (n:Ayextractor) WHERE n.id > $after"
            f" WITH n ORDER BY n.id LIMIT $limit RETURN {returned} ORDER BY n.id"
        )
        after = ""
        while page := await self._run(query, after=after, limit=BATCH):
            yield page
            after = page[-1]["id"]

    async def _run(self, query: str, **values: Any) -> list[Any]:
        """The first column."""

        def run(driver: Driver) -> list[Any]:
            result = driver.execute_query(query, values, database_=self._database)
            return [record[0] for record in result.records]

        return await self._connection.ask(run)


def _grouped(items: dict[Any, Properties], name: str) -> Iterator[tuple[Any, list[Properties]]]:
    groups = defaultdict(list)
    for item in items.values():
        groups[item.get(name)].append(encoded(item))
    return ((value, rows) for value, group in groups.items() for rows in batches(group))
