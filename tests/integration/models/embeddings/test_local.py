import numpy as np
import pytest

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.models.embeddings.embedder import Embedder


def test_like_meanings_are_close_and_order_is_kept():
    texts = ["The law taxes imported wine. " * 90, "A boat crosses the bay.", " ", "A ferry sails."]
    vectors = Embedder(Settings()).embed_now(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 1, 0, 1], atol=1e-4)
    assert vectors[1] @ vectors[3] > vectors[1] @ vectors[0] + 0.3


def test_words_past_the_models_limit_count():
    opening = "The harbour is quiet. " * 60
    texts = [opening + "Red wine from Rioja. " * 30, opening + "Stars in a galaxy. " * 30, "wine"]
    wine, stars, query = Embedder(Settings()).embed_now(texts)
    assert wine @ query > stars @ query + 0.03


def test_the_onnx_copy_of_the_default_model_is_the_same_embedder():
    earlier = Embedder(Settings(embedding_model="Xenova/all-MiniLM-L6-v2"))
    assert earlier.model == Embedder(Settings()).model


def test_a_size_that_the_model_does_not_give_is_refused():
    with pytest.raises(ConfigurationError, match="vectors of 384"):
        Embedder(Settings(embedding_dimensions=128)).embed_now(["A ferry sails."])
