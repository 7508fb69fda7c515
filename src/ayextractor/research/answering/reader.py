"""A small model that points at the words of a passage that answer a question, or at none.

Its weights are mapped from their file and run with NumPy, so it loads at once.
"""

import json
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ayextractor.core.errors import ModelUnavailable
from ayextractor.models.downloads.hub import fetch_missing

Floats = NDArray[np.float32]

MODEL = "deepset/tinyroberta-squad2"
WEIGHTS, VOCABULARY = "model.safetensors", "tokenizer.json"
LAYERS, HEADS, FIRST_POSITION, EPSILON = 6, 12, 2, 1e-5
MAX_TOKENS, MAX_QUESTION_TOKENS, MAX_ANSWER_TOKENS = 448, 96, 40

_loading = threading.Lock()


class Pointer(NamedTuple):
    """Characters of the passage."""

    start: int
    end: int
    margin: float
    """The log of how much likelier this is than that the passage has no answer."""
    share: float
    """Of all the places that could answer, the probability of those that overlap it."""


class Reader:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(folder / VOCABULARY).compile()
        self._weights = _mapped(folder / WEIGHTS)

    def read(self, question: str, passage: str, skip: int = 0) -> Pointer:
        """The answer does not start in the first `skip` characters."""
        opening, *asked, closing = self._encode(question)
        lead = [opening, *asked[:MAX_QUESTION_TOKENS], closing, closing]
        ids = self._encode(passage)[1:-1][: MAX_TOKENS - len(lead)]
        if not ids:
            return Pointer(0, 0, -np.inf, 0)
        logits = self._logits([*lead, *ids, closing])
        starts, ends = logits[len(lead) : -1].T
        fits = np.triu(np.tril(np.ones((len(ids), len(ids)), bool), MAX_ANSWER_TOKENS))
        fits[: min(len(self._encode(passage[:skip])) - 2, len(ids) - 1)] = False
        scores = np.where(fits, starts[:, None] + ends[None, :], -np.inf)
        first, last = divmod(int(scores.argmax()), len(ids))
        odds = np.exp(scores - scores.max())
        return Pointer(
            self._offset(passage, ids[:first]),
            self._offset(passage, ids[: last + 1]),
            round(float(scores.max() - logits[0].sum()), 2),
            round(float(odds[: last + 1, first:].sum() / odds.sum()), 2),
        )

    def _encode(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(
            text, padding=None, truncation=None, encode_special_tokens=True
        )
        return list(ids.ids)

    def _offset(self, text: str, ids: list[int]) -> int:
        """Where these first tokens end. Each character of a token stands for a byte."""
        size = sum(len(self._tokenizer.id_to_token(id) or "") for id in ids)
        return len(text.encode()[:size].decode(errors="ignore"))

    def _logits(self, ids: list[int]) -> Floats:
        """For each token, how well it would start and end the answer."""
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = words[ids] + places[FIRST_POSITION:][: len(ids)] + kinds[0]
        states = self._normed(states, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self._linear(
                self._attention(states, layer), f"{layer}.attention.output.dense"
            )
            states = self._normed(states + attended, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(inner, f"{layer}.output.dense")
            states = self._normed(states, f"{layer}.output")
        return self._linear(states, "qa_outputs")

    def _attention(self, states: Floats, layer: str) -> Floats:
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{part}")
            .reshape(len(states), HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = (query * query.shape[-1] ** -0.5) @ key.swapaxes(1, 2)
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Floats = weights @ value / weights.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _linear(self, states: Floats, name: str) -> Floats:
        result = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normed(self, states: Floats, name: str) -> Floats:
        centred: Floats = states - states.mean(axis=-1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + EPSILON)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return centred * scale + shift


def _gelu(values: Floats) -> Floats:
    """By the usual approximation, and in place, which halves its time."""
    curve = values * values
    curve *= 0.0356774
    curve += 0.7978846
    curve *= values
    np.tanh(curve, out=curve)
    curve += 1
    curve *= 0.5
    curve *= values
    return curve


def _mapped(path: Path) -> dict[str, Floats]:
    """A safetensors file is the length of a JSON table, the table, and the arrays."""
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name.removeprefix("roberta."): content[start:][slice(*entry["data_offsets"])]
        .view("<f4")
        .reshape(entry["shape"])
        for name, entry in json.loads(content[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def folder_of(models_dir: Path) -> Path:
    return models_dir / MODEL.replace("/", "--")


def is_fetched(models_dir: Path) -> bool:
    return all((folder_of(models_dir) / name).exists() for name in (VOCABULARY, WEIGHTS))


def load_reader(models_dir: Path) -> Reader:
    """Load the model once in a process, fetching it on first need. This blocks."""
    with _loading:
        return _load(folder_of(models_dir))


@cache
def _load(folder: Path) -> Reader:
    fetch_missing(MODEL, (VOCABULARY, WEIGHTS), folder)
    try:
        return Reader(folder)
    except Exception as error:  # the tokenizer's errors have no base class of their own
        raise ModelUnavailable(
            f"the reading model in {folder} does not load ({error})",
            fix="delete that folder to have it fetched again",
        ) from error
