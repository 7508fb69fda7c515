import io
import json
from datetime import UTC, datetime

import networkx as nx
import pytest

from ayextractor.core.errors import StorageError
from ayextractor.core.models import SourceProvenance
from ayextractor.graph.export import EXPORTERS, stamped
from tests.unit.graph.scripted import script

AT = datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC)


@pytest.fixture
def graph():
    written = script(
        ("[Zoë <R&D>|o] own [pump]\x00\x08.", {"qualifiers": {"in": "in \x01May"}}),
        "[Zoë <R&D>|o] sell [pumps].",
    )
    return stamped(written.graph(), "doc", "run", AT, "1.2")


def test_json_is_node_link_data_of_a_directed_multigraph(graph):
    data = json.loads(EXPORTERS["json"].render(graph))
    assert (data["directed"], data["multigraph"]) == (True, True)
    assert data["graph"]["format_version"] == 1
    assert {"id", "canonical_name", "aliases", "layer"} < set(data["nodes"][0])
    assert {"source", "target", "relation_type", "claim_ids"} < set(data["edges"][0])
    assert nx.utils.graphs_equal(nx.node_link_graph(data, edges="edges"), graph)


def test_stamps_say_where_and_when(graph):
    nodes = [data for _, data in graph.nodes(data=True)]
    for data in (*nodes, *(data for *_, data in graph.edges(data=True))):
        (source,) = map(SourceProvenance.model_validate, data["source_documents"])
        assert (source.document_id, source.run_id, source.first_seen_at) == ("doc", "run", AT)
    assert {(node["ingestion_version"], node["staleness"]) for node in nodes} == {("1.2", 0)}


def test_graphml_with_nested_values_and_control_characters_reads_back(graph):
    read = nx.read_graphml(io.BytesIO(EXPORTERS["graphml"].render(graph)))
    aliases = {d["canonical_name"]: json.loads(d["aliases"]) for _, d in read.nodes(data=True)}
    assert aliases == {"Zoë <R&D>": [], "pump": ["pumps"]}
    assert read.number_of_edges() == 2
    qualifiers = [
        json.loads(d["qualifiers"]) for *_, d in read.edges(data=True) if "qualifiers" in d
    ]
    assert qualifiers == [{"in": "in \x01May"}]
    assert all(isinstance(data["aliases"], list) for _, data in graph.nodes(data=True))


@pytest.mark.parametrize("exporter", EXPORTERS.values(), ids=EXPORTERS)
async def test_export_writes_a_file_or_says_why_not(exporter, graph, tmp_path):
    path = tmp_path / f"graph{exporter.file_extension}"
    assert await exporter.export(graph, str(path)) == str(path)
    assert path.read_bytes() == exporter.render(graph)
    with pytest.raises(StorageError, match="cannot write"):
        await exporter.export(graph, str(path / "graph"))
