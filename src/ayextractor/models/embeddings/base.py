"""What an embedding provider has to offer."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class BaseEmbedder(ABC):
    """One model of one provider.

    It makes one attempt at a call and raises `ProviderError` if that fails. Batching, retries, the
    cache and checking the vectors are done for it. Calls may come from different event loops.
    """

    @abstractmethod
    async def embed_texts(self, texts: list[str]) -> list[list[float]]:
        """One vector for each text, in order."""

    async def embed_query(self, query: str) -> list[float]:
        """Override this for a model that treats questions and documents differently."""
        (vector,) = await self.embed_texts([query])
        return vector

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """The size of a vector; 0 where only a first reply can tell."""

    @property
    @abstractmethod
    def provider_name(self) -> str: ...

    @property
    @abstractmethod
    def model_name(self) -> str: ...
