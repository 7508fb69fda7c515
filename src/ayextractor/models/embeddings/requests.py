"""Getting sound vectors out of a provider that may refuse, stall or answer nonsense."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError, ModelUnavailable
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.providers import EmbeddingModel, embedding_endpoint
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.retries import Retries

log = logging.getLogger(__name__)

Send = Callable[[list[str]], Awaitable[list[list[float]]]]

BATCH_SIZE = 128
"""The most texts in one request. It halves if refused."""
PROBE = "test"
NOT_A_NUMBER = re.compile(r"\bNaN\b")
# Faults that the size of a batch, or one text in it, may be the cause of.
OF_THE_INPUT = (Fault.TOO_LONG, Fault.REJECTED, Fault.REFUSED, Fault.SERVER, Fault.MALFORMED)
OF_THE_SIZE = (Fault.TOO_LONG, Fault.REJECTED)


class Requests:
    """Remembers how large a batch the provider takes, and how large its vectors are."""

    def __init__(self, model: EmbeddingModel, settings: Settings) -> None:
        self.batch_size = BATCH_SIZE
        self.dimensions = model.dimensions
        self._model = model
        self._settings = settings
        self._endpoint = embedding_endpoint(model.provider, settings)

    async def embed(self, send: Send, texts: Sequence[str]) -> dict[str, Vectors]:
        """Vectors of length 1. A text that the provider cannot embed is left out."""
        try:
            return await self._answer(send, list(texts), patiently=True)
        except ProviderError as error:
            if error.fault not in OF_THE_INPUT:
                raise self._unavailable(error) from None
            failure = error
        # The smallest request tells an outage or a wrong setting from a batch at fault.
        try:
            await self._answer(send, [PROBE], patiently=False)
        except ProviderError:
            raise self._unavailable(failure) from None
        return await self._in_halves(send, list(texts), failure)

    def check_size(self, size: int) -> None:
        if self._model.dimensions not in (None, size):
            raise ConfigurationError(
                f"EMBEDDING_DIMENSIONS is {self._model.dimensions}, but {self._model.name} gives "
                f"vectors of {size}",
                fix="unset it, or choose a model that offers that size",
            )
        if self.dimensions not in (None, size):
            raise ConfigurationError(
                f"{self._model} gave vectors of {self.dimensions} and now gives {size}",
                fix="if another model now goes by that name, delete the folder `embeddings` in "
                "CACHE_ROOT and run `ayextractor rebuild-graph-db`",
            )
        self.dimensions = size

    async def _in_halves(
        self, send: Send, texts: list[str], failure: ProviderError
    ) -> dict[str, Vectors]:
        if len(texts) == 1:
            log.warning("A text cannot be embedded: %s", self._describe(failure))
            return {}
        middle = (len(texts) + 1) // 2
        found: dict[str, Vectors] = {}
        both_pass = True
        for half in (texts[:middle], texts[middle:]):
            for at in range(0, len(half), size := self.batch_size):
                part = half[at : at + size]
                try:
                    found |= await self._answer(send, part, patiently=False)
                except ProviderError as error:
                    if error.fault not in OF_THE_INPUT:
                        raise self._unavailable(error) from None
                    both_pass = False
                    found |= await self._in_halves(send, part, error)
        if both_pass and failure.fault in OF_THE_SIZE:
            self.batch_size = min(self.batch_size, middle)
        return found

    async def _answer(self, send: Send, texts: list[str], *, patiently: bool) -> dict[str, Vectors]:
        """Unless `patiently`, a fault that the input may have caused is retried only once."""
        retries = Retries(self._settings)
        while True:
            try:
                return self._sound(texts, await send(texts))
            except ProviderError as error:
                retries.attempts += 1
                is_enough = not patiently and error.fault in OF_THE_INPUT and retries.attempts > 1
                wait = retries.after(error, "", 0)
                if wait is None or is_enough or NOT_A_NUMBER.search(error.detail):
                    raise
                log.info("%s; trying again in %.1f s", self._describe(error), wait)
                await asyncio.sleep(wait)

    def _sound(self, texts: list[str], vectors: list[list[float]]) -> dict[str, Vectors]:
        if len(vectors) != len(texts):
            raise ProviderError(Fault.MALFORMED, f"{len(vectors)} vectors for {len(texts)} texts")
        found = {}
        for text, values in zip(texts, vectors, strict=True):
            try:
                vector = np.array(values, np.float64)
            except (TypeError, ValueError):
                raise ProviderError(Fault.MALFORMED, "a vector holds no numbers") from None
            length = np.linalg.norm(vector)
            if vector.ndim == 1 and np.isfinite(length) and length > 0:
                self.check_size(len(vector))
                found[text] = (vector / length).astype(np.float32)
        return found

    def _describe(self, error: ProviderError) -> str:
        return self._endpoint.describe(self._model.name, error)

    def _unavailable(self, error: ProviderError) -> ModelUnavailable:
        fix = self._endpoint.advice(error.fault, self._model.name, "EMBEDDING_MODEL")
        return ModelUnavailable(f"nothing can be embedded: {self._describe(error)}", fix=fix)
