"""The graph as it is written to files."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_where_asked
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.models.graph import Graph
from ayextractor.engine import registry
from ayextractor.graph.cypher import cypher_script
from ayextractor.graph.property_graph import GraphRows, json_pieces
from ayextractor.graph.xml_formats import gexf, graphml

if TYPE_CHECKING:
    import networkx as nx

# Attributes that few nodes have are written only where they say something.
_SPARSE = ("value", "temporal_scope", "description", "footnotes", "in_index")


def stamped(
    graph: Graph, document_id: str, run_id: str, at: datetime, version: str
) -> "nx.MultiDiGraph[str]":
    """Add where and when the graph was made, which is kept out of everything that is hashed."""
    result = graph.to_networkx()
    result.graph.update(format_version=FORMAT_VERSION, document_id=document_id, run_id=run_id)
    time = at.isoformat(timespec="seconds")

    def stamp(data: dict[str, Any]) -> None:
        provenance = {
            "document_id": document_id,
            "run_id": run_id,
            "chunk_ids": data["source_chunk_ids"],
            "context_sentences": data.get("context_sentences", [])[:1],
            "first_seen_at": time,
            "extraction_confidence": data["confidence"],
        }
        data.update(
            source_documents=[provenance], first_seen_at=time, last_updated_at=time, corroboration=1
        )

    for _, data in result.nodes(data=True):
        stamp(data)
        data.update(last_corroborated_at=time, ingestion_version=version, staleness=0.0)
        for name in (
            "source_blocks",
            "source_sections",
            *(name for name in _SPARSE if not data[name]),
        ):
            del data[name]
    for _, _, data in result.edges(data=True):
        stamp(data)
    return result


class BaseGraphExporter(ABC):
    """Writes a graph in one file format."""

    @property
    @abstractmethod
    def format_name(self) -> str: ...

    @property
    def file_extension(self) -> str:
        return f".{self.format_name}"

    @abstractmethod
    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes: ...

    def stream(self, graph: GraphRows) -> Iterator[bytes]:
        """The file of a library's graph, piece by piece. This one holds all of it in memory."""
        yield self.render(graph.to_networkx())

    async def export(self, graph: "nx.MultiDiGraph[str]", output_path: str) -> str:
        """Write the graph to a file, and return the file's path."""
        await asyncio.to_thread(write_where_asked, Path(output_path), self.render(graph))
        return output_path


@dataclass(frozen=True)
class _Streaming(BaseGraphExporter):
    name: str
    pieces: Callable[[GraphRows], Iterator[str]]

    @property
    def format_name(self) -> str:
        return self.name

    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes:
        return b"".join(self.stream(GraphRows.of(graph)))

    def stream(self, graph: GraphRows) -> Iterator[bytes]:
        marked = replace(graph, about=lambda: {"format_version": FORMAT_VERSION, **graph.about()})
        return (piece.encode(errors="backslashreplace") for piece in self.pieces(marked))


def _node_link(graph: GraphRows) -> Iterator[str]:
    rows = {"graph": graph.about(), "nodes": iter(graph.nodes()), "edges": iter(graph.edges())}
    return json_pieces({"directed": True, "multigraph": True, **rows})


_FORMATS = {"json": _node_link, "graphml": graphml, "gexf": gexf, "cypher": cypher_script}
EXPORTERS: dict[str, BaseGraphExporter] = {
    name: _Streaming(name, _FORMATS[name]) for name in _FORMATS
}


def exporter_named(name: str, besides: Sequence[str] = ()) -> BaseGraphExporter:
    """One of ours, or the class that a plugin has registered as `exporter.NAME`.

    A plugin's is also found by its files' ending.
    `besides` are the formats that the caller writes itself, for the message.
    """
    added = {id.partition(".")[2]: kind for id, kind in registry.classes("exporter").items()}
    endings = (key for key in added if added[key]().file_extension.lower() == f".{name}")
    name = name if name in EXPORTERS or name in added else next(endings, name)
    if name not in (known := [*EXPORTERS, *added]):
        raise ConfigurationError(
            f"there is no graph format {name!r}", fix=f"name one of {', '.join([*known, *besides])}"
        )
    return EXPORTERS.get(name) or added[name]()
