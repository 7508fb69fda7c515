"""A library with back ends: the same results as without, through failures and moves."""

import json
import subprocess
import sys
from contextlib import ExitStack, aclosing, closing

import pytest

from ayextractor.api import DocumentInput, Library, doctor
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine import registry
from ayextractor.library.stores import factory
from ayextractor.library.stores.factory import CACHES, GRAPHS
from ayextractor.library.stores.graph_store import SqliteGraphStore, edge_key
from ayextractor.library.stores.sync import probe_stores
from tests.documents import files_holding
from tests.integration.library.stores.gate import Gate
from tests.integration.library.stores.servers import BUCKET, PASSWORD, s3_client

COMET = "Astronomers at Skerrow Observatory watched the comet. Ingrid Halvorsen owns a telescope."
QUERIES = ["who built the ferry", "bread", "a comet in the sky"]
NAMES = [
    "vector store chromadb",
    "search back end meilisearch",
    "graph store neo4j",
    "fingerprint cache redis",
    "output writer s3",
]


@pytest.fixture
def servers(chroma_server, meilisearch, bolt, valkey, s3):
    searched = {"search_backends": ["keyword", "meilisearch"]}
    return chroma_server | meilisearch | bolt | valkey | s3 | searched


@pytest.fixture
def gated(servers):
    """The same servers, each behind a gate."""
    with ExitStack() as stack:
        urls = [name for name, value in servers.items() if "://" in value]
        if any("//127.0.0.1:" not in servers[name].replace(f":{PASSWORD}@", "") for name in urls):
            pytest.skip("only the tests' own servers are put behind a gate")
        gates = {name: stack.enter_context(Gate(servers[name])) for name in urls}
        yield servers | {name: gate.url for name, gate in gates.items()}, gates.values()


def opened(root, values):
    return Library(root, settings=Settings(**values))


def comet():
    return DocumentInput(content=COMET, format="md", filename="comet.md")


def asked(store, question):
    async def ask():
        async with aclosing(store):
            return await question(store)

    return run_blocking(ask())


def store_of(family, library):
    kind = getattr(library.settings, family.setting.lower())
    return family.maker(kind, library.settings)(library.path, library.settings)


async def whole_graph(store):
    nodes = {node["id"]: node for node in await store.all_nodes()}
    return nodes, {edge_key(edge): edge for edge in await store.all_edges()}


def found(library, backend, query):
    settings = library.settings.changed({"search_backends": [backend], "search_max_hops": 0})
    response = Library(library.path, settings=settings).search(query, k=3)
    assert response.warnings == []
    return [(hit.filename, hit.text) for hit in response.hits]


def assert_same_vectors(library):
    expected = [found(Library(library.path), "vector", query) for query in QUERIES]
    assert [found(library, library.settings.vector_db_type, query) for query in QUERIES] == expected
    assert expected[0]


def assert_same_graph(library):
    file = library.path.parent / "expected.sqlite"
    Library(library.path).rebuild(f"sqlite:///{file}")
    nodes, edges = asked(store_of(GRAPHS, library), whole_graph)
    graph = library.graph()
    assert (len(nodes), len(edges)) == (len(graph), len(graph.edges))
    assert (nodes, edges) == asked(SqliteGraphStore(file), whole_graph)


def assert_same_fingerprints(library):
    entries = asked(store_of(CACHES, library), lambda store: store.list_entries())
    assert {e.document_id for e in entries} == {d.document_id for d in library.documents()}


def downloaded(values, folder):
    prefix = f"{values['output_s3_prefix']}/"
    with closing(s3_client(values)) as s3:
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=prefix):
            for item in page.get("Contents", ()):
                file = folder / item["Key"].removeprefix(prefix)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(s3.get_object(Bucket=BUCKET, Key=item["Key"])["Body"].read())
    return Library(folder)


def assert_all_in_line(library, values, folder):
    assert_same_vectors(library)
    assert_same_graph(library)
    assert_same_fingerprints(library)
    has_comet = "comet.md" in [document.filename for document in library.documents()]
    with_a_typo = found(library, "meilisearch", "astronomres")
    assert with_a_typo == [("comet.md", COMET)] * has_comet
    copy = downloaded(values, folder)
    assert copy.documents() == library.documents()
    assert list(copy.graph().edges) == list(library.graph().edges)


