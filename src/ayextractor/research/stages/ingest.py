"""The ingest stage: documents are fetched and read, and the passages closest to the goal go on."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from pydantic import Field

from ayextractor.config.sources import Trust
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.research.answering.extremes import extreme_asked
from ayextractor.research.goal import LIBRARY_SOURCE, Goal
from ayextractor.research.material import (
    DocumentCard,
    Excerpt,
    Found,
    Hit,
    Ingested,
    SourceDocument,
)
from ayextractor.research.planning.particulars import particular_asked
from ayextractor.research.planning.summaries import document_meant
from ayextractor.research.sources import choosing, lookups
from ayextractor.research.sources.downloading import Download, Errand, download
from ayextractor.research.sources.holding import keep_download, pinned_runs, show, text_of
from ayextractor.research.sources.naming import place_named
from ayextractor.research.sources.passages import Wish, rank_texts
from ayextractor.research.sources.standing import groups_with, trust_in
from ayextractor.research.sources.texts import Origin, SourceText
from ayextractor.research.state import Queries

DOWNLOADS_AT_ONCE = 4
TITLED_PASSAGES = 3
PASSAGES_A_SAMPLED_DOCUMENT = 2
PASSAGES_A_SUMMARY = 8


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
class Searched:
    goal: Goal
    query: Queries
    search: Found
    previous_ingest: Ingested | None


@register("ingest.local", version="1.0.0", label="Fetch and read")
async def ingest(data: Searched, config: IngestConfig, ctx: Context) -> Ingested:
    before = data.previous_ingest or Ingested()
    downloads = await _download_all(ctx, _errands(data, config, before.fetched))
    new = list(dict.fromkeys(id for done in downloads for id in done.document_ids))
    hits = {found.query: [h for h in found.hits if h.document_id] for found in data.search.queries}
    for query in hits if new else ():
        wish = Wish(query=query, depth=data.query.depth, breadth=data.query.breadth)
        hits[query] = _in_turns([(await rank_texts(ctx, wish, new)).hits, hits[query]])

    sampled = await _sampled_documents(ctx, data, new)
    found = (hit.document_id for ranked in hits.values() for hit in ranked if hit.document_id)
    texts = await _trusted_texts(ctx, [*found, *sampled], config.source_trust)
    sample = choosing.sample([texts[id] for id in sampled if id in texts], data.query.sample)
    excerpts = _excerpts(hits, sample, texts, data.query.breadth)
    looked_up = await _looked_up(ctx, data, new, texts)
    excerpts = (looked_up or _summary(data.goal.question, texts) or excerpts)[: config.max_passages]

    kept = Counter(excerpt.document_id for excerpt in excerpts)
    groups = await groups_with(ctx, before.groups, list(kept))
    for id in kept:
        if texts[id].origin.url and texts[id].library_run is None:
            with suppress(EffectFailed):
                await keep_download(ctx, id)
    return Ingested(
        documents=[_described(texts[id], groups[id], config.source_trust) for id in kept],
        excerpts=excerpts,
        cards=_cards(downloads, data.search.cards, texts, kept),
        fetched=before.fetched | {done.card.key: done.document_ids for done in downloads},
        groups=groups,
    )


def _errands(data: Searched, config: IngestConfig, tried: Mapping[str, object]) -> list[Errand]:
    """All that the user named, and then the best new results of each query in turn."""
    named = {hit.id: hit for hit in data.search.named}

    def is_wanted(hit: Hit) -> bool:
        origin = Origin(kind=hit.backend, filename=hit.title, url=hit.id)
        is_new = hit.document_id is None and hit.id not in tried and hit.id not in named
        return is_new and trust_in(origin, config.source_trust) > 0

    def best(hits: Iterable[Hit]) -> list[Hit]:
        taken: Counter[str] = Counter()
        most = data.search.documents_per_query
        return [h for h in hits if taken.update([h.backend]) or taken[h.backend] <= most]

    found = _in_turns([best(filter(is_wanted, query.hits)) for query in data.search.queries])
    places = list(map(place_named, data.search.sources))
    named_before = sum(p.kind in ("url", "paper", "repository") for p in places) - len(named)
    room = max(config.source_max_downloads - len(tried) + named_before, 0)
    urls = [place.target for place in places if place.kind == "url"]
    return [
        Errand(hit, hit.id in named, data.goal.question, urls)
        for hit in (*named.values(), *found[:room])
    ]


async def _download_all(ctx: Context, errands: Sequence[Errand]) -> list[Download]:
    for errand in errands:
        show(ctx, errand.card, status="queued")
    downloads = await ctx.map(lambda e: download(ctx, e), errands, limit=DOWNLOADS_AT_ONCE)
    is_all_lost = not any(done.document_ids for done in downloads)
    for errand, done in zip(errands, downloads, strict=True):
        if done.card.error:
            report = ctx.missing if errand.is_named or is_all_lost else ctx.warn
            report(f"{done.card.url} was not read: {done.card.error}")
        for problem in done.problems:
            ctx.warn(f"{done.card.url}: {problem}")
    return downloads


async def _sampled_documents(ctx: Context, data: Searched, new: list[str]) -> list[str]:
    if not data.query.sample:
        return []
    most = max(data.query.sample // PASSAGES_A_SAMPLED_DOCUMENT, 1)
    return await _some_documents(ctx, data, new, most)


async def _some_documents(ctx: Context, data: Searched, new: list[str], most: int) -> list[str]:
    pinned = await pinned_runs(ctx) if LIBRARY_SOURCE in data.search.sources else {}
    own = choosing.spread(list(dict.fromkeys([*data.search.additions, *new])), most)
    return own + choosing.spread([id for id in pinned if id not in own], most - len(own))


async def _looked_up(
    ctx: Context, data: Searched, new: list[str], texts: Mapping[str, SourceText]
) -> list[Excerpt]:
    """A table's highest or lowest row, or a document's own authors, title or date."""
    if extreme := extreme_asked(data.goal.question):
        return await asyncio.to_thread(lookups.extreme_rows, extreme, texts.values())
    if (asked := particular_asked(data.goal.question)) is None:
        return []
    if not asked.name and len(await _some_documents(ctx, data, new, 2)) > 1:
        if data.previous_ingest is None:
            ctx.warn("there are several documents: name one by its title or its file's name")
        return []
    return await asyncio.to_thread(lookups.particulars, asked, texts.values())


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


def _excerpts(
    hits: Mapping[str, list[Hit]], sample: list[str], texts: Mapping[str, SourceText], broad: bool
) -> list[Excerpt]:
    """Each query's first, then each one's second, and so on."""
    owners = {key: text for text in texts.values() for key in text.passages}
    ranked, openings = {}, []
    for query, found in hits.items():
        known = {hit.id: hit for hit in found if hit.id in owners}
        documents = {owners[key].document_id: owners[key] for key in known}.values()
        titled = [key for text in documents for key in choosing.titled(text, query)]
        topical = [key for text in documents for key in choosing.on_topic(text, query)]
        first = (titled or topical)[:TITLED_PASSAGES]
        ranked[query] = {key: known.get(key) for key in (*first, *known)}
        openings += [key for text in documents if broad for key in choosing.opening(text)]
    turns = zip_longest(dict.fromkeys(openings), sample, *ranked.values())
    excerpts = []
    for key in dict.fromkeys(key for turn in turns for key in (*turn[2:], *turn[:2]) if key):
        own = {query: found[key] for query, found in ranked.items() if key in found}
        places = {
            "ranks": {query: list(ranked[query]).index(key) + 1 for query in own},
            "scores": {query: hit.score if hit else 1.0 for query, hit in own.items()},
            "linked_by": next((h.linked_by for h in own.values() if h and h.linked_by), None),
        }
        excerpts.append(owners[key].excerpt(key).model_copy(update=places))
    return excerpts


def _summary(question: str, texts: Mapping[str, SourceText]) -> list[Excerpt]:
    """What stands for one of the documents that were found, if the question asks for just that."""
    described = (_described(text, text.sha256, {}) for text in texts.values())
    if (meant := document_meant(question, described)) is None:
        return []
    keys = choosing.summary(texts[meant], PASSAGES_A_SUMMARY)
    return [texts[meant].excerpt(key, for_summary=True) for key in keys]


def _in_turns(lists: Sequence[Sequence[Hit]]) -> list[Hit]:
    hits: dict[str, Hit] = {}
    for hit in (hit for turn in zip_longest(*lists) for hit in turn if hit):
        hits.setdefault(hit.id, hit)
    return list(hits.values())


def _described(text: SourceText, group: str, rules: Mapping[str, float]) -> SourceDocument:
    return SourceDocument(
        document_id=text.document_id,
        title=text.title,
        language=text.document.language,
        group=group,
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
