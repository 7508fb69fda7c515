"""The corpus graph in a graph store."""

import networkx as nx

from ayextractor.core.errors import StorageError
from ayextractor.graph.model import ENTITY_LAYER, EVIDENCE_LAYER, TOPIC_LAYER
from ayextractor.library.graph_store import BaseGraphStore, Properties, edge_key

LABELS = {TOPIC_LAYER: "TNode", ENTITY_LAYER: "CNode", EVIDENCE_LAYER: "Value"}


async def copy_graph(
    graph: "nx.MultiDiGraph[str]", store: BaseGraphStore, library: str, *, replace: bool = False
) -> None:
    """Send what differs. Unless `replace`, what others have put in the store stays."""
    nodes, edges = _records(graph, library)
    held = {node["id"]: node for node in await store.all_nodes()}
    if replace:
        await store.delete_nodes(list(held))
        held = {}
    if any(node.get("library", library) != library for node in held.values()):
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


def _records(
    graph: "nx.MultiDiGraph[str]", library: str
) -> tuple[list[Properties], list[Properties]]:
    nodes = [
        {**data, "id": key, "label": LABELS[data["layer"]], "library": library}
        for key, data in graph.nodes(data=True)
    ]
    edges = [
        # A store has one edge of a type between two nodes, and a denial must not read as a fact.
        {
            **data,
            "source": source,
            "target": target,
            "relation_type": "not_" * data["negated"] + data["relation_type"],
            "library": library,
        }
        for source, target, data in graph.edges(data=True)
    ]
    return nodes, edges