def test_stores_that_were_down_catch_up_and_then_follow(root, gated, tmp_path):
    values, gates = gated
    library = opened(root, values)
    result = library.add(comet())
    assert result.status == "degraded"
    assert [problem.partition(" is behind")[0] for problem in result.missing] == [
        f"the {name}" for name in NAMES
    ]
    assert all("rebuild-graph-db" in problem for problem in result.missing)
    assert found(library, "keyword", "comet") == [("comet.md", COMET)]
    checks = {check.name: check.status for check in doctor(root, settings=library.settings)}
    assert [checks[name] for name in NAMES] == ["problem"] * len(NAMES)
    assert len(library.rebuild().missing) == len(NAMES)

    for gate in gates:
        gate.open()
    rebuilt = library.rebuild()
    assert (rebuilt.stores, rebuilt.missing) == (NAMES, [])
    assert_all_in_line(library, values, tmp_path / "first")
    assert library.add(comet()).status == "cached"

    assert library.remove("comet.md").missing == []
    assert (
        library.add(DocumentInput(content="Brandt Yards launched the Puffin.")).status == "analyzed"
    )
    assert_all_in_line(library, values, tmp_path / "second")
    assert not files_holding(root, PASSWORD.encode())


def test_silent_stores_end_the_command_with_status_3(root, gated, tmp_path):
    values, gates = gated
    for gate in gates:
        gate.fall_silent()
    (tmp_path / "comet.md").write_text(COMET)
    values |= {"search_backends": "keyword,meilisearch", "store_timeout_seconds": 0.5}
    command = [sys.executable, "-m", "ayextractor", "analyze", tmp_path / "comet.md", "--json"]
    command += ["-o", root, *(f"--set={name}={value}" for name, value in values.items())]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (3, "degraded")
    assert len(result["missing"]) == len(NAMES)
    assert all("STORE_TIMEOUT_SECONDS" in problem for problem in result["missing"]), result
    assert PASSWORD not in done.stdout + done.stderr


def test_a_wrong_password_is_named_and_not_shown(root, servers):
    wrong = {
        name: str(value).replace(PASSWORD, "mistyped-secret") for name, value in servers.items()
    }
    settings = Settings(**wrong | {"search_backends": ["meilisearch"]})
    problems = run_blocking(probe_stores(root, settings))
    for name in ("search back end meilisearch", "fingerprint cache redis", "output writer s3"):
        assert " failed (" in problems[name]
    assert "mistyped-secret" not in str(problems)


def test_a_library_moves_from_one_back_end_to_another(
    root, qdrant_folder, bolt, arango_vectors, arango_graph, arango_cache
):
    first = opened(root, qdrant_folder | bolt)
    assert first.rebuild().stores == ["vector store qdrant", "graph store neo4j"]
    assert first.add(comet()).status == "analyzed"
    second = opened(root, arango_vectors | arango_graph | arango_cache)
    assert second.rebuild().missing == []
    assert_same_fingerprints(second)
    for library in (first, second):
        assert_same_vectors(library)
        assert_same_graph(library)

    assert "qdrant was given" in " ".join(second.remove("comet.md", purge=True).missing)
    assert first.rebuild().missing == []
    for library in (first, second):
        assert_same_vectors(library)
        assert_same_graph(library)


def test_a_graph_store_is_not_taken_from_another_library(root, arango_graph, tmp_path):
    opened(root, arango_graph).rebuild()
    (problem,) = opened(tmp_path / "other", arango_graph).add(comet()).missing
    assert "another library" in problem
    assert_same_graph(opened(root, arango_graph))


def test_a_missing_client_gives_the_command_that_installs_it(tmp_path, monkeypatch, qdrant_folder):
    monkeypatch.setattr(factory, "find_spec", lambda package: None)
    with pytest.raises(ConfigurationError, match=r"pip install 'ayextractor\[qdrant\]'"):
        opened(tmp_path / "library", qdrant_folder).add(comet())


PLUGIN = """
from ayextractor.api.extensions import register
from ayextractor.library.stores.graph_store import SqliteGraphStore


@register("graphstore.beside")
class Beside(SqliteGraphStore):
    def __init__(self, library, settings):
        super().__init__(library.parent / "beside.sqlite")
"""


def test_a_plugins_store_is_chosen_by_its_name(root, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_classes", dict(registry._classes))
    (tmp_path / "beside.py").write_text(PLUGIN)
    library = opened(root, {"plugins_dir": tmp_path, "graph_db_type": "beside"})
    assert library.rebuild().stores == ["graph store beside"]
    assert_same_graph(library)
