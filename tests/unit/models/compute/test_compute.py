import logging
import sys
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.models.compute import devices, graphs, similarity
from ayextractor.models.compute.similarity import cosine_similarity_matrix, nearest

VECTORS = np.random.default_rng(1).normal(size=(40, 8))


@pytest.fixture(autouse=True)
def nothing_remembered(caplog):
    caplog.set_level(logging.INFO, "ayextractor")
    forget()
    yield
    forget()


def forget():
    devices.why_unusable.cache_clear()
    devices._say.cache_clear()


def fake_cupy(monkeypatch, asarray, gpus=1):
    cuda = SimpleNamespace(runtime=SimpleNamespace(getDeviceCount=lambda: gpus))
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=cuda, asarray=asarray))


def notices(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno > logging.INFO]


@given(seed=st.integers(0, 1000), k=st.integers(0, 14), cells=st.integers(1, 200))
def test_blocks_and_ties_change_no_neighbour(seed, k, cells):
    vectors = np.random.default_rng(seed).choice([-1.0, 1.0], size=(12, 4))
    cosines = vectors @ vectors.T / 4
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "BLOCK_CELLS", cells)
        indexes, scores = nearest(vectors, vectors, k)
    assert indexes.tolist() == np.argsort(-cosines, kind="stable")[:, :k].tolist()
    assert scores.tolist() == np.take_along_axis(cosines, indexes, 1).tolist()
    assert cosine_similarity_matrix(vectors).tolist() == cosines.tolist()


def test_pagerank_is_that_of_networkx_on_either_path(monkeypatch):
    graph = nx.relabel_nodes(nx.gnm_random_graph(30, 25, seed=1), str)
    nx.set_edge_attributes(graph, {edge: n % 3 + 1 for n, edge in enumerate(graph.edges)}, "weight")
    seeds = {str(node): 1 for node in range(0, 30, 3)}
    expected = pytest.approx(nx.pagerank(graph, 0.85, seeds, 500, 1e-10), abs=1e-5)
    assert graphs.pagerank(graph, seeds, 0.85) == expected
    monkeypatch.setattr(graphs, "on_gpu", lambda backend, work: work())
    assert graphs.pagerank(graph, seeds, 0.85) == expected


def test_leiden_asks_for_modularity_where_networkx_has_other_metrics(monkeypatch):
    def leiden_communities(graph, resolution, seed, backend, metric="cpm"):
        return [{metric}]

    monkeypatch.setattr(nx.community, "leiden_communities", leiden_communities)
    monkeypatch.setattr(graphs, "on_gpu", lambda backend, work: work())
    assert graphs.leiden([("a", "b", 1)], 1, 1, "cugraph") == [["modularity"]]


@pytest.mark.parametrize(
    ("gpus", "reason"), [(None, "install cupy-cuda12x"), (0, "sees no GPU"), (1, "MemoryError")]
)
def test_the_cpu_steps_in_and_says_so_once(monkeypatch, caplog, gpus, reason):
    def out_of_memory(array):
        raise MemoryError

    fake_cupy(monkeypatch, out_of_memory, gpus)
    if gpus is None:
        monkeypatch.setitem(sys.modules, "cupy", None)
    for _ in range(2):
        assert np.array_equal(nearest(VECTORS, VECTORS, 3, "cupy"), nearest(VECTORS, VECTORS, 3))
    (notice,) = notices(caplog)
    assert reason in notice


def test_a_device_that_rounds_otherwise_gives_the_same_neighbours(monkeypatch, caplog):
    class OnDevice(np.ndarray):
        def get(self):
            return np.asarray(self)

        def __array_function__(self, *call):
            return super().__array_function__(*call).view(OnDevice)

    sent = []
    fake_cupy(monkeypatch, lambda array: sent.append(array) or (array + 1e-6).view(OnDevice))
    (found, cosines), (wanted, expected) = (
        nearest(VECTORS, VECTORS, 5, b) for b in ("cupy", "cpu")
    )
    assert np.array_equal(found, wanted)
    assert cosines == pytest.approx(expected, abs=1.1e-4)
    assert sent
    assert notices(caplog) == []


def test_communities_are_found_without_cugraph(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "nx_cugraph", None)
    links = [(str(a), str(b), 1.0) for a, b in nx.barbell_graph(4, 0).edges]
    assert graphs.leiden(links, 1, 1, "cugraph") == [[*"0123"], [*"4567"]]
    assert "nx-cugraph" in notices(caplog)[0]
