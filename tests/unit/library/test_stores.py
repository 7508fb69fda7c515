import asyncio
import pickle
import sqlite3
from contextlib import closing

import pytest

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.library.near_duplicates import compare
from ayextractor.library.passage_index import EmbeddingMismatch
from ayextractor.library.stores.adapters.sqlite_vectors import SqliteVectorStore
from ayextractor.library.stores.graph_store import SqliteGraphStore
from ayextractor.library.stores.ledger import LEDGER, Ledger
from tests.unit.library.shelf import Shelf, fact, fingerprint


def words(first, last):
    return " ".join(f"w{number}x" for number in range(first, last))


def test_a_text_has_the_fingerprints_that_libraries_have_stored_for_it():
    taken = fingerprint("The ferry leaves Skerrow at noon.")
    assert taken.structural_hash == "5b63a90100575c6e"
    assert taken.semantic_hash.startswith("741245c45f98f40fc876bb50")


@pytest.mark.parametrize("shift", [30, 60])
def test_the_minhash_estimates_the_share_of_common_wording(shift):
    pairs = [
        [fingerprint(words(first + by, first + by + 402)) for by in (0, shift)]
        for first in range(0, 10_000, 1000)
    ]
    scores = [compare(*pair, Settings(minhash_threshold=0.6)).score for pair in pairs]
    assert sum(scores) / len(scores) == pytest.approx((400 - shift) / (400 + shift), abs=0.03)


def test_a_rebuild_fills_the_json_cache_from_the_runs(tmp_path):
    shelf = Shelf(tmp_path / "library", cache_backend="json", cache_root=tmp_path / "cache")
    shelf.put("a", fact("Kittiwake", "serves", "Gannet Island"))
    shelf.rebuild()
    assert {file.name for file in tmp_path.glob("cache/**/*.json")} == {"index.json", "a.json"}


async def test_a_graph_store_keeps_nodes_and_edges(tmp_path):
    store = SqliteGraphStore(tmp_path / "graph.db")
    odd = "O'Brien\"; --"
    for name in ("a", "b", "c", odd):
        await store.upsert_node(name, {"label": "Port", "open": name != "b", "$.x": name})
    for source, relation, target in (("a", "feeds", "b"), ("b", "feeds", "c"), (odd, "owns", "a")):
        await store.upsert_edge(source, relation, target, {"weight": 1})
    await store.upsert_edge("a", "feeds", "b", {"weight": 2})

    assert (await store.node_count(), await store.edge_count()) == (4, 3)
    assert [edge["weight"] for edge in await store.get_edges("a", "out")] == [2]
    assert [n["id"] for n in await store.query_by_properties("Port", {"open": False})] == ["b"]
    assert await store.query_by_properties(filters={"$.x": odd}) == [await store.get_node(odd)]
    near = await store.query_neighbors("a", depth=2, relation_types=["feeds"])
    assert [node["id"] for node in near["nodes"]] == ["a", "b", "c"]
    assert await store.delete_edges("b", "owns") == 0
    assert await store.delete_edges("b", target_id="c") == 1
    await store.delete_node("a")
    assert (await store.get_node("a"), await store.edge_count()) == (None, 0)


@pytest.mark.parametrize(("strategy", "is_kept"), [("incremental", True), ("replace", False)])
async def test_a_target_follows_the_library(tmp_path, strategy, is_kept):
    uri = f"sqlite:///{tmp_path / 'graph.db'}"
    store = SqliteGraphStore(tmp_path / "graph.db")
    shelf = Shelf(tmp_path / "out", graph_db_merge_strategy=strategy)
    await store.upsert_node("foreign", {"label": "Mine"})
    shelf.put("a", fact("Kittiwake", "serves", "Oslo"))
    shelf.rebuild(uri)
    shelf.put("a", fact("Kittiwake", "serves", "Bergen", negated=True))
    shelf.rebuild(uri)
    nodes = await store.query_by_properties("CNode")
    assert sorted(node["canonical_name"] for node in nodes) == ["Bergen", "Kittiwake"]
    assert [edge["relation_type"] for edge in await store.get_edges(nodes[0]["id"])] == [
        "not_serves"
    ]
    assert bool(await store.get_node("foreign")) == is_kept


@pytest.mark.parametrize(
    "use",
    [
        lambda path: asyncio.run(SqliteVectorStore(path).count("passages")),
        lambda path: asyncio.run(SqliteGraphStore(path).node_count()),
        lambda path: Ledger(path.parent, "store").note({"a": "1"}),
    ],
)
def test_a_newer_file_beside_the_index_is_refused_by_name(tmp_path, use):
    use(path := tmp_path / LEDGER)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StorageError, match=f"{LEDGER} has format_version"):
        use(path)


def test_the_refusal_of_another_embedder_survives_the_way_from_a_worker():
    error = EmbeddingMismatch.between("old", "new")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
