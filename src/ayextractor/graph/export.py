"""The graph as it is written to files."""

import asyncio
import io
import json
import re
from abc import ABC, abstractmethod
from datetime import datetime
from pathlib import Path
from typing import Any

import networkx as nx

from ayextractor.core.files import write_where_asked
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.graph.model import DocumentGraph

# Attributes that few nodes have are written only where they say something.
_SPARSE = ("value", "temporal_scope", "description", "footnotes", "in_index")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def stamped(
    graph: DocumentGraph, document_id: str, run_id: str, at: datetime, version: str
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
    def render(self, graph: "nx.Graph[str]") -> bytes: ...

    async def export(self, graph: "nx.Graph[str]", output_path: str) -> str:
        """Write the graph to a file, and return the file's path."""
        await asyncio.to_thread(write_where_asked, Path(output_path), self.render(graph))
        return output_path


class JsonExporter(BaseGraphExporter):
    """NetworkX node-link data."""

    format_name = "json"

    def render(self, graph: "nx.Graph[str]") -> bytes:
        data = nx.node_link_data(graph, edges="edges")
        data["graph"] = {"format_version": FORMAT_VERSION, **graph.graph}
        return _json(data).encode(errors="backslashreplace")


class GraphMLExporter(BaseGraphExporter):
    """GraphML, which holds only scalars: lists and objects become JSON, and nulls are left out."""

    format_name = "graphml"

    def render(self, graph: "nx.Graph[str]") -> bytes:
        flat = graph.copy()
        for _, data in flat.nodes(data=True):
            # Gephi and yEd show this attribute as the node's caption.
            data.setdefault("label", data.get("canonical_name"))
        nodes = [data for _, data in flat.nodes(data=True)]
        for data in (flat.graph, *nodes, *(data for _, _, data in flat.edges(data=True))):
            scalars = {name: _scalar(value) for name, value in data.items() if value is not None}
            data.clear()
            data.update(scalars)
        buffer = io.BytesIO()
        nx.write_graphml(flat, buffer, named_key_ids=False, prettyprint=False)
        return buffer.getvalue()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _scalar(value: object) -> object:
    if isinstance(value, bool | int | float):
        return value
    return _NOT_IN_XML.sub("\ufffd", value if isinstance(value, str) else _json(value))


EXPORTERS: dict[str, BaseGraphExporter] = {
    exporter.format_name: exporter for exporter in (JsonExporter(), GraphMLExporter())
}
