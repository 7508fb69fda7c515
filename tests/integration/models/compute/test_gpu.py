"""Each GPU back end against the CPU. One that is absent is skipped, with the reason."""

import logging

import networkx as nx
import numpy as np
import pytest

from ayextractor.models.compute import devices
from ayextractor.models.compute.graphs import leiden, pagerank
from ayextractor.models.compute.similarity import cosine_similarity_matrix, nearest
from ayextractor.models.embeddings.providers import DEFAULT_MODEL
from ayextractor.models.local import catalog
from ayextractor.models.local.encoders import PairClassifier, TextEmbedder
from ayextractor.models.local.generator import Generator

pytestmark = pytest.mark.gpu

VECTORS = np.random.default_rng(1).normal(size=(5000, 384))


@pytest.fixture(autouse=True)
def really_on_the_gpu(backend, caplog):
    """The CPU steps in when a GPU fails, and would then be compared with itself."""
    if reason := devices.why_unusable(backend):
        pytest.skip(f"{backend}: {reason}")
    caplog.set_level(logging.INFO, devices.log.name)
    yield
    assert [
        record for record in caplog.get_records("call") if record.name == devices.log.name
    ] == []


@pytest.mark.parametrize("backend", ["cupy", "torch", "cuml"])
def test_neighbours_are_the_same(backend):
    (found, cosines), (wanted, expected) = (
        nearest(VECTORS, VECTORS, 10, b) for b in (backend, "cpu")
    )
    assert cosines == pytest.approx(expected, abs=2e-4)
    assert (found == wanted).mean() > 0.99


@pytest.mark.parametrize("backend", ["cupy", "torch"])
def test_cosines_are_the_same(backend):
    some = VECTORS[:500]
    assert np.allclose(
        cosine_similarity_matrix(some, backend), cosine_similarity_matrix(some), atol=1e-4
    )


@pytest.mark.parametrize("backend", ["cugraph"])
def test_pagerank_is_the_same(backend):
    graph = nx.relabel_nodes(nx.gnm_random_graph(2000, 4000, seed=1), str)
    seeds = {str(node): 1 for node in range(0, 2000, 100)}
    expected = pagerank(graph, seeds, 0.85)
    assert pagerank(graph, seeds, 0.85, backend) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("backend", ["cugraph"])
def test_communities_are_as_good(backend):
    graph = nx.relabel_nodes(nx.planted_partition_graph(20, 30, 0.4, 0.005, seed=1), str)
    links = sorted((a, b, 1.0) for a, b in graph.edges)
    on_gpu, on_cpu = (
        nx.community.modularity(graph, leiden(links, 1, 1, name)) for name in (backend, "networkx")
    )
    assert on_gpu > on_cpu - 0.02


@pytest.mark.parametrize("backend", ["cuda"])
def test_embeddings_point_the_same_way(backend, models_dir):
    """The two round differently, so the vectors are close and not equal."""
    texts = ["The ferry sails.", "The law taxes imported wine. " * 90, "Zoë baked rye bread."]
    on_gpu, on_cpu = (
        TextEmbedder.load(DEFAULT_MODEL, models_dir, b).embed(texts) for b in (backend, "cpu")
    )
    assert (on_gpu * on_cpu).sum(axis=1).min() > 0.97


@pytest.mark.parametrize("backend", ["cuda"])
def test_the_reader_and_entailment_agree_with_the_cpu(backend, models_dir):
    text = "Norvane Marine built the ferry."
    judge = PairClassifier.load(catalog.ENTAILMENT, models_dir, backend)
    assert judge.labels[judge.logits([(text, "A ferry was built.")]).argmax()] == "entailment"
    reader = Generator.load("google/flan-t5-base", models_dir, backend)
    assert reader.generate(f"{text} Who built the ferry?")[0].text == "Norvane Marine"
    yes, no = reader.first_word_logits(f"{text} Was a ferry built?", ("yes", "no"))
    assert yes > no
