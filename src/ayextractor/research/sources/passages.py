"""Searching passages: the library's, and those of the run's own files and downloads."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.models import SearchHit
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.library.document_queries import (
    documents_at,
)
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.passage_files import read_passages
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.readers.chunking.passages import in_context
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.document_effects import loaded_texts
from ayextractor.research.sources.texts import SourceText
from ayextractor.retrieval.external import BUILT_IN
from ayextractor.retrieval.memory import PassageSet
from ayextractor.retrieval.models import SearchResponse
from ayextractor.retrieval.search import search_library

SNIPPET_CHARACTERS = 120
BROAD_SEARCH = 150
BROAD_DOCUMENTS = 16
MOST_EMBEDDED_AT_ONCE = 600
"""With more passages than this, only those that a query's words single out are embedded."""
SHORTLIST = 100


class PassageQuery(Frozen):
    query: str
    depth: int
    breadth: bool
    within: list[str] = []
    """The ids of the library's documents to search. Empty: all."""
    settings: dict[str, Any] = {}
    """The search settings that the stage's config sets."""

    @property
    def limit(self) -> int:
        return max(BROAD_SEARCH, self.depth) if self.breadth else self.depth


async def rank_library(
    ctx: Context, asked: PassageQuery, additions: Sequence[str]
) -> SearchResponse:
    """A file or download of the run replaces the library's document from the same place."""

    def search(access: SourceAccess, places: list[str]) -> SearchResponse:
        replaced = documents_at(access.root, places) if places else []
        return search_library(
            access.root,
            asked.query,
            access.settings.model_copy(update=asked.settings),
            limit=asked.limit,
            document_ids=asked.within or None,
            exclude=[*additions, *replaced],
            exploring=True,
        )

    async def perform() -> SearchResponse:
        origins = [text.origin for text in await loaded_texts(ctx, additions)]
        places = [place for origin in origins if (place := origin.url or origin.path)]
        try:
            return _trimmed(
                await asyncio.to_thread(search, ctx.service(SourceAccess), places), asked
            )
        except ModelUnavailable as error:
            raise EffectFailed(str(error)) from error

    request = {"in": "library", "without": additions, **asked.model_dump()}
    return await ctx.typed_effect("search", request, SearchResponse, perform)


async def rank_texts(
    ctx: Context, asked: PassageQuery, document_ids: Sequence[str]
) -> SearchResponse:
    request = {"in": document_ids, **asked.model_dump()}
    perform = partial(_ranked, ctx, asked, document_ids)
    return await ctx.typed_effect("search", request, SearchResponse, perform)


async def _ranked(ctx: Context, asked: PassageQuery, document_ids: Sequence[str]) -> SearchResponse:
    access = ctx.service(SourceAccess)
    settings = access.settings.model_copy(update=asked.settings)
    # An external back end indexes only the library, so these passages need a built-in one.
    own = [name for name in settings.search_backends if name in BUILT_IN]
    settings = settings.model_copy(update={"search_backends": own or ["keyword"]})
    texts = await loaded_texts(ctx, document_ids)
    warnings = []
    try:
        (vector,) = await ctx.service(Embedder).embed([asked.query], queries=True, ctx=ctx)
        passages = await _embedded(ctx, texts, asked.query, settings)
    except ModelUnavailable as error:
        warnings.append(f"files and downloads are searched by their words alone: {error}")
        vector, passages = None, await _by_words(access, texts)
    found = await asyncio.to_thread(passages.search, asked.query, vector, asked.limit, settings)
    return _trimmed(found.model_copy(update={"warnings": found.warnings + warnings}), asked)


async def _embedded(
    ctx: Context, texts: Sequence[SourceText], query: str, settings: Settings
) -> PassageSet:
    access, embedder = ctx.service(SourceAccess), ctx.service(Embedder)
    name = ("vectors", *(text.document_id for text in texts))
    if name in access.indexes:
        return access.indexes[name]
    for text in texts:
        if text.library_run and not access.vectors.keys() >= text.passages.keys():
            access.vectors |= await asyncio.to_thread(
                _analysed_vectors, access, text, embedder.model
            )
    owners = {key: text for text in texts for key in text.passages}
    needed = [key for key in owners if key not in access.vectors]
    is_whole = len(needed) <= MOST_EMBEDDED_AT_ONCE
    if not is_whole:
        words = await _by_words(access, texts)
        found = await asyncio.to_thread(words.search, query, None, SHORTLIST, settings)
        chosen = [hit.id for hit in found.hits] or list(owners)[:: len(owners) // SHORTLIST]
        owners = {key: owners[key] for key in chosen}
        needed = [key for key in owners if key not in access.vectors]
    if needed:
        read = [in_context(owners[key].document, owners[key].passages[key]) for key in needed]
        access.vectors |= zip(needed, await embedder.embed(read, ctx=ctx), strict=True)
    passages = await asyncio.to_thread(
        _indexed, texts, {key: access.vectors[key] for key in owners}
    )
    if is_whole:
        access.indexes[name] = passages
    return passages


async def _by_words(access: SourceAccess, texts: Sequence[SourceText]) -> PassageSet:
    name = ("words", *(text.document_id for text in texts))
    if name not in access.indexes:
        access.indexes[name] = await asyncio.to_thread(_indexed, texts, None)
    return access.indexes[name]


def _indexed(texts: Sequence[SourceText], vectors: Mapping[str, Vectors] | None) -> PassageSet:
    """Of the passages that have vectors; given none, of all."""
    passages = PassageSet()
    for text in texts:
        if keys := [key for key in text.passages if vectors is None or key in vectors]:
            rows = np.stack([vectors[key] for key in keys]) if vectors else None
            own = [text.passages[key] for key in keys]
            passages.add(text.document_id, text.origin.filename, own, rows, text.document)
    return passages


def _analysed_vectors(access: SourceAccess, text: SourceText, model: str) -> dict[str, Vectors]:
    run = DocumentFolder(access.root, text.document_id).run(text.library_run or "")
    with suppress(FileDamaged):
        stored = read_passages(run, run.manifest())
        if stored.vectors is not None and stored.model == model:
            return dict(zip(text.passages, stored.vectors, strict=True))
    return {}


def _trimmed(found: SearchResponse, asked: PassageQuery) -> SearchResponse:
    hits = found.hits[: asked.depth]
    if asked.breadth:
        best = {hit.document_id: hit for hit in reversed(found.hits)}
        leading = [hit for hit in found.hits if best[hit.document_id] is hit][:BROAD_DOCUMENTS]
        hits = list({hit.id: hit for hit in (*hits, *leading)}.values())
    kept = {hit.id for hit in hits}
    backends = [
        each.model_copy(update={"hits": list(map(_snippet, each.hits[: asked.depth]))})
        for each in found.backends
    ]
    log = [step for step in found.merge_log if step.id in kept]
    trimmed = {"hits": list(map(_snippet, hits)), "backends": backends, "merge_log": log}
    return found.model_copy(update=trimmed)


def _snippet(hit: SearchHit) -> SearchHit:
    """The run holds the whole document, so this is only for the debugger to show."""
    same = {"id", "document_id", "filename", "section", "start", "end", "backend", "reranker_score"}
    link = next((each.name for each in hit.connections if each.name), None)
    return SearchHit(
        **hit.model_dump(include=same),
        chunk_id="",
        text=hit.text[:SNIPPET_CHARACTERS],
        score=round(hit.score, 4),
        original_score=round(hit.original_score, 4),
        metadata={"linked_by": link} if link else {},
    )
