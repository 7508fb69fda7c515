"""The ingest stage: documents are fetched and read, and the passages closest to the goal go on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import Field

from ayextractor.config.sources import Trust
from ayextractor.core.iteration import interleaved
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.passages import SearchHit
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.research.answer import Move
from ayextractor.research.goal import LIBRARY_SOURCE, Goal
from ayextractor.research.sources import extra_passages
from ayextractor.research.sources.document_effects import (
    keep_download,
    library_sample,
    log_card,
    text_of,
)
from ayextractor.research.sources.downloading import Download, FetchJob, download
from ayextractor.research.sources.graph import contradictions_in, facts_about
from ayextractor.research.sources.locations import parse_location
from ayextractor.research.sources.passages import PassageQuery, rank_texts
from ayextractor.research.sources.texts import SourceOrigin, SourceText
from ayextractor.research.sources.trust import groups_with, trust_in
from ayextractor.research.stage_outputs import (
    DocumentCard,
    Found,
    Ingested,
    SourceDocument,
)
from ayextractor.research.state import Queries

DOWNLOADS_AT_ONCE = 4
PASSAGES_AN_OVERVIEW = 24
BEFORE_FACTS, FIRST_FACTS = 5, 3
"""Until a model asks for them, a few of the graph's facts follow the best passages."""


class IngestConfig(Frozen):
    max_passages: int = Field(
        default=160, ge=1, le=2000, title="Passages", description="The most that go on in one loop."
    )
    source_max_downloads: int = Field(
        default=40, ge=0, title="Downloads", description="The most search results fetched in a run."
    )
    source_trust: dict[str, Trust] = Field(
        default={},
        title="Trust",
        description="From 0 (never read) to 1, by kind of source, host or file pattern.",
    )


@dataclass(frozen=True)
class IngestInput:
    goal: Goal
    query: Queries
    search: Found
    previous_ingest: Ingested | None


@register("ingest.local", version="3.0.0", label="Fetch and read")
async def ingest(data: IngestInput, config: IngestConfig, ctx: Context) -> Ingested:
    before = data.previous_ingest or Ingested()
    downloads = await _download_all(ctx, _to_fetch(data, config, before.fetched))
    new = list(dict.fromkeys(id for done in downloads for id in done.document_ids))
    hits = {found.query: [h for h in found.hits if h.document_id] for found in data.search.queries}
    for query in hits if new else ():
        request = PassageQuery(query=query, depth=data.query.depth, breadth=data.query.breadth)
        hits[query] = _merged([(await rank_texts(ctx, request, new)).hits, hits[query]])

    sampled = await _sampled_documents(ctx, data, new)
    found = (hit.document_id for ranked in hits.values() for hit in ranked)
    texts = await _trusted_texts(ctx, [*found, *sampled], config.source_trust)
    rankings = {query: _passages(ranked, texts) for query, ranked in hits.items()}
    summaries = _summaries(data, texts)
    rankings = {data.goal.question: summaries} if summaries else rankings
    passages = _merged(list(rankings.values()))
    if data.query.move:
        passages = await _with_move(ctx, data, data.query.move, passages, config.source_trust)
        texts |= {each.document_id: await text_of(ctx, each.document_id) for each in passages}
    if data.query.intent.type == "comparison":
        openings = [
            text.hit(key) for text in texts.values() for key in extra_passages.opening(text)
        ]
        passages = _merged([[*passages, *openings]])
    passages = passages[: config.max_passages]
    ids = {passage.id for passage in passages}

    kept = Counter(passage.document_id for passage in passages)
    groups = await groups_with(ctx, before.groups, list(kept))
    for id in kept:
        if texts[id].origin.url and texts[id].library_run is None:
            with suppress(EffectFailed):
                await keep_download(ctx, id)
    return Ingested(
        documents=[_source_document(texts[id], groups[id], config.source_trust) for id in kept],
        excerpts=passages,
        rankings={query: [p.id for p in own if p.id in ids] for query, own in rankings.items()},
        summarises=bool(summaries),
        cards=_cards(downloads, data.search.cards, texts, kept),
        fetched=before.fetched | {done.card.key: done.document_ids for done in downloads},
        groups=groups,
    )


def _to_fetch(
    data: IngestInput, config: IngestConfig, tried: Mapping[str, object]
) -> list[FetchJob]:
    """All that the user named, and then the best new results of each query in turn."""
    named = {hit.id: hit for hit in data.search.named}

    def is_wanted(hit: SearchHit) -> bool:
        origin = SourceOrigin(kind=hit.backend, filename=hit.title, url=hit.id)
        is_new = not hit.document_id and hit.id not in tried and hit.id not in named
        return is_new and trust_in(origin, config.source_trust) > 0

    def best(hits: Iterable[SearchHit]) -> list[SearchHit]:
        taken: Counter[str] = Counter()
        most = data.search.documents_per_query
        return [h for h in hits if taken.update([h.backend]) or taken[h.backend] <= most]

    found = _merged([best(filter(is_wanted, query.hits)) for query in data.search.queries])
    places = list(map(parse_location, data.search.sources))
    named_before = sum(p.kind in ("url", "paper", "repository") for p in places) - len(named)
    room = max(config.source_max_downloads - len(tried) + named_before, 0)
    urls = [place.target for place in places if place.kind == "url"]
    return [
        FetchJob(hit, hit.id in named, data.goal.question, urls)
        for hit in (*named.values(), *found[:room])
    ]


