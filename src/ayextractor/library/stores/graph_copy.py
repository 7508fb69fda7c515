"""The corpus graph in a graph store."""

from pathlib import Path
from typing import TYPE_CHECKING

from ayextractor.core.errors import StorageError
from ayextractor.graph.property_graph import LABELS, edges_of, nodes_of
from ayextractor.library.stores.graph_store import BaseGraphStore, SqliteGraphStore, edge_key
from ayextractor.library.stores.naming import library_id

if TYPE_CHECKING:
    import networkx as nx


async def copy_graph(
    graph: "nx.MultiDiGraph[str]", store: BaseGraphStore, root: Path, *, replace: bool = False
) -> None:
    """Send what differs. Unless `replace`, what others have put in the store stays."""
    library = library_id(root)
    # The id comes from the library's path, which the store in its own folder may have outlived.
    is_own = isinstance(store, SqliteGraphStore) and store.path.parent == root
    nodes = [node | {"library": library} for node in nodes_of(graph)]
    edges = [edge | {"library": library} for edge in edges_of(graph)]
    held = {node["id"]: node for node in await store.all_nodes()}
    if replace:
        await store.delete_nodes(list(held))
        held = {}
    if not is_own and any(node.get("library", library) != library for node in held.values()):
        raise StorageError(
            "it holds the graph of another library",
            fix="set GRAPH_DB_DATABASE to another, or overwrite it with "
            "`ayextractor rebuild-graph-db --set GRAPH_DB_MERGE_STRATEGY=replace`",
        )
    ours = {key for key, node in held.items() if node.get("label") in LABELS.values()}
    await store.delete_nodes(sorted(ours - {node["id"] for node in nodes}))
    linked = {edge_key(edge): edge for edge in await store.all_edges() if "library" in edge}
    await store.remove_edges(sorted(linked.keys() - set(map(edge_key, edges))))
    await store.import_graph(
        [node for node in nodes if held.get(node["id"]) != node],
        [edge for edge in edges if linked.get(edge_key(edge)) != edge],
    )
