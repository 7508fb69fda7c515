import io
import json
from datetime import UTC, datetime
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ayextractor.core.errors import StorageError
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.models.graph import Provenance
from ayextractor.graph.export import EXPORTERS, stamped
from tests.unit.graph.scripted import script

ODD = 'O\'Brien "<&>" `a` \\ \\u0027 $x ]]> \r\n\t 東京 🚢 '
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
    assert data["graph"]["format_version"] == FORMAT_VERSION
    assert {"id", "canonical_name", "aliases", "layer"} < set(data["nodes"][0])
    assert {"source", "target", "relation_type", "claim_ids"} < set(data["edges"][0])
    assert nx.utils.graphs_equal(nx.node_link_graph(data, edges="edges"), graph)


def test_stamps_say_where_and_when(graph):
    nodes = [data for _, data in graph.nodes(data=True)]
    for data in (*nodes, *(data for *_, data in graph.edges(data=True))):
        (stamp,) = data["source_documents"]
        assert {"chunk_ids", "context_sentences"} < set(stamp)
        source = Provenance.model_validate(stamp, extra="ignore")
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


def assert_same(written, read):
    """`read` has scalars as they were, the rest as JSON, and no nulls."""
    for name, value in written.items():
        if value is None:
            assert name not in read
        else:
            assert read[name] == value or json.loads(read[name]) == value, name


XML_TEXT = st.text(ODD + "1.true[]")
SCALARS = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e30, 1e30)
VALUES = SCALARS | XML_TEXT | st.lists(st.text(ODD + "\x00\x1b\uffff") | SCALARS, max_size=2)


@pytest.mark.parametrize("format", ["graphml", "gexf"])
@given(first=VALUES, second=VALUES)
@example(first=ODD, second="")
@example(first=1, second="1")
def test_networkx_reads_back_every_value_and_parallel_edge(format, first, second):
    graph = nx.MultiDiGraph(documents=[{"filename": ODD}])
    graph.add_node(ODD, canonical_name=ODD, value=first)
    graph.add_node("b", canonical_name="b", value=second)
    for key, value in (("said", first), ("denied", second)):
        graph.add_edge(ODD, "b", key, relation_type="owns", negated=key == "denied", value=value)
    file = EXPORTERS[format].render(graph)
    read = getattr(nx, f"read_{format}")(io.BytesIO(file))
    assert read.is_directed()
    assert (list(read), list(read.edges)) == (list(graph), list(graph.edges))
    for key, data in graph.nodes.items():
        assert_same(data | {"label": data["canonical_name"]}, read.nodes[key])
    for key, data in graph.edges.items():
        assert_same(data, read.edges[key])
    if format == "gexf":
        read.graph.update(json.loads(ElementTree.fromstring(file).findtext(".//{*}description")))
    assert_same(graph.graph | {"format_version": FORMAT_VERSION}, read.graph)


@pytest.mark.parametrize("exporter", EXPORTERS.values(), ids=EXPORTERS)
async def test_export_writes_a_file_or_says_why_not(exporter, graph, tmp_path):
    path = tmp_path / f"graph{exporter.file_extension}"
    assert await exporter.export(graph, str(path)) == str(path)
    assert path.read_bytes() == exporter.render(graph)
    with pytest.raises(StorageError, match="cannot write"):
        await exporter.export(graph, str(path / "graph"))
