"""Searching outside: arXiv, GitHub, the web and plugins, which find documents to fetch."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from ayextractor.core.models import SearchHit
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.library.stores.search_backend import Match, SearchRequest
from ayextractor.research.sources import arxiv, github, pages, urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.retrieval.external import ask_all, externals
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.models import BackendResults, SearchResponse

SEARCHES = {
    "arxiv": arxiv.search_papers,
    "github": github.search_repositories,
    "web": pages.search_web,
}
LEAST_RESULTS = 10
LONGEST_TITLE = 300
LONGEST_SUMMARY = 3000
LASTING_FAULTS = ("rate_limit", "unreachable", "unusable")


async def rank_service(ctx: Context, service: str, query: str, wanted: int) -> SearchResponse:
    """More results are asked for than wanted, since earlier queries will have fetched some."""
    limit = max(wanted, LEAST_RESULTS)

    async def perform() -> SearchResponse:
        access, began = ctx.service(SourceAccess), time.perf_counter()
        access.check_allowed(service)
        async with circuit_breaker(access, service):
            if search := SEARCHES.get(service):
                matches: Sequence[Match] = await search(access, query, limit)
            else:
                matches = await _ask_plugin(access, service, query, limit)
            hits = hits_of(service, matches)[:limit]
        own = BackendResults(
            backend=service,
            hits=list(map(without_content, hits)),
            latency_ms=(time.perf_counter() - began) * 1000,
            raw=[match.raw for match in matches],
        )
        log = fuse({service: [hit.id for hit in hits]})
        return SearchResponse(query=query, hits=hits, backends=[own], merge_log=log)

    request = {"in": service, "query": query, "limit": limit}
    return await ctx.typed_effect("search", request, SearchResponse, perform)


@asynccontextmanager
async def circuit_breaker(access: SourceAccess, service: str) -> AsyncIterator[None]:
    """A service that is down or rate-limited is not asked again in this run."""
    if service in access.outages:
        raise EffectFailed(access.outages[service])
    try:
        yield
    except EffectFailed as error:
        if error.kind in LASTING_FAULTS:
            access.outages[service] = error.cause
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise EffectFailed(f"the answer of {service} is not in its documented form") from error


def hits_of(service: str, matches: Sequence[Match]) -> list[SearchHit]:
    """One for each page, under its canonical URL. What is no web address is dropped.

    Its `metadata` has the `url` to fetch, the day it was `published`, and any whole `content`.
    """
    hits: dict[str, SearchHit] = {}
    for match in (match for match in matches if urls.web_address(match.id)):
        title = _plain(match.title, LONGEST_TITLE) or pages.name_of(match.id)
        hit = SearchHit(
            id=urls.canonical(match.id),
            chunk_id="",
            document_id="",
            start=0,
            end=0,
            filename=title,
            title=title,
            text=_plain(match.text, LONGEST_SUMMARY),
            backend=service,
            score=round(1 - len(hits) / len(matches), 4),
            original_score=match.score if abs(match.score) < float("inf") else 0,
            metadata={
                "url": (match.raw if service == "arxiv" else {}).get("download", match.id.strip()),
                "published": match.published and match.published.isoformat(),
                "content": match.content and match.content.encode(errors="ignore").decode(),
            },
        )
        hits.setdefault(hit.id, hit)
    return list(hits.values())


def _plain(text: str, longest: int) -> str:
    return "".join(filter(str.isprintable, " ".join(text[: 2 * longest].split())))[:longest]


def without_content(hit: SearchHit) -> SearchHit:
    return hit.model_copy(update={"metadata": hit.metadata | {"content": None}})


async def _ask_plugin(access: SourceAccess, name: str, query: str, limit: int) -> Sequence[Match]:
    settings = access.settings
    plugins = externals(settings.model_copy(update={"search_backends": [name]}))
    request = SearchRequest(query, limit, access.root, None, None, settings)
    reply = (await asyncio.to_thread(ask_all, plugins, request))[name]
    if reply.error:
        raise EffectFailed(reply.error)
    if reply.matches and not any(urls.web_address(match.id) for match in reply.matches):
        raise EffectFailed(
            "it finds passages of the library, not URLs; name it in SEARCH_BACKENDS instead",
            kind="unusable",
        )
    return reply.matches