async def _download_all(ctx: Context, jobs: Sequence[FetchJob]) -> list[Download]:
    for job in jobs:
        log_card(ctx, job.card, status="queued")
    downloads = await ctx.map(lambda e: download(ctx, e), jobs, limit=DOWNLOADS_AT_ONCE)
    is_all_lost = not any(done.document_ids for done in downloads)
    for job, done in zip(jobs, downloads, strict=True):
        if done.card.error:
            report = ctx.missing if job.is_named or is_all_lost else ctx.warn
            report(f"{done.card.url} was not read: {done.card.error}")
        for problem in done.problems:
            ctx.warn(f"{done.card.url}: {problem}")
    return downloads


async def _with_move(
    ctx: Context, data: IngestInput, move: Move, found: list[SearchHit], trust: Mapping[str, float]
) -> list[SearchHit]:
    """Add the passages that a model asked for, and the other side of each contradiction."""
    if LIBRARY_SOURCE not in data.search.sources:
        return _merged([await _read_around(ctx, move), found])
    within = data.goal.documents

    async def excerpts(spans: Sequence[tuple[str, int, int]]) -> list[SearchHit]:
        texts = await _trusted_texts(
            ctx, (id for id, *_ in spans if not within or id in within), trust
        )
        return [texts[id].excerpt(*span) for id, *span in spans if id in texts]

    asked = []
    for name in move.about if move.action == "entity" else ():
        asked.append(await excerpts(await facts_about(ctx, name, data.goal.question, within)))
    more = _merged([*asked, await _read_around(ctx, move)])
    if data.previous_ingest:
        passages = _merged([more, found])
    else:
        passages = [*found[:BEFORE_FACTS], *more[:FIRST_FACTS], *found[BEFORE_FACTS:]]
    own = [(p.document_id, p.start, p.end) for p in passages]
    sides = (side for each in await contradictions_in(ctx, own) for side in each.sides)
    return _merged([passages + await excerpts([(s.document_id, s.start, s.end) for s in sides])])


async def _read_around(ctx: Context, move: Move) -> list[SearchHit]:
    texts = [(await text_of(ctx, id), offset) for id, offset in move.places]
    return _merged([list(map(t.hit, extra_passages.around(t, at))) for t, at in texts])


async def _sampled_documents(ctx: Context, data: IngestInput, new: list[str]) -> list[str]:
    """For an overview of no topic or document in particular."""
    most = data.query.sample
    if not most or extra_passages.topic_of(data.goal.question):
        return []
    held = await library_sample(ctx) if LIBRARY_SOURCE in data.search.sources else {}
    own = extra_passages.evenly_spaced(list(dict.fromkeys([*data.search.additions, *new])), most)
    others = [id for id in ((held and data.goal.documents) or held) if id not in own]
    return own + extra_passages.evenly_spaced(others, most - len(own))


async def _trusted_texts(
    ctx: Context, document_ids: Iterable[str], rules: Mapping[str, float]
) -> dict[str, SourceText]:
    texts = {}
    for id in dict.fromkeys(document_ids):
        try:
            texts[id] = await text_of(ctx, id)
        except EffectFailed as error:
            ctx.missing(f"document {id} was not read: {error}")
    return {id: text for id, text in texts.items() if trust_in(text.origin, rules) > 0}


def _passages(hits: Sequence[SearchHit], texts: Mapping[str, SourceText]) -> list[SearchHit]:
    """The hits in full. One from a later analysis than the run has read is dropped."""
    owners = ((hit, texts[hit.document_id]) for hit in hits if hit.document_id in texts)
    return [t.hit(h.id, h) for h, t in owners if t.places.get(h.id, ())[1:] == (h.start, h.end)]


def _summaries(data: IngestInput, texts: Mapping[str, SourceText]) -> list[SearchHit]:
    """For an overview, the passages that summarise the documents which it is about."""
    meant = (
        extra_passages.documents_meant(data.goal.question, texts.values())
        if data.query.sample
        else []
    )
    meant = meant[: data.query.sample]
    size = max(PASSAGES_AN_OVERVIEW // max(len(meant), 2), 1)
    return [text.hit(key) for text in meant for key in extra_passages.summary(text, size)]


def _merged(lists: Sequence[Sequence[SearchHit]]) -> list[SearchHit]:
    hits: dict[str, SearchHit] = {}
    for hit in interleaved(lists):
        hits.setdefault(hit.id, hit)
    return list(hits.values())


def _source_document(text: SourceText, group: str, rules: Mapping[str, float]) -> SourceDocument:
    return SourceDocument(
        document_id=text.document_id,
        title=text.title,
        language=text.document.language,
        group=group,
        analysed=text.library_run is not None,
        trust=trust_in(text.origin, rules),
        **text.origin.model_dump(include={"filename", "kind", "url", "published"}),
    )


def _cards(
    downloads: Sequence[Download],
    files: Sequence[DocumentCard],
    texts: Mapping[str, SourceText],
    kept: Counter[str],
) -> list[DocumentCard]:
    listed = [(done.card, done.document_ids) for done in downloads]
    listed += [(card, [card.document_id or ""]) for card in files]
    shown = {id for _, ids in listed for id in ids}
    listed += [(texts[id].card(), [id]) for id in kept if id not in shown]
    return [
        card.model_copy(update={"passages_kept": sum(kept[id] for id in ids)})
        for card, ids in listed
    ]
