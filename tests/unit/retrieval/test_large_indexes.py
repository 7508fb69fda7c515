"""What only a large library does, on a small one with the limits lowered."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from ayextractor.config.settings import Settings
from ayextractor.library import database, passage_index, passage_reader, vector_index, vector_search
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.library.passage_reader import Snapshot
from ayextractor.retrieval.query_state import QueryState
from ayextractor.retrieval.ranking import respond
from tests.unit.retrieval.passages import passages

pytest.importorskip("turbovec")
DOCUMENTS, EACH, SIZE = 30, 10, 100
VECTORS = np.random.default_rng(0).standard_normal((DOCUMENTS, EACH, SIZE), np.float32)
VECTORS /= np.linalg.norm(VECTORS, axis=2, keepdims=True)
SETTINGS = Settings.model_construct(search_rerank_depth=0)


def firm(number):
    return "Firm" + "".join("bcdfghklmn"[int(digit)] + "a" for digit in f"{number % 300:03}")


def fill(db, documents):
    for d in documents:
        numbers = range(d * EACH, (d + 1) * EACH)
        texts = [(firm(n), f"{firm(n)} sells rope to {firm(n + 7)} in Selwick.") for n in numbers]
        source = DocumentPassages(f"d{d}", "f.md", passages(*texts), VECTORS[d], "m", digest=str(d))
        passage_index.put(db, source)
        vector_index.seal(db)


def hits(db, query, vector, documents=None):
    index = Snapshot(db)
    state = QueryState(db, index, query, vector, documents and index.mask(db, documents))
    return [(hit.id, hit.connections) for hit in respond(state, SETTINGS, 5, {}).hits]


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as db:
        database.reset(db)
        yield db


@pytest.fixture
def grow(monkeypatch):
    def lower_the_limits():
        monkeypatch.setattr(vector_index, "SHARD_VECTORS", 40)
        monkeypatch.setattr(vector_search, "PROPOSED", 100)
        monkeypatch.setattr(vector_search, "MOST_READ", 10)
        monkeypatch.setattr(passage_reader, "HELD_NAMES", 0)

    return lower_the_limits


def test_shards_and_names_on_disk_give_the_hits_of_an_exact_search(db, grow):
    fill(db, range(DOCUMENTS))
    asked = [
        (f"Who buys from {firm(n * EACH)} in Selwick?", VECTORS[n, 0]) for n in range(0, 30, 5)
    ]
    filters = None, ["d3"], [f"d{n}" for n in range(0, DOCUMENTS, 2)]
    exact = [hits(db, *each, only) for each in asked for only in filters]
    grow()
    vector_index.seal(db)
    assert database.number(db, "SELECT count(*) FROM vector_shards") == 6
    assert [hits(db, *each, only) for each in asked for only in filters] == exact
    assert any(connections for _, connections in exact[0])


def test_a_removed_document_leaves_nothing_in_a_shard_or_any_other_table(db, grow):
    grow()
    fill(db, range(DOCUMENTS))
    passage_index.delete(db, "d1")
    vector_index.seal(db)
    assert hits(db, "x", VECTORS[2, 4])[0][0] == "d2:p4"
    assert not any(key.startswith("d1:") for key, _ in hits(db, firm(14), VECTORS[1, 4]))
    for number in range(DOCUMENTS):
        passage_index.delete(db, f"d{number}")
    for table in ("vectors", "vector_shards", "passages", "passage_names", "word_instances"):
        assert not database.number(db, f"SELECT count(*) FROM {table}")


def test_a_shard_that_cannot_be_read_says_how_to_make_it_again(db, grow):
    grow()
    fill(db, range(10))
    db.execute("UPDATE vector_shards SET data = x'00'")
    with pytest.raises(database.IndexDamaged, match="rebuild-graph-db"):
        hits(db, "rope", VECTORS[0, 0])
