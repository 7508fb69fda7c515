"""The local models that read, reached as effects, so that a replay needs none of them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp
from pathlib import Path
from typing import Any

from ayextractor.engine.context import Context
from ayextractor.library.consolidation.contradictions import CHECK_VERSION
from ayextractor.library.consolidation.entailment import Judge
from ayextractor.library.differences import Wording
from ayextractor.models.local import catalog
from ayextractor.models.local.encoders import AnswerSpan, PairClassifier, SpanReader
from ayextractor.models.local.generator import Generated, Generator
from ayextractor.pipeline.model_effects import Machine, local_effect

SENTENCE_TOKENS = 192

CHECKERS = {"large": "FacebookAI/roberta-large-mnli", "small": catalog.ENTAILMENT}
"""Of a language model's sentences."""
SPAN_READER = "deepset/tinyroberta-squad2"


def models_of(size: str) -> list[str]:
    """The large reader has two further models that check its answers."""
    return [catalog.GENERATORS[size], *[SPAN_READER, catalog.ENTAILMENT] * (size == "large")]


def try_models(size: str, folder: Path, device: str) -> None:
    """Fetch those that are missing, and have each do a little work."""
    for kind, model in zip((Generator, SpanReader, PairClassifier), models_of(size), strict=False):
        kind.load(model, folder, device).warm_up()


@dataclass(frozen=True)
class Models:
    ctx: Context
    size: str = "small"

    @property
    def has_checkers(self) -> bool:
        return SPAN_READER in models_of(self.size)

    async def generate(self, prompt: str, *, count: int = 1) -> list[Generated]:
        model = catalog.GENERATORS[self.size]
        replies = await self._call(
            "read",
            [model, prompt, count],
            lambda *where: Generator.load(model, *where).generate(prompt, count=count),
        )
        return [Generated(*reply) for reply in replies]

    async def point(self, question: str, passages: Sequence[tuple[str, str]]) -> list[AnswerSpan]:
        spans = await self._call(
            "point",
            [SPAN_READER, question, passages],
            lambda *where: SpanReader.load(SPAN_READER, *where).read(question, passages),
        )
        return [AnswerSpan(*span) for span in spans]

    async def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """The log-odds that each short text answers the question."""
        logits = await self._classify(catalog.RERANKER, [(question, text) for text in texts])
        return [score for row in logits for score in row.values()]

    async def entailment(
        self, pairs: Sequence[tuple[str, str]], model: str = catalog.ENTAILMENT
    ) -> list[dict[str, float]]:
        """For each premise and hypothesis, the probability of entailment and of contradiction."""
        logits = await self._classify(model, pairs, max_tokens=2 * SENTENCE_TOKENS)
        totals = [sum(map(exp, row.values())) for row in logits]
        return [
            {label.lower(): exp(logit) / total for label, logit in row.items()}
            for row, total in zip(logits, totals, strict=True)
        ]

    async def disagree(self, one: Wording, other: Wording) -> bool:
        """By the library's judge of contradictions, on the generator that is loaded already."""
        model = catalog.GENERATORS[self.size]
        verdict: bool = await self._call(
            "disagree",
            [CHECK_VERSION, model, one.text, other.text],
            lambda *where: Judge(*where, generator=model).disagree(one, other),
        )
        return verdict

    async def _classify(
        self, model: str, pairs: Sequence[tuple[str, str]], max_tokens: int = SENTENCE_TOKENS
    ) -> list[dict[str, float]]:
        def work(folder: Path, device: str) -> object:
            judge = PairClassifier.load(model, folder, device)
            rows = judge.logits(pairs, max_tokens).tolist()
            return [dict(zip(judge.labels, row, strict=True)) for row in rows]

        return list(await self._call("classify", [model, pairs], work)) if pairs else []

    async def _call(self, kind: str, request: object, work: Callable[[Path, str], object]) -> Any:
        def as_bytes(machine: Machine) -> bytes:
            return json.dumps(work(machine.models_dir, machine.device)).encode()

        return json.loads(await local_effect(self.ctx, kind, request, as_bytes))
