"""What all local models share: loading once, tokens, devices and batches."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ayextractor.core.child_processes import usable_cores
from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.compute.devices import on_gpu
from ayextractor.models.local.batching import Batcher
from ayextractor.models.local.catalog import CONVERTED, ready

BATCH_TOKENS = 1024
"""Small batches of texts of like length stay in the processor's cache and need little padding."""
GPU_BATCH_TOKENS = 16_384

_loaded: dict[object, Any] = {}
_loading: dict[object, threading.Lock] = defaultdict(threading.Lock)


class LocalModel:
    """Its methods block, and any thread may call them."""

    batch_tokens = BATCH_TOKENS
    cores = min(usable_cores(), 8)
    """How many batches a small model runs at once."""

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
                    _loaded[key] = on_gpu(device, lambda: cls._tried(folder, device)) or cls(
                        folder, "cpu"
                    )
                except Exception as error:  # the libraries' errors share no base class
                    raise ModelUnavailable(
                        f"the model in {folder} does not load ({error})",
                        fix="delete that folder to have it fetched again",
                    ) from error
        found: Self = _loaded[key]
        return found

    @classmethod
    def _tried(cls, folder: Path, device: str) -> Self:
        """A missing cuBLAS shows only at the first product."""
        model = cls(folder, device)
        model.warm_up()
        return model

    def warm_up(self) -> None:
        """Do a little work, to show that the model runs."""
        raise NotImplementedError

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

        has_int8 = self.device == "cpu" or "int8" in ctranslate2.get_supported_compute_types(
            self.device
        )
        return getattr(ctranslate2, kind)(
            str(self.folder / CONVERTED),
            device=self.device,
            compute_type="int8" if has_int8 else "float32",  # T5 overflows in half precision
            inter_threads=1 if is_large or self.device != "cpu" else self.cores,
            intra_threads=min(max(usable_cores() // 2, 1), 8) if is_large else 1,
        )

    def _on_host(self, values: Any) -> NDArray[np.float32]:
        if self.device != "cpu":
            import ctranslate2

            values = values.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        return np.array(values)

    def _batched(self, run: Callable[[list[Any]], list[Any]]) -> Callable[[list[Any]], list[Any]]:
        """Only on a GPU. A CPU gains nothing, and its results must not depend on timing."""
        return run if self.device == "cpu" else Batcher(run)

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
