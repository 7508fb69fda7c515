"""A graph as rows, and as a graph database holds it: labels, types and flat properties."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from ayextractor.core.iteration import batches
from ayextractor.core.models.graph import ENTITY_LAYER, EVIDENCE_LAYER, TOPIC_LAYER

if TYPE_CHECKING:
    import networkx as nx

Properties = dict[str, Any]

LABELS = {TOPIC_LAYER: "TNode", ENTITY_LAYER: "CNode", EVIDENCE_LAYER: "Value"}
CONSTRAINT = (
    "CREATE CONSTRAINT ayextractor_id IF NOT EXISTS FOR (n:Ayextractor) REQUIRE n.id IS UNIQUE"
)
ENCODED = "_json"
"""The names of the properties that are JSON text, as Cypher stores no nested or null value."""
LONGEST_IDENTIFIER = 200
ROWS_IN_A_PIECE = 10
compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class GraphRows:
    """A graph of any size, as node-link data. Each part can be read any number of times."""

    about: Callable[[], Properties]
    """The graph's own attributes. A long list among them may be an iterator."""
    nodes: Callable[[], Iterable[Properties]]
    """Each with its `id`."""
    edges: Callable[[], Iterable[Properties]]
    """Each with its `source`, `target` and `key`."""

    @classmethod
    def of(cls, graph: "nx.MultiDiGraph[str]") -> "GraphRows":
        return cls(
            lambda: graph.graph,
            lambda: ({**data, "id": key} for key, data in graph.nodes.items()),
            lambda: (
                {**data, "source": source, "target": target, "key": key}
                for source, target, key, data in graph.edges(keys=True, data=True)
            ),
        )

    def to_networkx(self) -> "nx.MultiDiGraph[str]":
        import networkx as nx

        about = {k: list(v) if isinstance(v, Iterator) else v for k, v in self.about().items()}
        data = {"graph": about, "nodes": self.nodes(), "edges": self.edges()}
        return cast("nx.MultiDiGraph[str]", nx.node_link_graph(data, directed=True, edges="edges"))


def json_pieces(value: object) -> Iterator[str]:
    """JSON text in which an iterator, also as a value of a dictionary, is a list."""
    if isinstance(value, Iterator):
        yield "["
        for at, some in enumerate(batches(value, ROWS_IN_A_PIECE)):
            yield "," * bool(at) + compact_json(some)[1:-1]
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for at, (name, item) in enumerate(value.items()):
            yield f"{',' * bool(at)}{compact_json(name)}:"
            yield from json_pieces(item)
        yield "}"
    else:
        yield compact_json(value)


def nodes_of(graph: GraphRows) -> Iterator[Properties]:
    return ({**node, "label": LABELS[node["layer"]]} for node in graph.nodes())


def edges_of(graph: GraphRows) -> Iterator[Properties]:
    for edge in graph.edges():
        own = {name: value for name, value in edge.items() if name != "key"}
        yield own | {"id": edge["key"], "relation_type": type_of(edge)}


def type_of(edge: Properties) -> str:
    """An edge's type. A negated edge has its own, so that queries for the relation skip it."""
    return f"not_{edge['relation_type']}" if edge["negated"] else str(edge["relation_type"])


def identifier(name: str) -> str:
    """A label or a type cannot be a parameter. Its exact form is kept in a property."""
    return "`" + (re.sub(r"\W", "_", name)[:LONGEST_IDENTIFIER] or "_") + "`"


def encoded(properties: Properties) -> Properties:
    nested = {
        name: json.dumps(value, ensure_ascii=False)
        for name, value in properties.items()
        if not _fits(value)
    }
    return properties | nested | ({ENCODED: sorted(nested)} if nested else {})


def decoded(stored: Properties) -> Properties:
    nested = {name: json.loads(stored[name]) for name in stored.get(ENCODED, ())}
    return {name: value for name, value in stored.items() if name != ENCODED} | nested


def _fits(value: object) -> bool:
    kinds = {*map(type, value)} if isinstance(value, list) else {type(value)}
    return len(kinds) <= 1 and kinds <= {str, int, float, bool}
