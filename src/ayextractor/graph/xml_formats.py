"""GraphML and GEXF. They hold only scalars: the rest becomes JSON, and nulls are left out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ayextractor.graph.property_graph import (
    GraphRows,
    Properties,
    compact_json,
    json_pieces,
    type_of,
)

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
ENDS = ("source", "target", "key")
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


def graphml(graph: GraphRows) -> Iterator[str]:
    def nodes() -> Iterator[Properties]:
        """Gephi and yEd show `label` as the node's caption."""
        return ({"label": node["canonical_name"], **node} for node in graph.nodes())

    def data(kind: str, properties: Properties) -> str:
        cells = _cells(tables[kind], properties)
        return "".join(f'<data key="{key}">{_content(text)}</data>' for key, text in cells)

    tables = {
        "graph": _columns("g", [graph.about()]),
        "node": _columns("n", nodes(), "id"),
        "edge": _columns("e", graph.edges(), *ENDS),
    }
    yield f'{DECLARATION}\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for kind, columns in tables.items():
        for name, (key, type, _) in columns.items():
            yield f'<key id="{key}" for="{kind}" attr.name="{_text(name)}" attr.type="{type}"/>\n'
    yield '<graph edgedefault="directed">'
    for name, value in graph.about().items():
        if isinstance(value, Iterator):
            yield f'<data key="{tables["graph"][name].id}">'
            yield from map(_json_text, json_pieces(value))
            yield "</data>"
        else:
            yield data("graph", {name: value})
    for node in nodes():
        yield f'\n<node id="{_text(node["id"])}">{data("node", node)}</node>'
    for edge in graph.edges():
        yield f"\n<edge {_place(edge)}>{data('edge', edge)}</edge>"
    yield "\n</graph></graphml>"


def gexf(graph: GraphRows) -> Iterator[str]:
    """A GEXF graph has no attributes, so they are its description."""

    def values(kind: str, properties: Properties) -> str:
        cells = _cells(tables[kind], properties)
        listed = "".join(f'<attvalue for="{key}" value="{text}"/>' for key, text in cells)
        return f"<attvalues>{listed}</attvalues>"

    tables = {
        "node": _columns("n", graph.nodes(), "id"),
        "edge": _columns("e", graph.edges(), *ENDS),
    }
    yield f'{DECLARATION}\n<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield "<meta><creator>ayExtractor</creator><description>"
    yield from map(_json_text, json_pieces(graph.about()))
    yield '</description></meta>\n<graph defaultedgetype="directed" mode="static">\n'
    for kind, columns in tables.items():
        yield f'<attributes class="{kind}" mode="static">\n'
        for name, (key, type, _) in columns.items():
            yield f'<attribute id="{key}" title="{_text(name)}" type="{type}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    for node in graph.nodes():
        label = _text(node["canonical_name"])
        yield f'<node id="{_text(node["id"])}" label="{label}">{values("node", node)}</node>\n'
    yield "</nodes><edges>\n"
    for edge in graph.edges():
        # Gephi merges the edges between two nodes unless their kinds differ.
        label = _text(type_of(edge))
        yield f'<edge {_place(edge)} label="{label}" kind="{label}">{values("edge", edge)}</edge>\n'
    yield "</edges></graph></gexf>"


def _columns(prefix: str, items: Iterable[Properties], *without: str) -> dict[str, _Column]:
    kinds = defaultdict(set)
    for item in items:
        for name, value in item.items():
            if value is not None and name not in without:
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
        if value is not None and (column := columns.get(name)):
            yield column.id, _json_text(compact_json(value)) if column.is_json else _text(value)


def _place(edge: Properties) -> str:
    source, target, key = (_text(str(edge[name])) for name in ENDS)
    return f'id="{key}" source="{source}" target="{target}"'


def _json_text(text: str) -> str:
    return _text(ILLEGAL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def _content(escaped: str) -> str:
    """Only an attribute needs its quotes escaped."""
    return escaped.replace("&quot;", '"')


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    return SPECIAL.sub(lambda found: REFERENCES.get(found[0], "\ufffd"), text)
