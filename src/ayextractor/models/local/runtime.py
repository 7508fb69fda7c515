"""What all local models share: loading once, tokens, devices and batches."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.compute.devices import is_usable
from ayextractor.models.local.catalog import CONVERTED, ready

BATCH_TOKENS = 1024
"""Small batches of texts of like length stay in the processor's cache and need little padding."""
GPU_BATCH_TOKENS = 16_384

_loaded: dict[object, Any] = {}
_loading: dict[object, threading.Lock] = defaultdict(threading.Lock)


class LocalModel:
    """Its methods block, and any thread may call them."""

    batch_tokens = BATCH_TOKENS

    def __init__(self, folder: Path, device: str) -> None:
        from tokenizers import Tokenizer

        self.folder, self.device = folder, device
        self.config = self._json("config.json")
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    @classmethod
    def load(cls, model: str, models_dir: Path, device: str = "cpu") -> Self:
        """Once in a process, fetching the model on first need. `device` is cpu or cuda."""
        key = cls, model, models_dir, device
        with _loading[key]:
            if key not in _loaded:
                folder = ready(model, models_dir)
                try:
                    _loaded[key] = cls(folder, device if is_usable(device) else "cpu")
                except Exception as error:  # the libraries' errors share no base class
                    raise ModelUnavailable(
                        f"the model in {folder} does not load ({error})",
                        fix="delete that folder to have it fetched again",
                    ) from error
        found: Self = _loaded[key]
        return found

    def count_tokens(self, text: str) -> int:
        return len(self._ids(text))

    def _ids(self, text: str) -> list[int]:
        """Without the model's own marks. A text that spells one, such as `</s>`, stays text."""
        ids: list[int] = self._encode(text, add_special_tokens=False).ids
        return ids

    def _encode(self, text: str | tuple[str, str], **options: Any) -> Any:
        options = {"padding": None, "truncation": None, "encode_special_tokens": True} | options
        return self._tokenizer.encode(text, **options)

    def _json(self, name: str) -> dict[str, Any]:
        return dict(json.loads((self.folder / name).read_text("utf-8")))

    def _engine(self, kind: str, *, is_large: bool) -> Any:
        """A large model shares one call among the cores, and a small one takes several at once."""
        import ctranslate2

        cores = os.cpu_count() or 1
        return getattr(ctranslate2, kind)(
            str(self.folder / CONVERTED),
            device=self.device,
            compute_type="int8",
            inter_threads=1 if is_large or self.device != "cpu" else min(cores, 8),
            intra_threads=min(max(cores // 2, 1), 8) if is_large else 1,
        )

    def _batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        most = self.batch_tokens if self.device == "cpu" else GPU_BATCH_TOKENS
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lengths.__getitem__):
            if batch and (len(batch) + 1) * lengths[index] > most:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch
