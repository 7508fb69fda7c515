"""The corpus graph in a graph store."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ayextractor.core.errors import StorageError
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.iteration import batches
from ayextractor.graph.property_graph import LABELS, GraphRows, Properties, edges_of, nodes_of
from ayextractor.library.database import Database, column, scratch
from ayextractor.library.stores.graph_store import BaseGraphStore, SqliteGraphStore, edge_key
from ayextractor.library.stores.naming import library_id


async def copy_graph(
    graph: GraphRows, store: BaseGraphStore, root: Path, *, replace: bool = False
) -> None:
    """Send what differs. Unless `replace`, what others have put in the store stays."""
    library = library_id(root)
    # The id comes from the library's path, which the store in its own folder may have outlived.
    is_own = isinstance(store, SqliteGraphStore) and store.path.parent == root
    with scratch() as db:
        db.execute("CREATE TABLE held (key TEXT PRIMARY KEY, kind TEXT, digest TEXT) WITHOUT ROWID")
        async for page in store.node_pages():
            if not (replace or is_own) and any(n.get("library", library) != library for n in page):
                raise StorageError(
                    "it holds the graph of another library",
                    fix="set GRAPH_DB_DATABASE to another, or overwrite it with "
                    "`ayextractor rebuild-graph-db --set GRAPH_DB_MERGE_STRATEGY=replace`",
                )
            _note(db, "node", (n for n in page if replace or n.get("label") in LABELS.values()))
        if replace:
            for ids in _left(db, "node"):
                await store.delete_nodes(ids)
            db.execute("DELETE FROM held")
        async for page in store.edge_pages():
            _note(db, "edge", (edge for edge in page if "library" in edge))
        for nodes in batches(_changed(db, nodes_of(graph), library)):
            await store.import_graph(nodes, [])
        for ids in _left(db, "node"):
            await store.delete_nodes(ids)
        for edges in batches(_changed(db, edges_of(graph), library)):
            await store.import_graph([], edges)
        for keys in _left(db, "edge"):
            await store.remove_edges(list(map(tuple, keys)))


def _note(db: Database, kind: str, items: Iterable[Properties]) -> None:
    rows = ((_key(item), kind, _digest(item)) for item in items)
    db.executemany("INSERT OR REPLACE INTO held VALUES (?, ?, ?)", rows)


def _changed(db: Database, wanted: Iterable[Properties], library: str) -> Iterator[Properties]:
    """The new and changed items. Each wanted one leaves `held`, so the rest is to be deleted."""
    for item in (each | {"library": library} for each in wanted):
        held = column(db, "SELECT digest FROM held WHERE key = ?", _key(item))
        db.execute("DELETE FROM held WHERE key = ?", (_key(item),))
        if not held or held[0] != _digest(item):
            yield item


def _left(db: Database, kind: str) -> Iterator[list[Any]]:
    keys = db.execute("SELECT key FROM held WHERE kind = ?", (kind,))
    return batches(json.loads(key) for (key,) in keys)


def _key(item: Properties) -> str:
    return json.dumps(edge_key(item) if "relation_type" in item else item["id"])


def _digest(item: Properties) -> str:
    return sha256_hex(json.dumps(item, sort_keys=True))[:24]
