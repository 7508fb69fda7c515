"""Models built on BERT or RoBERTa: embedders, classifiers of pairs and span readers."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ayextractor.models.local.catalog import CONVERTED
from ayextractor.models.local.runtime import LocalModel

Floats = NDArray[np.float32]

MAX_TOKENS = 512
MAX_QUESTION_TOKENS, MAX_ANSWER_TOKENS = 96, 40


class _Encoder(LocalModel):
    def __init__(self, folder: Path, device: str) -> None:
        super().__init__(folder, device)
        self._encoder = self._engine("Encoder", is_large=False)
        self._forward = self._batched(self._forward_now)
        with np.load(folder / CONVERTED / "head.npz") as arrays:
            self._head = list(arrays.values())
        self.labels = list(self.config.get("id2label", {}).values())

    def warm_up(self) -> None:
        list(self._states([self._encode("It works.").ids]))

    def _states(
        self, ids: Sequence[list[int]], types: Sequence[list[int]] = ()
    ) -> Iterator[tuple[int, Floats]]:
        """Each input's place, with the last layer's state for each of its tokens."""
        has_types = types and self.config["type_vocab_size"] > 1
        batches = list(self._batches([len(each) for each in ids]))

        def forward(batch: list[int]) -> list[Floats]:
            return self._forward(
                [(ids[at], types[at] if has_types else [0] * len(ids[at])) for at in batch]
            )

        # One batch more than it runs waits inside the model, which so never waits for the GIL.
        with ThreadPoolExecutor(self.cores + 1 if self.device == "cpu" else 1) as threads:
            done = (threads.map if len(batches) > 1 else map)(forward, batches)
            for batch, states in zip(batches, done, strict=True):
                yield from zip(batch, states, strict=True)

    def _forward_now(self, rows: list[tuple[list[int], list[int]]]) -> list[Floats]:
        ids, kinds = map(list, zip(*rows, strict=True))
        states = self._encoder.forward_batch(ids, token_type_ids=kinds).last_hidden_state
        return [own[: len(row[0])] for own, row in zip(self._on_host(states), rows, strict=True)]

    def _logits(self, states: Floats) -> Floats:
        for place in range(0, len(self._head), 2):
            weight, bias = self._head[place : place + 2]
            states = (np.tanh(states) if place else states) @ weight.T + bias
        return states

    def _cut(self, text: str | tuple[str, str], tokens: int) -> Any:
        from tokenizers import Truncation

        return self._encode(text, truncation=Truncation(max_length=tokens))


class TextEmbedder(_Encoder):
    """Pooled as the model's own files say. Any prefix that it wants is the caller's to add."""

    batch_tokens = 256
    """Small enough that the weights and a batch's states fit the processor's cache."""
    cores = max(LocalModel.cores // 2, 1)
    """The parser works beside it."""

    def __init__(self, folder: Path, device: str) -> None:
        super().__init__(folder, device)
        self.dimensions = int(self.config["hidden_size"])
        self.max_tokens = min(self._json("sentence_bert_config.json")["max_seq_length"], MAX_TOKENS)
        self._takes_first = self._json("1_Pooling/config.json").get("pooling_mode_cls_token")

    def embed(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each text."""
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for at, states in self._states([self._cut(text, self.max_tokens).ids for text in texts]):
            vectors[at] = states[0] if self._takes_first else states.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return vectors


class PairClassifier(_Encoder):
    """A reranker of (query, passage), or a judge of (premise, hypothesis)."""

    def logits(self, pairs: Sequence[tuple[str, str]], max_tokens: int = MAX_TOKENS) -> Floats:
        """A row for each pair, and a column for each of `labels`."""
        encoded = [self._cut(pair, max_tokens) for pair in pairs]
        found = np.zeros((len(pairs), len(self.labels)), np.float32)
        for at, states in self._states([e.ids for e in encoded], [e.type_ids for e in encoded]):
            found[at] = self._logits(states[0])
        return found


class AnswerSpan(NamedTuple):
    """Characters of a passage."""

    start: int
    end: int
    margin: float
    """The log of how much likelier this is than that the passage has no answer."""


class SpanReader(_Encoder):
    """A RoBERTa model that points at the words that answer a question."""

    def read(self, question: str, passages: Sequence[tuple[str, str]]) -> list[AnswerSpan]:
        """The best span of each (context, text). The context is read, but never pointed at."""
        opening, closing = self._encode("").ids
        asked = [opening, *self._ids(question)[:MAX_QUESTION_TOKENS], closing, closing]
        leads = [[*asked, *self._ids(context)[:MAX_QUESTION_TOKENS]] for context, _ in passages]
        # Without its space, a first word has other tokens than anywhere else.
        texts = [f" {text}" for _, text in passages]
        own = [self._ids(t)[: MAX_TOKENS - 1 - len(a)] for t, a in zip(texts, leads, strict=True)]
        spans = {}
        for at, states in self._states(
            [[*a, *b, closing] for a, b in zip(leads, own, strict=True)]
        ):
            logits = self._logits(states)
            starts, ends = logits[len(leads[at]) : -1].T
            fits = np.triu(np.tri(len(starts), k=MAX_ANSWER_TOKENS, dtype=bool))
            scores = np.where(fits, starts[:, None] + ends[None, :], -np.inf)
            first, last = divmod(int(scores.argmax()), len(starts))
            start, end = (self._offset(texts[at], own[at][:cut]) - 1 for cut in (first, last + 1))
            start += texts[at][start + 1 : end + 1].startswith(" ") or start < 0
            spans[at] = AnswerSpan(start, max(start, end), float(scores.max() - logits[0].sum()))
        return [spans[at] for at in range(len(passages))]

    def _offset(self, text: str, ids: list[int]) -> int:
        """Where these first tokens end. Each character of a token stands for a byte."""
        size = sum(len(self._tokenizer.id_to_token(id) or "") for id in ids)
        return len(text.encode(errors="replace")[:size].decode(errors="ignore"))
