"""The one way to vectors: the configured provider, batched, retried, cached and checked."""

import asyncio
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.hashing import sha256_hex
from ayextractor.engine.context import Context
from ayextractor.models.cache import FileCache
from ayextractor.models.embeddings.adapters.local import LocalEmbedder
from ayextractor.models.embeddings.base import BaseEmbedder, Vectors
from ayextractor.models.embeddings.meter import Meter
from ayextractor.models.embeddings.providers import (
    IN_PROCESS,
    create_embedder,
    embedding_endpoint,
    embedding_model,
)
from ayextractor.models.embeddings.requests import PROBE, Requests
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.providers import LOCAL

LENGTH_TOLERANCE = 1e-3


class Embedder:
    """Gives a row of length 1 for each text, or of zeros for a text that cannot be embedded.

    Nothing is loaded or connected before the first text. Raises `ModelUnavailable` if the provider
    cannot be used, and `ConfigurationError` if its vectors have the wrong size.
    """

    def __init__(self, settings: Settings, budget: Budget | None = None) -> None:
        self._settings = settings
        self._model = embedding_model(settings)
        self._requests = Requests(self._model, settings)
        self._meter = Meter(self._model, settings, budget)
        self._cache = FileCache(settings, "embeddings")
        self.is_hosted = self._model.provider not in IN_PROCESS
        self.model = str(self._model)
        """What an index stores beside its vectors, and compares before any write or query."""

    async def embed(
        self, texts: Sequence[str], *, queries: bool = False, ctx: Context | None = None
    ) -> Vectors:
        """`ctx` is the run, if any, whose journal gets the calls and the cache's files."""
        if self._model.provider == LOCAL:
            return await asyncio.to_thread(self.embed_now, texts, queries=queries)
        distinct = [text for text in dict.fromkeys(texts) if text.strip()]
        found = await self._vectors(distinct, queries, ctx)
        if texts and self._requests.dimensions is None:
            await self._vectors([PROBE], queries, ctx)
            if self._requests.dimensions is None:
                raise ModelUnavailable(
                    f"{self.model} gives no vectors", fix="set EMBEDDING_MODEL to one that embeds"
                )
        vectors = np.zeros((len(texts), self._requests.dimensions or 1), np.float32)
        for row, text in enumerate(texts):
            vectors[row] = found.get(text, 0)
        return vectors

    def embed_now(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        """`embed` for code that blocks, whether or not its thread runs an event loop."""
        if self._model.provider == LOCAL:
            vectors = LocalEmbedder(self._model, self._settings).embed_now(texts, queries=queries)
            self._requests.check_size(vectors.shape[1])
            return vectors
        return run_blocking(self.embed(texts, queries=queries))

    @cached_property
    def _provider(self) -> BaseEmbedder:
        return create_embedder(self._settings)

    async def _vectors(
        self, texts: list[str], queries: bool, ctx: Context | None
    ) -> dict[str, Vectors]:
        # Two servers may give one name to different models.
        address = embedding_endpoint(self._model.provider, self._settings).base_url
        keys = {text: sha256_hex(f"{address} {self.model} {queries}\n{text}") for text in texts}
        stored = await asyncio.to_thread(self._cache.get, ctx, list(keys.values()))
        found = {}
        for text, content in zip(keys, stored, strict=True):
            if content and (vector := _unit_vector(content)) is not None:
                self._requests.check_size(len(vector))
                found[text] = vector

        async def send(batch: list[str]) -> list[list[float]]:
            provider = self._provider
            async with self._meter.billing(batch, ctx if self.is_hosted else None):
                if queries:
                    return [await provider.embed_query(text) for text in batch]
                return await provider.embed_texts(batch)

        left = [text for text in texts if text not in found]
        at = 0
        while batch := left[at : at + self._requests.batch_size]:
            fresh = await self._requests.embed(send, batch)
            files = {keys[text]: vector.astype("<f4").tobytes() for text, vector in fresh.items()}
            await asyncio.to_thread(self._cache.put, ctx, files)
            found |= fresh
            at += len(batch)
        return found


def _unit_vector(content: bytes) -> Vectors | None:
    """None for a damaged file."""
    vector = np.frombuffer(content if len(content) % 4 == 0 else b"", "<f4")
    return vector if abs(np.linalg.norm(vector) - 1) < LENGTH_TOLERANCE else None
