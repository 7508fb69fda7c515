"""GraphML and GEXF. They hold only scalars: the rest becomes JSON, and nulls are left out."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import networkx as nx

from ayextractor.graph.property_graph import Properties, type_of

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
NOT_IN_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
ILLEGAL = re.compile(f"[{NOT_IN_XML}]")
SPECIAL = re.compile(f'[&<>"\t\n\r{NOT_IN_XML}]')
# A reader turns a bare tab or line end in an attribute into a space.
REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    letter: f"&#{ord(letter)};" for letter in "\t\n\r"
}


class _Column(NamedTuple):
    id: str
    type: str
    is_json: bool


def graphml(graph: "nx.MultiDiGraph[str]", about: Properties) -> Iterator[str]:
    """The file's lines."""
    # Gephi and yEd show `label` as the node's caption.
    nodes = {key: {"label": data["canonical_name"], **data} for key, data in graph.nodes.items()}
    tables = {
        "graph": _columns("g", [about]),
        "node": _columns("n", nodes.values()),
        "edge": _columns("e", graph.edges.values()),
    }

    def data(kind: str, properties: Properties) -> str:
        cells = _cells(tables[kind], properties)
        return "".join(f'<data key="{key}">{text}</data>' for key, text in cells)

    yield DECLARATION
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for kind, columns in tables.items():
        for name, (key, type, _) in columns.items():
            yield f'<key id="{key}" for="{kind}" attr.name="{_text(name)}" attr.type="{type}"/>'
    yield f'<graph edgedefault="directed">{data("graph", about)}'
    for key, node in nodes.items():
        yield f'<node id="{_text(key)}">{data("node", node)}</node>'
    for ends, edge in graph.edges.items():
        yield f"<edge {_place(ends)}>{data('edge', edge)}</edge>"
    yield "</graph></graphml>"


def gexf(graph: "nx.MultiDiGraph[str]", about: Properties) -> Iterator[str]:
    """The file's lines. A GEXF graph has no attributes, so they are its description."""
    tables = {
        "node": _columns("n", graph.nodes.values()),
        "edge": _columns("e", graph.edges.values()),
    }

    def values(kind: str, properties: Properties) -> str:
        cells = _cells(tables[kind], properties)
        listed = "".join(f'<attvalue for="{key}" value="{text}"/>' for key, text in cells)
        return f"<attvalues>{listed}</attvalues>"

    yield DECLARATION
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    description = f"<description>{_text(_json(about))}</description>"
    yield f"<meta><creator>ayExtractor</creator>{description}</meta>"
    yield '<graph defaultedgetype="directed" mode="static">'
    for kind, columns in tables.items():
        yield f'<attributes class="{kind}" mode="static">'
        for name, (key, type, _) in columns.items():
            yield f'<attribute id="{key}" title="{_text(name)}" type="{type}"/>'
        yield "</attributes>"
    yield "<nodes>"
    for key, node in graph.nodes.items():
        label = _text(node["canonical_name"])
        yield f'<node id="{_text(key)}" label="{label}">{values("node", node)}</node>'
    yield "</nodes><edges>"
    for ends, edge in graph.edges.items():
        # Gephi merges the edges between two nodes unless their kinds differ.
        label = _text(type_of(edge))
        yield f'<edge {_place(ends)} label="{label}" kind="{label}">{values("edge", edge)}</edge>'
    yield "</edges></graph></gexf>"


def _columns(prefix: str, items: Iterable[Properties]) -> dict[str, _Column]:
    kinds = defaultdict(set)
    for item in items:
        for name, value in item.items():
            if value is not None:
                kinds[name].add(type(value))
    columns = {}
    for number, (name, found) in enumerate(kinds.items()):
        fitting = (
            kind
            for kind, types in (("boolean", {bool}), ("long", {int}), ("double", {int, float}))
            if found <= types
        )
        columns[name] = _Column(f"{prefix}{number}", next(fitting, "string"), found != {str})
    return columns


def _cells(columns: dict[str, _Column], properties: Properties) -> Iterator[tuple[str, str]]:
    for name, value in properties.items():
        if value is not None:
            column = columns[name]
            yield column.id, _text(_json(value) if column.is_json else value)


def _place(edge: tuple[str, str, Any]) -> str:
    source, target, key = (_text(str(part)) for part in edge)
    return f'id="{key}" source="{source}" target="{target}"'


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return ILLEGAL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    return SPECIAL.sub(lambda found: REFERENCES.get(found[0], "\ufffd"), text)
