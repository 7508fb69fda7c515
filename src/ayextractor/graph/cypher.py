"""A graph as a Cypher script. Running it twice changes nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import networkx as nx

from ayextractor.graph import property_graph
from ayextractor.graph.property_graph import CONSTRAINT, Properties, encoded, identifier

ROWS = 200
"""In one statement."""
ESCAPED = re.compile(r"[\\'\x00-\x1f\x7f\x85\u2028\u2029]")
PLAIN_KEY = re.compile(r"[^`\\\x00-\x1f]+")


def cypher_script(graph: "nx.MultiDiGraph[str]", about: Properties) -> str:
    """One statement a line."""
    statements = [CONSTRAINT, f"MERGE (g:AyextractorGraph) SET g = {_literal(encoded(about))}"]
    for label, rows in _grouped(property_graph.nodes_of(graph), "label"):
        statements.append(
            f"UNWIND {rows} AS row MERGE (n:Ayextractor:{label} {{id: row.id}}) SET n = row"
        )
    for relation, rows in _grouped(property_graph.edges_of(graph), "relation_type"):
        statements.append(
            f"UNWIND {rows} AS row MATCH (a:Ayextractor {{id: row.source}})"
            " MATCH (b:Ayextractor {id: row.target})"
            f" MERGE (a)-[r:{relation} {{id: row.id}}]->(b) SET r = row"
        )
    return "".join(f"{statement};\n" for statement in statements)


def _grouped(items: Iterable[Properties], name: str) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for item in items:
        groups[identifier(item[name])].append(encoded(item))
    for kind, group in groups.items():
        for at in range(0, len(group), ROWS):
            yield kind, _literal(group[at : at + ROWS])


def _literal(value: object) -> str:
    match value:
        case str():
            # Some versions of Neo4j read \u as an escape even after an escaped backslash.
            parts = re.split(r"(?<=\\)(?=[uU])", value)
            return " + ".join(f"'{ESCAPED.sub(_escape, part)}'" for part in parts)
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case dict():
            return "{" + ", ".join(f"{_key(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    return str(value).lower().replace("e+", "e")


def _escape(found: re.Match[str]) -> str:
    letter = found[0]
    return {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"}.get(letter, f"\\u{ord(letter):04x}")


def _key(name: str) -> str:
    return f"`{name}`" if PLAIN_KEY.fullmatch(name) else identifier(name)
