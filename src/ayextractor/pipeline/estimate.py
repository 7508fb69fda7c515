"""What an analysis will ask of language models, worked out without asking them.

The calls that read the document are built as a run builds them, and counted. Those that work on
earlier replies are sized from the length of the document.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.models import Chunk, ExtractionResult, TokenBudget
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.models.embeddings.meter import EMBEDDER
from ayextractor.models.embeddings.providers import IN_PROCESS, embedding_model
from ayextractor.models.embeddings.requests import BATCH_SIZE
from ayextractor.models.llm.prices import COST_DIGITS, Prices
from ayextractor.models.llm.request import IMAGE_TOKENS, REASONING_TOKENS, request_tokens
from ayextractor.models.llm.routing import Route, routes
from ayextractor.pipeline.plan import AGENTS, model_steps
from ayextractor.pipeline.prompting.chunk_reader import ChunkReader
from ayextractor.pipeline.prompting.lines import ChunkLines, excerpts
from ayextractor.pipeline.prompting.small_jobs import SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks import (
    claims,
    critic,
    decontextualization,
    digests,
    entities,
    images,
    references,
    relations,
    summary,
    synthesis,
)
from ayextractor.pipeline.tasks.text import Chunked
from ayextractor.readers.chunking.passages import cut_passages
from ayextractor.readers.chunking.strategies import SEMANTIC
from ayextractor.readers.reading import RawDocument
from ayextractor.readers.references import find_references

# The usual sizes of replies and of their parts, in tokens.
SUMMARY, KEY_POINTS, DESCRIPTION, ANALYSIS, FINDINGS = 270, 200, 150, 320, 150
TOKENS_PER_WORD = 1.35
NAMES, EDITS, CLAIMS = 0.08, 0.07, 0.6
"""For each token of a chunk."""
FACT, THEME, DENSITY_ROUNDS = 45, 65, 2


class Workload(NamedTuple):
    """How many small jobs a text gives. They grow with the square root of its length."""

    per_root_token: float
    tokens_each: int
    most: float = float("inf")


LOOKUPS = Workload(0.01, 330)
PAIRS = Workload(0.2, 70, entities.MOST_PAIRS)
VERBS = Workload(0.2, 12, relations.MOST_VERBS)
TOPICS = Workload(0.2, 230)
PROFILES = Workload(0.2, 220)


class ExpectedUsage(Frozen):
    """With no retry, no cached reply and no discount. A cost of None is unknown."""

    calls: int
    input_tokens: int
    output_tokens: int
    estimated_cost_usd: float | None
    reasoning_tokens: int = 0
    """What a model that reasons would write besides, at LLM_EFFORT."""
    cost_with_reasoning_usd: float | None = None


class AgentEstimate(ExpectedUsage):
    route: str


class Estimate(ExpectedUsage):
    document_tokens: int
    total_tokens: int
    per_agent: dict[str, AgentEstimate]

    @property
    def token_budget(self) -> TokenBudget:
        shares = {name: a.input_tokens + a.output_tokens for name, a in self.per_agent.items()}
        return TokenBudget(total_estimated=self.total_tokens, per_agent=shares)


class Call(NamedTuple):
    input_tokens: int
    output_tokens: int


def estimate_from(
    scans: RawDocument, document: ExtractionResult, chunks: Sequence[Chunk], settings: Settings
) -> Estimate:
    routed = routes(settings)
    configs: dict[str, Any] = {name: step.config for name, step in model_steps(settings).items()}
    forecast = _Forecast(scans, Chunked(document, list(chunks)), settings, configs)
    calls: dict[str, list[Call]] = {}
    for name in configs:
        agent = claims.AGENT if name == "edits" and configs[name].claims_route else AGENTS[name]
        calls.setdefault(agent, []).extend(forecast.calls_of(name))
    if "edits" in configs:
        calls.setdefault("decontextualizer", []).extend(forecast.lookups())
    agents = {name: _priced(own, routed[name], settings) for name, own in calls.items() if own}
    model = embedding_model(settings)
    if model.provider not in IN_PROCESS:
        route = Route(model.provider, model.name)
        agents[EMBEDDER] = _priced(forecast.embedding_calls(), route, settings, reasons=False)
    sums: dict[str, Any] = {
        name: _total([getattr(agent, name) for agent in agents.values()])
        for name in ExpectedUsage.model_fields
    }
    return Estimate(
        document_tokens=sum(each.token_count_est - each.overlap_with_previous for each in chunks),
        total_tokens=sums["input_tokens"] + sums["output_tokens"],
        per_agent=agents,
        **sums,
    )


def _priced(
    calls: Sequence[Call], route: Route, settings: Settings, *, reasons: bool = True
) -> AgentEstimate:
    reasoning = REASONING_TOKENS[settings.llm_effort] if reasons else 0
    prices = Prices.load(settings)
    return AgentEstimate(
        route=str(route),
        calls=len(calls),
        input_tokens=sum(call.input_tokens for call in calls),
        output_tokens=sum(call.output_tokens for call in calls),
        estimated_cost_usd=_total([prices.cost(route, *call) for call in calls]),
        reasoning_tokens=reasoning * len(calls),
        cost_with_reasoning_usd=_total(
            [prices.cost(route, read, written + reasoning) for read, written in calls]
        ),
    )


def _total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else round(sum(cost or 0.0 for cost in costs), COST_DIGITS)


def words(tokens: int) -> str:
    """Placeholder text of this size, for a reply that no model has written yet."""
    return "word " * tokens


@dataclass(frozen=True)
class _Forecast:
    scans: RawDocument
    data: Chunked
    settings: Settings
    configs: Mapping[str, Any]
    """Of the steps that a model does."""

    def calls_of(self, step: str) -> Iterable[Call]:
        facts = min(synthesis.FACTS_SHOWN * FACT, self._size // 2)
        findings = SUMMARY + facts + THEME * self._count(TOPICS) // 4
        write = self._call(synthesis.PROMPT, synthesis.Analysis, findings, ANALYSIS)
        offered = summary.ENTITIES_A_ROUND * summary.SOURCE_TOKENS
        densify = self._call(summary.DENSITY, summary.Denser, SUMMARY + offered, SUMMARY)
        is_redundant = len(self._excerpts) == 1 and self._route(step) == self._route("summary")
        rounds = min(self.settings.density_iterations, DENSITY_ROUNDS, len(self._excerpts) - 1 or 1)
        room = min(digests.room_for(self.data.document), self._size)
        topics = TOPICS._replace(most=room / TOPICS.tokens_each + 2)
        profiles = PROFILES._replace(most=room / PROFILES.tokens_each * 1.2)
        calls: dict[str, Iterable[Call]] = {
            "images": self._images(),
            "references": self._references(),
            "edits": self._reading("edits"),
            "summary": self._summary(),
            "dense_summary": [] if is_redundant else [densify] * rounds,
            "claims": self._reading("claims"),
            "entities": self._jobs(entities.PAIRS, PAIRS),
            "relations": self._jobs(relations.VERBS, VERBS),
            "community_summaries": self._jobs(digests.TOPICS, topics),
            "profiles": self._jobs(digests.PROFILES, profiles),
            "synthesis": [] if is_redundant else [write],
            "critique": [
                self._call(critic.PROMPT, critic.CriticReply, findings + SUMMARY, FINDINGS)
            ],
            "revision": [write],
        }
        return calls.get(step, ())

    def lookups(self) -> Iterable[Call]:
        is_used = self.settings.decontextualizer_tool_use != "never" and len(self._excerpts) > 1
        return self._jobs(decontextualization.LOOKUPS, LOOKUPS) if is_used else ()

    def embedding_calls(self) -> list[Call]:
        """Calls for the passages, doubled if chunking is semantic. Names add little."""
        passages = cut_passages(self.data.document, self.data.chunks)
        sizes = [estimate_tokens(passage.text) for passage in passages]
        calls = [
            Call(sum(sizes[at : at + BATCH_SIZE]), 0) for at in range(0, len(sizes), BATCH_SIZE)
        ]
        return calls * (2 if self.settings.chunking_strategy == SEMANTIC else 1)

    @cached_property
    def _excerpts(self) -> list[ChunkLines]:
        return excerpts(self.data.document, self.data.chunks)

    @cached_property
    def _size(self) -> int:
        """A sentence that comes again adds no fact."""
        return sum(map(estimate_tokens, {x.original for e in self._excerpts for x in e.lines}))

    def _route(self, step: str) -> str:
        return getattr(self.configs.get(step), "route", "")

    def _images(self) -> Iterator[Call]:
        for question in images.questions(self.scans, self.settings.document_language):
            text = request_tokens(question.request, images.Description)
            yield Call(text + IMAGE_TOKENS, DESCRIPTION)

    def _references(self) -> Iterator[Call]:
        document = self.data.document
        windows = references.windows(document, find_references(document))
        yield from self._batches(references.JOBS, [*dict.fromkeys(w.job for w in windows)])

    def _reading(self, step: str) -> Iterator[Call]:
        """In hybrid mode this is an upper bound: only the parse can tell what it is unsure of."""
        if step == "edits" or not getattr(self.configs.get("edits"), "claims_route", ""):
            yield from _read(*self.configs[step].reading(self.data))

    def _summary(self) -> Iterator[Call]:
        chunks = self._excerpts
        reader = self.configs["summary"].note_taker(self.data.document, "summarizer", len(chunks))
        if self._route("summary") != self._route("edits"):
            yield from _read(reader, chunks)
        notes = 0 if reader.sequential else round(TOKENS_PER_WORD * reader.note_words * len(chunks))
        while notes > SUMMARY:
            groups = notes // summary.FOLD_TOKENS + 1
            merge = self._call(
                summary.MERGE, summary.MergedNotes, notes // groups, SUMMARY + KEY_POINTS
            )
            yield from [merge] * groups
            notes = SUMMARY * groups

    def _count(self, work: Workload) -> int:
        return round(min(work.per_root_token * sqrt(self._size), work.most))

    def _jobs(self, jobs: SmallJobs[Any], work: Workload) -> Iterator[Call]:
        yield from self._batches(jobs, [words(work.tokens_each)] * self._count(work))

    def _batches(self, jobs: SmallJobs[Any], texts: Sequence[str]) -> Iterator[Call]:
        for batch in jobs.batches(texts, self.settings.llm_max_tokens_per_agent):
            request = jobs.request(self.data.document.language, batch)
            yield Call(request_tokens(request, jobs.reply), jobs.answer_tokens * len(batch))

    def _call(self, prompt: Prompt, returns: type[BaseModel], data: int, reply: int) -> Call:
        return Call(
            request_tokens(prompt.request(self.data.document.language), returns) + data, reply
        )


def _read(reader: ChunkReader, chunks: Sequence[ChunkLines]) -> Iterator[Call]:
    note = round(TOKENS_PER_WORD * reader.note_words)
    ratio = NAMES + EDITS * reader.edits + CLAIMS * reader.claims
    for excerpt in chunks:
        request = reader.request("", excerpt.lines, words(note * reader.sequential))
        cited = sum(estimate_tokens(x.original) for x in filter(reader.numbers, excerpt.lines))
        yield Call(request_tokens(request, reader.reply), round(ratio * cited) + note)
