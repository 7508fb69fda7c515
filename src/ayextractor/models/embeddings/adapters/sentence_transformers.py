"""A sentence-transformers model, run in this process."""

import asyncio
import os
import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.compute.devices import is_usable
from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder

_using = threading.Lock()


class SentenceTransformersEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        def work() -> list[list[float]]:
            with _using:
                folder = self.settings.models_dir / "sentence-transformers"
                on_gpu = self.settings.gpu_embedding_backend == "cuda" and is_usable("torch")
                device = "cuda" if on_gpu else "cpu"
                model = _load(self.model.name, self.model.dimensions, folder, device)
                vectors: list[list[float]] = model.encode(texts, show_progress_bar=False).tolist()
            return vectors

        return await asyncio.to_thread(work)


@cache
def _load(name: str, dimensions: int | None, folder: Path, device: str) -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    library = import_module("sentence_transformers")
    try:
        return library.SentenceTransformer(
            name, device=device, cache_folder=str(folder), truncate_dim=dimensions
        )
    except Exception as error:  # the hub's, the tokenizer's and torch's errors share no base class
        raise ModelUnavailable(
            f"the embedding model {name} does not load ({error})",
            fix="check EMBEDDING_ST_MODEL or EMBEDDING_MODEL, and the network",
        ) from error
