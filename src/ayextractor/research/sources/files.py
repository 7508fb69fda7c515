"""Folders and files as sources."""

import asyncio
from pathlib import Path

from ayextractor.core.errors import PictureWithoutText, UnreadableDocument
from ayextractor.core.paths import printable
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.folders import Skipped, documents_in_file, find_documents
from ayextractor.readers.source import load_source
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.document_effects import UNREADABLE, log_card, read_original
from ayextractor.research.sources.texts import Original, SourceOrigin
from ayextractor.research.stage_outputs import DocumentCard


async def read_files(ctx: Context, path: str) -> list[DocumentCard]:
    """Read a file, or the documents under a folder, once for the whole run."""

    async def perform() -> list[DocumentCard]:
        ctx.service(SourceAccess).check_allowed(path)
        files, skipped = await asyncio.to_thread(_listed, Path(path), ctx.service(SourceAccess))
        cards = {file: log_card(ctx, _card(file), status="queued") for file in files}
        read = await ctx.map(lambda f: _read(ctx, f, cards[f], f != Path(path)), files, limit=1)
        passed = (log_card(ctx, _card(file), status="skipped", error=why) for file, why in skipped)
        return [*read, *passed]

    return await ctx.typed_effect("files", {"path": path}, list[DocumentCard], perform)


def _card(file: Path) -> DocumentCard:
    return DocumentCard(key=printable(file), title=printable(file.name), kind="file")


def _listed(path: Path, access: SourceAccess) -> tuple[list[Path], list[Skipped]]:
    options = read_options(access.settings)
    try:
        if path.is_dir():
            files, skipped = find_documents(path, access.root, options)
        else:
            files, skipped = documents_in_file(path, options)
    except UnreadableDocument as error:
        raise EffectFailed(str(error)) from error
    if not files and not skipped:
        raise EffectFailed("the folder is empty")
    if len(files) > access.settings.source_max_files:
        raise EffectFailed(
            f"the folder holds {len(files)} documents, over SOURCE_MAX_FILES "
            f"({access.settings.source_max_files}); add them with `ayextractor batch` and ask the "
            "library"
        )
    return files, skipped


async def _read(ctx: Context, file: Path, card: DocumentCard, with_folder: bool) -> DocumentCard:
    log_card(ctx, card, status="reading")
    try:
        options = read_options(ctx.service(SourceAccess).settings)
        source = await asyncio.to_thread(load_source, file, options, with_folder=with_folder)
        origin = SourceOrigin(kind="file", filename=source.filename, path=printable(file))
        text = await read_original(ctx, Original(source, origin))
    except UNREADABLE as error:
        is_skipped = with_folder and isinstance(error, PictureWithoutText)
        return log_card(ctx, card, status="skipped" if is_skipped else "failed", error=str(error))
    return log_card(ctx, text.card(), key=card.key)
