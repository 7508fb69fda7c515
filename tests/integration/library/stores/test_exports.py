"""Every export of an analysed library, read back by another program."""

import csv
import json
from urllib.parse import urlsplit

import networkx as nx
import pytest
from neo4j import GraphDatabase

from ayextractor.api import DocumentInput, Library
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.graph.export import EXPORTERS
from tests.unit.graph.test_export import ODD, assert_same


@pytest.fixture
def cypher(bolt):
    login = (bolt["graph_db_user"], bolt["graph_db_password"]) if "graph_db_user" in bolt else None
    address = urlsplit(bolt["graph_db_uri"])
    login = login or (address.username, address.password)
    uri = f"{address.scheme}://{address.netloc.rpartition('@')[2]}"
    with GraphDatabase.driver(uri, auth=login, telemetry_disabled=True) as driver:
        yield lambda query: [record.values() for record in driver.execute_query(query).records]


def assert_holds(cypher, graph):
    def whole(stored):
        return stored | {name: json.loads(stored[name]) for name in stored.get("_json", ())}

    nodes = {n["id"]: whole(n) for (n,) in cypher("MATCH (n:Ayextractor) RETURN properties(n)")}
    edges = cypher("MATCH (a:Ayextractor)-[r]->(b) RETURN a.id, b.id, type(r), properties(r)")
    assert (len(nodes), len(edges)) == (len(graph), len(graph.edges))
    for key, data in graph.nodes.items():
        assert data.items() <= nodes[key].items()
    for source, target, kind, stored in edges:
        data = graph.edges[source, target, stored["id"]]
        assert kind == "not_" * data["negated"] + data["relation_type"]
        assert (data | {"relation_type": kind}).items() <= whole(stored).items()
    ((about,),) = cypher("MATCH (g:AyextractorGraph) RETURN properties(g)")
    assert graph.graph.items() <= whole(about).items()


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_networkx_reads_the_whole_graph_from_xml(root, tmp_path, format):
    graph = Library(root).graph()
    read = getattr(nx, f"read_{format}")(Library(root).export(tmp_path / f"graph.{format}"))
    edges = {
        data.get("id", key): (source, target, data)
        for source, target, key, data in nx.MultiDiGraph(read).edges(keys=True, data=True)
    }
    assert (list(read), len(edges)) == (list(graph), len(graph.edges))
    for key, data in graph.nodes.items():
        assert_same(data, read.nodes[key])
    for (source, target, key), data in graph.edges.items():
        assert edges[key][:2] == (source, target)
        assert_same(data, edges[key][2])


def test_a_cypher_engine_gets_the_whole_graph_however_often_the_script_runs(root, tmp_path, cypher):
    graph = Library(root).graph()
    assert {data["negated"] for data in graph.edges.values()} == {False, True}
    script = Library(root).export(tmp_path / "graph.cypher").read_text(encoding="utf-8")
    for statement in script.splitlines() * 2:
        cypher(statement.removesuffix(";"))
    assert_holds(cypher, graph)


def test_text_stays_text_in_a_cypher_script(cypher):
    texts = [ODD, "'}] AS row MATCH (n) DETACH DELETE n //", "\\", "\\\\u005c'", "\x00\u2028;\n"]
    graph = nx.MultiDiGraph(note=ODD)
    for number, text in enumerate(texts):
        numbers = {"tiny": 1e-07, "huge": -1e22, "whole": 2**40, "odd name": True}
        graph.add_node(text, layer=2, aliases=[text], nested={text: None}, **numbers)
        graph.add_edge(ODD, "\\", f"e{number}", relation_type="owns", negated=False, quote=text)
    for statement in EXPORTERS["cypher"].render(graph).decode().splitlines():
        cypher(statement.removesuffix(";"))
    assert_holds(cypher, graph)


def test_a_run_writes_the_formats_that_the_settings_name(tmp_path, cypher):
    library = Library(tmp_path, settings=Settings(graph_export_formats="gexf,cypher"))
    text = "Norvane Marine built the Kittiwake. It carries 240 passengers."
    path = library.add(DocumentInput(content=text)).graph_path
    graph = nx.node_link_graph(json.loads(path.read_bytes()), edges="edges")
    assert {file.suffix for file in path.parent.glob("graph.*")} == {".json", ".gexf", ".cypher"}
    assert list(nx.read_gexf(path.with_suffix(".gexf"))) == list(graph) != []
    for statement in path.with_suffix(".cypher").read_text(encoding="utf-8").splitlines():
        cypher(statement.removesuffix(";"))
    assert_holds(cypher, graph)


def test_the_tables_hold_every_entity_and_claim_and_no_formula(root, tmp_path):
    def rows(name):
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    library = Library(root)
    folder = library.export(tmp_path / "tables", "csv")
    entities, claims = rows("entities.csv"), rows("claims.csv")
    graph = library.graph()
    assert {row["id"] for row in entities} == {n for n, layer in graph.nodes("layer") if layer == 2}
    assert len(claims) == sum(document.claim_count for document in library.documents())
    names = {row["id"]: row["name"] for row in entities}
    (denial,) = (row for row in claims if row["negated"] == "True")
    assert (names[denial["source_id"]], names[denial["target_id"]], denial["quote"]) == (
        "Norvane Marine",
        "Tarnmouth",
        "Norvane Marine does not serve Tarnmouth.",
    )
    cells = {cell for row in (*entities, *claims) for cell in row.values()}
    assert {"'=1+1.md", "'@Bakery"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    with pytest.raises(ConfigurationError, match="name a folder"):
        library.export(tmp_path / "one.csv")
