"""A model of the hub, run in this process."""

import asyncio
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.local.encoders import TextEmbedder

MOST_WINDOWS = 8
FEW_TEXTS = 200
OWN_TOKENS = 6
"""Room for the marks and the prefix that a model adds to a text."""


class LocalEmbedder(BuiltInEmbedder):
    def embed_now(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        """A text over the model's limit is read in windows, whose vectors are averaged."""
        model, prefix = self._loaded(), self._prefixes[queries]
        windows = [(at, part) for at, text in enumerate(texts) for part in _windows(model, text)]
        vectors = np.zeros((len(texts), model.dimensions), np.float32)
        asked = tuple(prefix + part for _, part in windows)
        parts = _remembered(model, asked) if len(asked) <= FEW_TEXTS else model.embed(asked)
        np.add.at(vectors, [at for at, _ in windows], parts)
        self._dimensions = model.dimensions
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    async def _embed(self, texts: list[str], *, is_query: bool) -> list[list[float]]:
        return list((await asyncio.to_thread(self.embed_now, texts, queries=is_query)).tolist())

    def _loaded(self) -> TextEmbedder:
        device = self.settings.gpu_embedding_backend
        return TextEmbedder.load(self.model.name, self.settings.models_dir, device)


@lru_cache(64)
def _remembered(model: TextEmbedder, texts: tuple[str, ...]) -> Vectors:
    """Every document is compared with the same few lists of examples."""
    return model.embed(texts)


def _windows(model: TextEmbedder, text: str) -> list[str]:
    """The fewest parts of like length that each fit. A blank text has none."""
    room = model.max_tokens - OWN_TOKENS
    count = math.ceil(model.count_tokens(text) / room)
    if count <= 1:
        return [text] * count
    units, joint = (words, " ") if len(words := text.split()) > MOST_WINDOWS else (list(text), "")
    while True:
        size = math.ceil(len(units) / count)
        parts = [joint.join(units[at : at + size]) for at in range(0, len(units), size)]
        if count >= MOST_WINDOWS or all(model.count_tokens(part) <= room for part in parts):
            return parts[:MOST_WINDOWS]
        count += 1
