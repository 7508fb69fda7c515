import numpy as np

from ayextractor.models.embeddings.minilm import DIMENSIONS, load_embedder


def test_like_meanings_are_close_and_order_is_kept(models_dir):
    texts = [
        "The law taxes imported wine. " * 90,
        "A boat crosses the bay.",
        "",
        "The ferry sails.",
    ]
    vectors = load_embedder(models_dir).embed(texts)
    assert vectors.shape == (4, DIMENSIONS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert vectors[1] @ vectors[3] > vectors[1] @ vectors[0] + 0.3


def test_words_past_the_first_128_tokens_count(models_dir):
    opening = "The harbour is quiet. " * 28
    wine, stars = load_embedder(models_dir).embed([opening + "wine " * 50, opening + "stars " * 50])
    assert wine @ stars < 0.97
