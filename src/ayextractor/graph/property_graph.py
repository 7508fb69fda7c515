"""A graph as a graph database holds it: labelled nodes, typed edges and flat properties."""

import json
import re
from typing import Any

import networkx as nx

from ayextractor.core.models.graph import ENTITY_LAYER, EVIDENCE_LAYER, TOPIC_LAYER

Properties = dict[str, Any]

LABELS = {TOPIC_LAYER: "TNode", ENTITY_LAYER: "CNode", EVIDENCE_LAYER: "Value"}
CONSTRAINT = (
    "CREATE CONSTRAINT ayextractor_id IF NOT EXISTS FOR (n:Ayextractor) REQUIRE n.id IS UNIQUE"
)
ENCODED = "_json"
"""The names of the properties that are JSON text, as Cypher stores no nested or null value."""
LONGEST_IDENTIFIER = 200


def nodes_of(graph: "nx.MultiDiGraph[str]") -> list[Properties]:
    return [
        {**data, "id": key, "label": LABELS[data["layer"]]} for key, data in graph.nodes(data=True)
    ]


def edges_of(graph: "nx.MultiDiGraph[str]") -> list[Properties]:
    return [
        {**data, "id": key, "source": source, "target": target, "relation_type": type_of(data)}
        for source, target, key, data in graph.edges(keys=True, data=True)
    ]


def type_of(edge: Properties) -> str:
    """A query for a relation must not find its denials."""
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
