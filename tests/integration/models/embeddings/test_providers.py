import json
import sys

import numpy as np
import pytest

from ayextractor import api
from ayextractor.api.extensions import BaseEmbedder, create_embedder, register_embedder
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError, ModelUnavailable
from ayextractor.models.embeddings import providers
from ayextractor.models.embeddings.embedder import Embedder
from tests.standins.embeddings import KEY, EmbeddingServer, vector_of

TEXTS = [f"The ferry called at berth {number}." for number in range(25)]


@pytest.fixture
def server():
    with EmbeddingServer() as server:
        yield server


@pytest.fixture
def settings(server, tmp_path):
    return lambda *a, **k: Settings(**server.settings(*a, cache_root=tmp_path / "cache", **k))


def expected(texts, size=64):
    vectors = np.array([vector_of(text, size) for text in texts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("provider", ["openai", "ollama", "voyage"])
async def test_a_refused_batch_is_halved_and_keeps_its_order(provider, server, settings):
    if provider == "voyage":
        pytest.importorskip("voyageai")
    server.refuse = lambda texts: (400, "batch size is too large") if len(texts) > 10 else None
    assert np.allclose(await Embedder(settings(provider)).embed(TEXTS), expected(TEXTS))


async def test_one_text_that_always_fails_costs_only_its_own_vector(server, settings):
    server.refuse = lambda texts: (500, "unsupported value: NaN") if TEXTS[3] in texts else None
    vectors = await Embedder(settings()).embed(TEXTS[:6])
    assert vectors.any(axis=1).tolist() == [True, True, True, False, True, True]


async def test_a_vector_that_is_empty_or_not_finite_is_never_kept(server, settings):
    server.spoil = lambda vectors: [[], [float("nan")] * 64, *vectors[2:]]
    vectors = await Embedder(settings("openai")).embed(TEXTS[:3])
    assert np.isfinite(vectors).all()
    assert vectors.any(axis=1).tolist() == [False, False, True]


async def test_a_reply_with_too_few_vectors_does_not_shift_the_others(server, settings):
    server.spoil = lambda vectors: vectors[1:] if len(vectors) > 2 else vectors
    assert np.allclose(await Embedder(settings()).embed(TEXTS[:4]), expected(TEXTS[:4]))


async def test_an_ignored_size_is_refused(settings):
    with pytest.raises(ConfigurationError, match="EMBEDDING_DIMENSIONS is 32"):
        await Embedder(settings(embedding_dimensions=32)).embed(TEXTS)


async def test_no_text_is_sent_twice(server, settings):
    await Embedder(settings()).embed(TEXTS[:2] * 2)
    await Embedder(settings()).embed(TEXTS[:3])
    assert [request["input"] for request in server.requests] == [TEXTS[:2], TEXTS[2:3]]


async def test_a_refused_key_is_explained_and_not_shown(server, settings):
    server.refuse = lambda texts: (401, f"Incorrect API key provided: {KEY}")
    with pytest.raises(ModelUnavailable, match="OPENAI_API_KEY") as caught:
        await Embedder(settings("openai")).embed(TEXTS)
    assert KEY not in str(caught.value)


async def test_a_model_gets_the_prefixes_that_it_was_trained_with(server, settings):
    embedder = create_embedder(settings(embedding_model="nomic-embed-text"))
    await embedder.embed_texts(["ferry"])
    await embedder.embed_query("ferry")
    sent = [request["input"] for request in server.requests]
    assert sent == [["search_document: ferry"], ["search_query: ferry"]]
    assert embedder.dimensions == 64


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ConfigurationError, match=r"ayextractor\[sentence-transformers\]"):
        create_embedder(Settings(embedding_provider="sentence_transformers"))


async def test_a_registered_embedder_is_chosen_by_its_name(monkeypatch, tmp_path):
    class Counter(BaseEmbedder):
        dimensions, provider_name, model_name = 8, "counter", "words"

        async def embed_texts(self, texts):
            return [vector_of(text, 8) for text in texts]

    monkeypatch.setattr(providers, "_registered", {})
    register_embedder("counter", lambda model, dimensions: Counter())
    embedder = Embedder(Settings(embedding_provider="counter", cache_root=tmp_path))
    assert np.allclose(await embedder.embed(TEXTS), expected(TEXTS, 8))


def test_a_change_of_model_stops_reads_and_writes_until_a_rebuild(server, settings, tmp_path):
    for name, text in (("ferry", "The Kittiwake sails at noon."), ("bus", "The bus is late.")):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    api.Library(tmp_path / "library").add(tmp_path / "ferry.txt")
    library = api.Library(tmp_path / "library", settings=settings())
    for attempt in (lambda: library.search("noon"), lambda: library.add(tmp_path / "bus.txt")):
        with pytest.raises(ConfigurationError, match="rebuild-graph-db"):
            attempt()

    assert library.rebuild().reembedded == 1
    calls = next(library.add(tmp_path / "bus.txt").run_dir.rglob("calls_log.jsonl"))
    assert {json.loads(line)["agent"] for line in calls.read_bytes().splitlines()} == {"embedder"}
    by_meaning = next(b for b in library.search("noon").backends if b.backend == "vector")
    assert by_meaning.hits[0].filename == "ferry.txt"

    server.size = 48
    with pytest.raises(ConfigurationError, match=r"64 dimensions.*rebuild-graph-db"):
        library.search("late")

    server.refuse = lambda texts: (503, "overloaded")
    found = library.search("the late bus")
    assert found.hits[0].filename == "bus.txt"
    assert "not its meaning" in found.warnings[0]
