"""A model in ONNX form, run in this process."""

import asyncio

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.embeddings.minilm import load_embedder


class LocalEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        def work() -> list[list[float]]:
            backend = self.settings.gpu_embedding_backend
            model = load_embedder(self.settings.models_dir, self.model.name, backend)
            vectors: list[list[float]] = model.embed(texts).tolist()
            return vectors

        return await asyncio.to_thread(work)
