"""The graph as it is written to files."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import networkx as nx

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_where_asked
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.models.graph import Graph
from ayextractor.engine import registry
from ayextractor.graph.cypher import cypher_script
from ayextractor.graph.xml_formats import gexf, graphml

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

    async def export(self, graph: "nx.MultiDiGraph[str]", output_path: str) -> str:
        """Write the graph to a file, and return the file's path."""
        await asyncio.to_thread(write_where_asked, Path(output_path), self.render(graph))
        return output_path


class JsonExporter(BaseGraphExporter):
    """NetworkX node-link data."""

    format_name = "json"

    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes:
        data = nx.node_link_data(graph, edges="edges") | {"graph": _about(graph)}
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")


class GraphMLExporter(BaseGraphExporter):
    format_name = "graphml"

    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes:
        return "\n".join(graphml(graph, _about(graph))).encode()


class GexfExporter(BaseGraphExporter):
    format_name = "gexf"

    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes:
        return "\n".join(gexf(graph, _about(graph))).encode()


class CypherExporter(BaseGraphExporter):
    format_name = "cypher"

    def render(self, graph: "nx.MultiDiGraph[str]") -> bytes:
        return cypher_script(graph, _about(graph)).encode(errors="backslashreplace")


def _about(graph: "nx.MultiDiGraph[str]") -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **graph.graph}


EXPORTERS: dict[str, BaseGraphExporter] = {
    exporter.format_name: exporter
    for exporter in (JsonExporter(), GraphMLExporter(), GexfExporter(), CypherExporter())
}


def exporter_named(name: str, besides: Sequence[str] = ()) -> BaseGraphExporter:
    """One of ours, or the class that a plugin has registered as `exporter.NAME`.

    `besides` are the formats that the caller writes itself, for the message.
    """
    added = {id.partition(".")[2]: kind for id, kind in registry.classes("exporter").items()}
    if name not in (known := [*EXPORTERS, *added]):
        raise ConfigurationError(
            f"there is no graph format {name!r}", fix=f"name one of {', '.join([*known, *besides])}"
        )
    return EXPORTERS.get(name) or added[name]()
