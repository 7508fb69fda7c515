"""Ollama, through its native endpoint."""

import ollama

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.llm.adapters.responses import translating


class OllamaEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        sdk = ollama.AsyncClient(self.endpoint.base_url, timeout=self.settings.llm_timeout_seconds)
        try:
            with translating():
                reply = await sdk.embed(self.model.name, texts, dimensions=self.model.dimensions)
        finally:
            await sdk.close()  # type: ignore[no-untyped-call]
        return [list(vector) for vector in reply.embeddings]
