"""The search stage: every source is asked every query, and the answers become one list."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic import Field, field_validator

from ayextractor.config.search import MergeStrategy, SearchSettings, Weight
from ayextractor.config.settings import setting
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.research.goal import Goal
from ayextractor.research.sources.access import checked_sources
from ayextractor.research.sources.document_effects import library_sample
from ayextractor.research.sources.downloading import hit_for
from ayextractor.research.sources.external_search import rank_service
from ayextractor.research.sources.files import read_files
from ayextractor.research.sources.locations import SourceLocation, parse_location
from ayextractor.research.sources.passages import PassageQuery, rank_library, rank_texts
from ayextractor.research.stage_outputs import DocumentCard, Found, Ingested
from ayextractor.research.state import Queries
from ayextractor.retrieval.external import BUILT_IN, backend_classes
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.models import BackendResults, SearchResponse

ADDITIONS = "read"
"""The name of the run's own files and downloads among the places that are searched."""


def _offer_backends(schema: dict[str, Any]) -> None:
    choices = {"type": "string", "enum": [*BUILT_IN, *backend_classes()]}
    schema.update(items=choices, uniqueItems=True)


class SearchConfig(Frozen):
    sources: list[str] = Field(
        default=[],
        description="A folder, an address, library, arxiv, github or web. Empty: as asked.",
    )
    search_backends: list[str] = setting(
        "search_backends",
        title="Back ends",
        description="Who ranks the passages.",
        json_schema_extra=_offer_backends,
    )
    search_merge_strategy: MergeStrategy = setting("search_merge_strategy", title="Merge")
    search_weights: dict[str, Weight] = setting(
        "search_weights", title="Weights", description="For the weighted merge. Others weigh 1."
    )
    search_max_hops: int = setting("search_max_hops", title="Hops")
    documents_per_query: int = Field(
        default=3,
        ge=1,
        le=50,
        title="Results",
        description="How many of a service's results go on to be fetched, for each query.",
    )

    @field_validator("sources")
    @classmethod
    def _no_passwords(cls, names: list[str]) -> list[str]:
        if any("@" in name.partition("://")[2].partition("/")[0] for name in names):
            raise ValueError("an address may not hold a password, which the run would record")
        return names


@dataclass(frozen=True)
class SearchInput:
    goal: Goal
    query: Queries
    previous_search: Found | None
    previous_ingest: Ingested | None


@register("search.multi", version="3.0.0", label="Searching all sources")
async def search(data: SearchInput, config: SearchConfig, ctx: Context) -> Found:
    sources = await checked_sources(ctx, config.sources) if config.sources else data.goal.sources
    places = list(map(parse_location, sources))
    if any(place.kind == "library" for place in places) and not await library_sample(ctx):
        ctx.warn("the library is empty; add documents with `analyze`, or name a --source")
    seen = data.previous_search.sources if data.previous_search else []
    cards = {
        p.target: await _files(ctx, p.target, p.target not in seen)
        for p in places
        if p.kind == "path"
    }
    if len(cards) == len(places) and not any(c.document_id for own in cards.values() for c in own):
        reasons = (f"{card.title}: {card.error}" for own in cards.values() for card in own)
        raise UnreadableDocument(f"no source could be read ({'; '.join(islice(reasons, 5))})")
    fetched = data.previous_ingest.fetched if data.previous_ingest else {}
    ids = [card.document_id for listed in cards.values() for card in listed if card.document_id]
    additions = list(dict.fromkeys([*ids, *(id for found in fetched.values() for id in found)]))
    settings = config.model_dump(include=set(SearchSettings.model_fields))

    async def ask(query: str) -> SearchResponse:
        scope = data.query.within.get(query)
        request = PassageQuery(
            query=scope.words if scope else query,
            depth=data.query.depth,
            breadth=data.query.breadth,
            within=scope.documents if scope else data.goal.documents,
            settings=settings,
        )
        own = [id for id in additions if not scope or id in scope.documents]
        rankings = await _rankings(ctx, request, places, own, config.documents_per_query)
        return _merged(query, rankings, config)

    queries = list(dict.fromkeys(data.query.queries))
    answers = await ctx.map(ask, queries, limit=1)
    _report(ctx, answers)
    named = (hit_for(p) for p in places if p.kind in ("url", "paper", "repository"))
    return Found(
        merge_strategy=config.search_merge_strategy,
        queries=list(map(_without_times, answers)),
        sources=sources,
        named=[hit for hit in named if hit.id not in fetched],
        cards=[card for path, listed in cards.items() if path not in seen for card in listed],
        additions=additions,
        documents_per_query=config.documents_per_query,
    )


