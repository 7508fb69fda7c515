"""A run's documents as effects, so that it keeps their text even if the sources change."""

import asyncio
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path

from ayextractor.core.errors import ModelUnavailable, UnreadableDocument
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.validation import parse_stored
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.recording import Recording
from ayextractor.library.document_queries import (
    current_run,
    run_of_bytes,
    sample_runs,
)
from ayextractor.pipeline.model_effects import embed
from ayextractor.research.sources import library
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.texts import Original, SourceText, read_text
from ayextractor.research.stage_outputs import DocumentCard

LIBRARY, TEXT, DOWNLOAD = "library", "text", "download"
PARSED_TEXTS_KEPT = 64
PROGRESS = {"queued": 0.0, "fetching": 0.2, "reading": 0.5}
UNREADABLE = (UnreadableDocument, ModelUnavailable)


@lru_cache(PARSED_TEXTS_KEPT)
def _parsed_text(content: bytes) -> SourceText:
    return parse_stored(content, SourceText)


def recorded_library(recording: Recording) -> dict[str, str]:
    return recording.effect(LIBRARY, {}, dict[str, str]) or {}


def recorded_text(recording: Recording, document_id: str) -> SourceText | None:
    return recording.effect(TEXT, {"document_id": document_id}, SourceText)


def recorded_download(recording: Recording, document_id: str) -> bytes | None:
    return recording.effect(DOWNLOAD, {"document_id": document_id}, bytes)


async def library_sample(ctx: Context) -> dict[str, str]:
    """Some of the library's documents with their runs, as they were when the run first looked."""
    return await ctx.typed_effect(
        LIBRARY,
        {},
        dict[str, str],
        lambda: asyncio.to_thread(sample_runs, ctx.service(SourceAccess).root),
    )


async def text_of(ctx: Context, document_id: str) -> SourceText:
    """As it was when the run first read it."""

    def read(root: Path) -> SourceText:
        if (run := current_run(root, document_id)) is None:
            raise EffectFailed(f"this library does not hold the document {document_id}")
        try:
            return library.text_of_run(run)
        except FileDamaged as error:
            raise EffectFailed(str(error)) from error

    async def perform() -> bytes:
        access = ctx.service(SourceAccess)
        if document_id not in access.texts:
            access.texts[document_id] = await asyncio.to_thread(read, access.root)
        return access.texts[document_id].model_dump_json(exclude_defaults=True).encode()

    return _parsed_text(await ctx.effect(TEXT, {"document_id": document_id}, perform))


async def loaded_texts(ctx: Context, document_ids: Iterable[str]) -> list[SourceText]:
    """For use while another effect is performed: what is in memory is not journalled again."""
    texts = ctx.service(SourceAccess).texts
    return [texts.get(id) or texts.setdefault(id, await text_of(ctx, id)) for id in document_ids]


async def read_original(ctx: Context, original: Original) -> SourceText:
    """Read a file or a download, unless the library has, while an effect is performed."""
    access = ctx.service(SourceAccess)
    text = await asyncio.to_thread(_as_analysed, access, original)
    text = text or await read_text(original, access.settings, partial(embed, ctx))
    access.texts.setdefault(text.document_id, text)
    if text.origin.url and text.library_run is None:
        access.downloads[text.document_id] = original
        await keep_download(ctx, text.document_id)
    return await text_of(ctx, text.document_id)


async def keep_download(ctx: Context, document_id: str) -> None:
    """Record a download's bytes, from which it is added to the library when the run ends."""

    async def perform() -> bytes:
        if original := ctx.service(SourceAccess).downloads.pop(document_id, None):
            return original.source.content
        raise EffectFailed(f"the download of {document_id} is no longer in memory")

    await ctx.effect(DOWNLOAD, {"document_id": document_id}, perform)


def log_card(ctx: Context, card: DocumentCard, **changes: object) -> DocumentCard:
    """Journal a document's progress, for the debugger to show."""
    card = card.model_copy(update=changes)
    card = card.model_copy(update={"progress": PROGRESS.get(card.status, 1.0)})
    ctx.record("document", **card.model_dump(mode="json"))
    return card


def _as_analysed(access: SourceAccess, original: Original) -> SourceText | None:
    try:
        run = run_of_bytes(access.root, original.sha256)
        text = library.text_of_run(run) if run else None
    except FileDamaged:
        return None
    if text is None or (original.origin.url and original.origin.url != text.origin.url):
        return None
    published = text.origin.published or original.origin.published
    origin = original.origin.model_copy(update={"published": published})
    return text.model_copy(update={"origin": origin})
