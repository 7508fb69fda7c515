"""A graph as a Cypher script. Running it twice changes nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ayextractor.core.iteration import batches
from ayextractor.graph import property_graph
from ayextractor.graph.property_graph import (
    CONSTRAINT,
    ENCODED,
    GraphRows,
    Properties,
    encoded,
    identifier,
    json_pieces,
)

ROWS = 200
"""In one statement."""
GROUPED_AT_ONCE = 2000
ESCAPED = re.compile(r"[\\'\x00-\x1f\x7f\x85\u2028\u2029]")
PLAIN_KEY = re.compile(r"[^`\\\x00-\x1f]+")


def cypher_script(graph: GraphRows) -> Iterator[str]:
    """One statement a line."""
    yield f"{CONSTRAINT};\nMERGE (g:AyextractorGraph) SET g = {{"
    about = graph.about()
    long = {name: value for name, value in about.items() if isinstance(value, Iterator)}
    for name, value in long.items():
        yield f"{_key(name)}: '"
        yield from (_literal(piece)[1:-1] for piece in json_pieces(value))
        yield "', "
    rest = encoded({name: value for name, value in about.items() if name not in long})
    nested = sorted([*long, *rest.get(ENCODED, ())])
    yield f"{_literal(rest | ({ENCODED: nested} if nested else {}))[1:]};\n"
    for label, rows in _grouped(property_graph.nodes_of(graph), "label"):
        yield f"UNWIND {rows} AS row MERGE (n:Ayextractor:{label} {{id: row.id}}) SET n = row;\n"
    for relation, rows in _grouped(property_graph.edges_of(graph), "relation_type"):
        yield (
            f"UNWIND {rows} AS row MATCH (a:Ayextractor {{id: row.source}})"
            " MATCH (b:Ayextractor {id: row.target})"
            f" MERGE (a)-[r:{relation} {{id: row.id}}]->(b) SET r = row;\n"
        )


def _grouped(items: Iterable[Properties], name: str) -> Iterator[tuple[str, str]]:
    for some in batches(map(encoded, items), GROUPED_AT_ONCE):
        groups = defaultdict(list)
        for item in some:
            groups[identifier(item[name])].append(item)
        for kind, group in groups.items():
            yield from ((kind, _literal(rows)) for rows in batches(group, ROWS))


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
