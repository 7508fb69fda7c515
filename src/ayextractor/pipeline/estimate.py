"""What an analysis will ask of language models, worked out without asking them.

The calls that read the document are built as a run builds them, and counted. Those that work on
earlier replies are sized from the length of the document.
"""

from collections.abc import Iterable, Iterator, Sequence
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
from ayextractor.models.llm.request import IMAGE_TOKENS, REASONING_TOKENS, Request, request_tokens
from ayextractor.models.llm.routing import Route, routes
from ayextractor.pipeline.model_steps import model_steps
from ayextractor.pipeline.prompting.lines import ChunkLines, excerpts
from ayextractor.pipeline.prompting.notes import NoteReply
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
from ayextractor.readers.table_claims import table_claims

# The usual sizes of replies, in tokens, as the prompts ask for them.
NOTE, RUNNING_SUMMARY, SUMMARY, DENSE_SUMMARY, DESCRIPTION = 80, 200, 500, 170, 150
ANALYSIS, FINDINGS = 600, 150
EDIT_TOKENS_PER_TOKEN = 0.25
FACT, THEME = 16, 60


class Crop(NamedTuple):
    """How many small jobs a text gives. They grow with the square root of its length."""

    per_root_token: float
    tokens_each: int
    most: float = float("inf")


LOOKUPS = Crop(0.03, 450)
PAIRS = Crop(0.1, 70, entities.MOST_PAIRS)
VERBS = Crop(0.8, 12, relations.MOST_VERBS)
TOPICS = Crop(0.07, 170)
PROFILES = Crop(0.4, 70)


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
    steps = model_steps(settings, routed)
    shares_notes = "edits" in steps and routed["decontextualizer"] == routed["summarizer"]
    forecast = _Forecast(scans, Chunked(document, list(chunks)), settings, shares_notes)
    calls: dict[str, list[Call]] = {}
    for name, step in steps.items():
        calls.setdefault(step.agent, []).extend(forecast.calls_of(name))
    agents = {name: _priced(own, routed[name], settings) for name, own in calls.items() if own}
    model = embedding_model(settings)
    if model.provider not in IN_PROCESS:
        route = Route(model.provider, model.name)
        agents[EMBEDDER] = _priced(forecast.embedding_calls(), route, settings, reasons=False)
    costs = [agent.estimated_cost_usd for agent in agents.values()]
    input_tokens = sum(agent.input_tokens for agent in agents.values())
    output_tokens = sum(agent.output_tokens for agent in agents.values())
    return Estimate(
        document_tokens=sum(
            chunk.token_count_est - chunk.overlap_with_previous for chunk in chunks
        ),
        calls=sum(agent.calls for agent in agents.values()),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        total_tokens=input_tokens + output_tokens,
        estimated_cost_usd=_total(costs),
        reasoning_tokens=sum(agent.reasoning_tokens for agent in agents.values()),
        cost_with_reasoning_usd=_total([each.cost_with_reasoning_usd for each in agents.values()]),
        per_agent=agents,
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
    shares_notes: bool

    def calls_of(self, step: str) -> Iterable[Call]:
        short = min(SUMMARY, 2 * NOTE * len(self._excerpts))
        dense = min(DENSE_SUMMARY, short)
        # A round that finds nothing to add is the last, and few notes soon run out.
        rounds = min(self.settings.density_iterations, 1 + len(self._excerpts))
        facts = min(synthesis.FACTS_SHOWN * FACT, self._size)
        findings = dense + facts + THEME * self._count(TOPICS)
        write = self._call(synthesis.PROMPT, synthesis.Analysis, findings, ANALYSIS)
        densify = self._call(summary.DENSITY, summary.Denser, short + dense, dense)
        calls: dict[str, Iterable[Call]] = {
            "images": self._images(),
            "references": self._references(),
            "edits": self._edits(),
            "summary": self._summary(),
            "dense_summary": [densify] * rounds,
            "claims": self._claims(),
            "entities": self._harvest(entities.PAIRS, PAIRS),
            "relations": self._harvest(relations.VERBS, VERBS),
            "community_summaries": self._harvest(digests.TOPICS, TOPICS),
            "profiles": self._harvest(digests.PROFILES, PROFILES),
            "synthesis": [write],
            "critique": [self._call(critic.PROMPT, critic.Review, findings + 2 * short, FINDINGS)],
            "revision": [write],
        }
        return calls.get(step, ())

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
        return sum(excerpt.chunk.token_count_est for excerpt in self._excerpts)

    @property
    def _so_far(self) -> int:
        return RUNNING_SUMMARY if self.settings.context_loop == "sequential" else 0

    def _images(self) -> Iterator[Call]:
        for question in images.questions(self.scans, self.settings.document_language):
            text = request_tokens(question.request, images.Description)
            yield Call(text + IMAGE_TOKENS, DESCRIPTION)

    def _references(self) -> Iterator[Call]:
        document = self.data.document
        windows = references.windows(document, find_references(document))
        yield from self._batches(references.JOBS, [window.job for window in windows])

    def _edits(self) -> Iterator[Call]:
        for request in decontextualization.requests_for(self.data, words(self._so_far)):
            yield _reading(
                request, decontextualization.Edits, EDIT_TOKENS_PER_TOKEN, self._so_far or NOTE
            )
        if self.settings.decontextualizer_tool_use != "never" and len(self._excerpts) > 1:
            yield from self._harvest(decontextualization.LOOKUPS, LOOKUPS)

    def _summary(self) -> Iterator[Call]:
        for excerpt in () if self.shares_notes else self._excerpts:
            request = summary.note_request(
                self.data.document, "", excerpt.lines, words(self._so_far)
            )
            yield _reading(request, NoteReply, 0, self._so_far or NOTE)
        notes = 0 if self._so_far else NOTE * len(self._excerpts)
        while notes:
            groups = notes // summary.FOLD_TOKENS + 1
            yield from [
                self._call(summary.MERGE, summary.Merged, notes // groups, SUMMARY)
            ] * groups
            notes = SUMMARY * groups if groups > 1 else 0

    def _claims(self) -> Iterator[Call]:
        """In hybrid mode this is an upper bound: only the parse can tell what it is unsure of."""
        document, limit = self.data.document, self.settings.llm_max_tokens_per_agent
        for excerpt in claims.to_read(self._excerpts, table_claims(document), limit):
            request = claims.request_for(document, "", excerpt.lines)
            yield _reading(request, claims.Claims, claims.REPLY_TOKENS_PER_TOKEN)

    def _count(self, crop: Crop) -> int:
        return round(min(crop.per_root_token * sqrt(self._size), crop.most))

    def _harvest(self, jobs: SmallJobs[Any], crop: Crop) -> Iterator[Call]:
        yield from self._batches(jobs, [words(crop.tokens_each)] * self._count(crop))

    def _batches(self, jobs: SmallJobs[Any], texts: Sequence[str]) -> Iterator[Call]:
        for batch in jobs.batches(texts, self.settings.llm_max_tokens_per_agent):
            request = jobs.request(self.data.document.language, batch)
            yield Call(request_tokens(request, jobs.reply), jobs.answer_tokens * len(batch))

    def _call(self, prompt: Prompt, returns: type[BaseModel], data: int, reply: int) -> Call:
        return Call(
            request_tokens(prompt.request(self.data.document.language), returns) + data, reply
        )


def _reading(request: Request, returns: type[BaseModel], ratio: float, fixed: int = 0) -> Call:
    return Call(
        request_tokens(request, returns), round(ratio * estimate_tokens(request.user)) + fixed
    )
