"""What the built-in embedders share."""

import re

from ayextractor.config.settings import Settings
from ayextractor.models.embeddings.base import BaseEmbedder
from ayextractor.models.embeddings.providers import EmbeddingModel, embedding_endpoint

SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: "
# By the model's name, what it was trained to find before a document and before a query.
PREFIXES = {
    r"\be5-(small|base|large)\b(?!-instruct)": ("passage: ", "query: "),
    r"nomic-embed-text": ("search_document: ", "search_query: "),
    r"mxbai-embed-large|bge-\w+-en": ("", SEARCH_INSTRUCTION),
}


class BuiltInEmbedder(BaseEmbedder):
    def __init__(self, model: EmbeddingModel, settings: Settings) -> None:
        self.model = model
        self.settings = settings
        self.endpoint = embedding_endpoint(model.provider, settings)
        self._dimensions = model.dimensions or 0
        self._prefixes = next(
            (pair for name, pair in PREFIXES.items() if re.search(name, model.name.lower())),
            ("", ""),
        )

    @property
    def dimensions(self) -> int:
        return self._dimensions

    @property
    def provider_name(self) -> str:
        return self.model.provider

    @property
    def model_name(self) -> str:
        return self.model.name

    async def embed_texts(self, texts: list[str]) -> list[list[float]]:
        return await self._embed(texts, is_query=False)

    async def embed_query(self, query: str) -> list[float]:
        return next(iter(await self._embed([query], is_query=True)), [])

    async def _embed(self, texts: list[str], *, is_query: bool) -> list[list[float]]:
        prefix = self._prefixes[is_query]
        vectors = await self._send([prefix + text for text in texts], is_query)
        self._dimensions = next((len(vector) for vector in vectors if vector), self._dimensions)
        return vectors

    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        """Make one request. An SDK's error holds the key, so it is raised `from None`."""
        raise NotImplementedError