async def _files(ctx: Context, path: str, is_new: bool) -> list[DocumentCard]:
    try:
        cards = await read_files(ctx, path)
    except EffectFailed as error:
        cards = [DocumentCard(key=path, title=path, kind="file", status="failed", error=str(error))]
    for card in cards:
        if is_new and card.status == "skipped":
            ctx.warn(f"{card.key} was skipped: {card.error}")
        elif is_new and card.error:
            ctx.missing(f"{card.key} was not read: {card.error}", lasting=True)
    return cards


async def _rankings(
    ctx: Context,
    request: PassageQuery,
    places: list[SourceLocation],
    additions: list[str],
    wanted: int,
) -> dict[str, SearchResponse]:
    async def guarded(name: str, asked: Awaitable[SearchResponse]) -> SearchResponse:
        try:
            return await asked
        except EffectFailed as error:
            failed = BackendResults(backend=name, hits=[], latency_ms=0, error=str(error))
            return SearchResponse(query=request.query, hits=[], backends=[failed])

    asked: dict[str, Awaitable[SearchResponse]] = {}
    if additions:
        asked[ADDITIONS] = rank_texts(ctx, request, additions)
    for place in places:
        if place.kind == "library":
            asked[place.target] = rank_library(ctx, request, additions)
        elif place.kind == "service":
            asked[place.target] = rank_service(ctx, place.target, request.query, wanted)
    # Each is left to finish, so that what it has taken from outside is recorded.
    outcomes = await asyncio.gather(*map(guarded, asked, asked.values()), return_exceptions=True)
    rankings = {}
    for name, outcome in zip(asked, outcomes, strict=True):
        if isinstance(outcome, BaseException):
            raise outcome
        rankings[name] = outcome
    return rankings


def _merged(query: str, places: dict[str, SearchResponse], config: SearchConfig) -> SearchResponse:
    """Where several places have back ends, each back end is named after its place too."""
    if len(places) == 1:
        return next(iter(places.values())).model_copy(update={"query": query})

    def named(place: str, backend: str) -> str:
        return backend if backend == place else f"{place}:{backend}"

    inner: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for place, found in places.items():
        for step in found.merge_log:
            inner[step.id] |= {named(place, backend): rank for backend, rank in step.ranks.items()}
    hits = {hit.id: hit for found in reversed(places.values()) for hit in found.hits}
    lists = {place: [hit.id for hit in found.hits] for place, found in places.items()}
    log = fuse(lists, config.search_merge_strategy, config.search_weights)
    return SearchResponse(
        query=query,
        hits=[hits[step.id] for step in log],
        backends=[
            each.model_copy(update={"backend": named(place, each.backend)})
            for place, found in places.items()
            for each in found.backends
        ],
        merge_log=[step.model_copy(update={"ranks": step.ranks | inner[step.id]}) for step in log],
        warnings=[warning for found in places.values() for warning in found.warnings],
    )


def _without_times(found: SearchResponse) -> SearchResponse:
    """Times would change the output's hash, so they go in a `searched` event instead."""
    backends = [each.model_copy(update={"latency_ms": 0.0, "raw": None}) for each in found.backends]
    return found.model_copy(update={"backends": backends})


def _report(ctx: Context, answers: list[SearchResponse]) -> None:
    times = {a.query: {b.backend: round(b.latency_ms, 1) for b in a.backends} for a in answers}
    ctx.record("searched", latency_ms=times)
    failed = {b.backend: b.error for each in answers for b in each.backends if b.error}
    for backend, error in failed.items():
        ctx.missing(f"{backend} was not searched: {error}")
    for warning in dict.fromkeys(w for each in answers for w in each.warnings):
        if not any(error in warning for error in failed.values()):
            ctx.warn(warning)
