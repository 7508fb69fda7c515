"""Sentence vectors through ONNX Runtime: MiniLM, or another model whose tokens are averaged."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.compute.devices import is_usable, onnx_providers
from ayextractor.models.downloads.hub import fetch_missing
from ayextractor.models.embeddings.base import Vectors

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
WEIGHTS = "onnx/model_quantized.onnx"
VOCABULARY = "tokenizer.json"
MAX_TOKENS = 256
BATCH_TOKENS = 512
"""Small batches of texts of like length stay in the processor's cache and need little padding."""
GPU_WEIGHTS = "onnx/model.onnx"
"""CUDA has no kernels for the quantized operators, and would hand them back to the CPU."""
GPU_BATCH_TOKENS = 16_384

_loading = threading.Lock()


class MiniLM:
    def __init__(self, folder: Path, backend: str = "cpu") -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / _weights(backend)), options, providers=onnx_providers(backend)
        )
        self._batch_tokens = GPU_BATCH_TOKENS if is_usable(backend) else BATCH_TOKENS
        self._tokenizer = Tokenizer.from_file(folder / VOCABULARY).compile()
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One vector of length 1 for each text, in the calling thread."""
        encoded = [self._encode(text) for text in texts]
        batches = list(_batches([len(ids) for ids in encoded], self._batch_tokens))
        pooled = [self._pooled([encoded[index] for index in batch]) for batch in batches]
        vectors = np.zeros((len(texts), pooled[0].shape[1] if pooled else DIMENSIONS), np.float32)
        for batch, rows in zip(batches, pooled, strict=True):
            vectors[batch] = rows
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    def _encode(self, text: str) -> list[int]:
        # The tokenizer's file pads and cuts at 128, which is half of what the model reads.
        ids = self._tokenizer.encode(
            text, padding=None, truncation=None, encode_special_tokens=True
        ).ids
        return ids if len(ids) <= MAX_TOKENS else [*ids[: MAX_TOKENS - 1], ids[-1]]

    def _pooled(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return np.asarray((states * mask[..., None]).sum(axis=1), np.float32)


def folder_of(models_dir: Path, model: str = MODEL) -> Path:
    return models_dir / model.removeprefix("Xenova/").replace("/", "--")


def is_fetched(models_dir: Path, model: str = MODEL) -> bool:
    folder = folder_of(models_dir, model)
    has_weights = any((folder / name).exists() for name in (WEIGHTS, GPU_WEIGHTS))
    return has_weights and (folder / VOCABULARY).exists()


def load_embedder(models_dir: Path, model: str = MODEL, backend: str = "cpu") -> MiniLM:
    """Load the model once in a process, fetching it on first need. This blocks."""
    with _loading:
        return _load(folder_of(models_dir, model), model, backend)


@cache
def _load(folder: Path, model: str, backend: str) -> MiniLM:
    fetch_missing(model, (VOCABULARY, _weights(backend)), folder)
    try:
        return MiniLM(folder, backend)
    except Exception as error:  # neither library's errors share a base class
        raise ModelUnavailable(
            f"the embedding model in {folder} does not load ({error})",
            fix="delete that folder to have it fetched again",
        ) from error


def _weights(backend: str) -> str:
    return GPU_WEIGHTS if is_usable(backend) else WEIGHTS


def _batches(lengths: list[int], tokens: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
