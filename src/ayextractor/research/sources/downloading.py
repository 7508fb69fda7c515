"""From a hit to the documents behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ayextractor.core.models import SearchHit
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.library.stores.search_backend import Match
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.source import Source, check_source
from ayextractor.research.sources import arxiv, github, pages, urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.document_effects import UNREADABLE, log_card, read_original
from ayextractor.research.sources.external_search import circuit_breaker, hits_of
from ayextractor.research.sources.locations import SourceLocation
from ayextractor.research.sources.texts import Original, SourceOrigin, SourceText
from ayextractor.research.stage_outputs import DocumentCard


class Download(Frozen):
    card: DocumentCard
    document_ids: list[str] = []
    problems: list[str] = []
    """What was left out of a download that otherwise worked."""


@dataclass(frozen=True)
class FetchJob:
    hit: SearchHit
    is_named: bool
    """Whether the user named it, rather than a search."""
    question: str
    named_urls: Sequence[str]

    @property
    def source(self) -> str:
        """As `--source` names it."""
        hit = self.hit
        named = {"arxiv": hit.title, "github": f"github:{hit.title}"}.get(
            hit.backend, hit.metadata["url"]
        )
        return named if self.is_named and named else hit.backend

    @property
    def card(self) -> DocumentCard:
        hit = self.hit
        url = hit.id if hit.backend == "arxiv" else hit.metadata["url"]
        return DocumentCard(key=hit.id, title=hit.title, kind=hit.backend, url=url)


def hit_for(place: SourceLocation) -> SearchHit:
    """Of a page, paper or repository that the user named."""
    backend, title, url = {
        "paper": ("arxiv", f"arxiv:{place.target}", f"https://arxiv.org/abs/{place.target}"),
        "repository": ("github", place.target, urls.repository_url(place.target)),
    }.get(place.kind) or ("url", pages.name_of(place.target), place.target)
    (hit,) = hits_of(backend, [Match(id=url, score=1, title=title, raw={})])
    return hit


async def download(ctx: Context, job: FetchJob) -> Download:
    async def perform() -> Download:
        ctx.service(SourceAccess).check_allowed(job.source)
        log_card(ctx, job.card, status="fetching")
        try:
            texts, problems = await _fetch_texts(ctx, job)
        except UNREADABLE as error:
            raise EffectFailed(str(error)) from error
        card = texts[0].card().model_copy(update={"key": job.hit.id})
        if job.hit.backend == "github":
            totals = {
                name: sum(getattr(text.card(), name) for text in texts)
                for name in ("size_bytes", "tables", "figures")
            }
            files = [text.origin.filename.split("/", 2)[2] for text in texts]
            card = job.card.model_copy(
                update=totals | {"files": files, "document_id": card.document_id}
            )
        ids = [text.document_id for text in texts]
        return Download(card=card, document_ids=ids, problems=problems)

    request = {"url": job.hit.metadata["url"], "by": job.hit.backend, "named": job.is_named}
    try:
        done = await ctx.typed_effect("fetch", request, Download, perform)
    except EffectFailed as error:
        return Download(card=log_card(ctx, job.card, status="failed", error=str(error)))
    log_card(ctx, done.card)
    return done


async def _fetch_texts(ctx: Context, job: FetchJob) -> tuple[list[SourceText], list[str]]:
    access, hit = ctx.service(SourceAccess), job.hit
    if hit.backend == "arxiv":
        return await _paper(ctx, job)
    if hit.backend == "github":
        return await _repository(ctx, job)
    url, published, content = (hit.metadata[name] for name in ("url", "published", "content"))
    if content is None:
        allowed = access.settings.research_sources
        named = [each for each in job.named_urls if access.trusted or each in allowed]
        source, url = await pages.fetch_page(access, url, named)
    else:
        name = pages.name_of(hit.id)
        source = Source(filename=name, content=content.encode(), declared_format="md")
    title = "" if content is None else hit.title
    origin = SourceOrigin(
        kind=hit.backend, filename=source.filename, url=url, title=title, published=published
    )
    return [await _read(ctx, job, Original(source, origin))], []


async def _paper(ctx: Context, job: FetchJob) -> tuple[list[SourceText], list[str]]:
    access, hit = ctx.service(SourceAccess), job.hit
    if job.is_named:
        async with circuit_breaker(access, "arxiv"):
            paper = await arxiv.paper_named(access, urls.paper_in(hit.metadata["url"]) or "")
            (hit,) = hits_of("arxiv", [paper])
    try:
        async with circuit_breaker(access, "arxiv files"):
            original = await arxiv.fetch_paper(access, hit)
        return [await _read(ctx, job, original)], []
    except (EffectFailed, *UNREADABLE) as error:
        abstract = await _read(ctx, job, arxiv.abstract_of(hit))
        return [abstract], [f"only its abstract was read: {error}"]


async def _repository(ctx: Context, job: FetchJob) -> tuple[list[SourceText], list[str]]:
    access, hit = ctx.service(SourceAccess), job.hit
    problems: list[str] = []
    async with circuit_breaker(access, "github files"):
        if job.is_named:
            originals, problems = await github.fetch_repository(access, hit.title, job.question)
        else:
            originals = await github.fetch_readme(access, hit)
    texts = []
    for original in originals:
        try:
            texts.append(await _read(ctx, job, original))
        except UNREADABLE as error:
            problems.append(f"{original.origin.filename}: {error}")
    if not texts:
        raise EffectFailed("; ".join(problems))
    return texts, problems


async def _read(ctx: Context, job: FetchJob, original: Original) -> SourceText:
    log_card(ctx, job.card, status="reading", size_bytes=len(original.source.content))
    source = check_source(original.source, read_options(ctx.service(SourceAccess).settings))
    return await read_original(ctx, replace(original, source=source))
