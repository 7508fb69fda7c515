"""Adding the files and downloads that an answer cites to the library."""

import asyncio
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError, StorageError, UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import path_of
from ayextractor.engine.catalog import Catalog, Option, Swap
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.controls import Controls
from ayextractor.library import curation
from ayextractor.library.document_queries import (
    current_run,
    documents_at,
    run_of_bytes,
)
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.notes import DATE_TAG
from ayextractor.pipeline.analysis import Job, analyze_document
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.source import Source, load_source
from ayextractor.research.answer import Answer
from ayextractor.research.extraction import WITH_NO_MODEL
from ayextractor.research.history import RunHistory
from ayextractor.research.partial_parse import parse_excerpts
from ayextractor.research.sources import library
from ayextractor.research.sources.document_effects import recorded_download, recorded_text
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.stage_outputs import Ingested

RESEARCH_TAG = "research"
PARSE = "parse"
LABEL = "Adding the sources to the library"


async def publish_sources(
    root: Path, settings: Settings, history: RunHistory, on_progress: OnProgress | None
) -> tuple[list[str], list[str]]:
    """Give the names of those that were added, and why any was not."""
    answer = history.last("synthesize", Answer)
    if not (settings.research_publish and answer.answered):
        return [], []
    cited = dict.fromkeys(citation.document_id for citation in answer.citations)
    new = [text for id in cited if (text := recorded_text(history, id)) and not text.library_run]
    if not new:
        return [], []
    report, added, warnings = on_progress or (lambda progress: None), [], []
    read = [passage for each in history.outputs("ingest", Ingested) for passage in each.excerpts]
    local = settings.changed(WITH_NO_MODEL)
    for done, text in enumerate(new):
        report(Progress("publish", LABEL, "running", done, len(new)))
        try:
            source = _kept_file(root, history, text)
            source = source or await asyncio.to_thread(_file_of, text, settings)
            spans = {(p.start, p.end) for p in read if p.document_id == text.document_id}
            if await _publish(root, local, text, source, sorted(spans)):
                added.append(text.origin.url or text.origin.path or text.origin.filename)
        except AyExtractorError as error:
            warnings.append(f"{text.origin.filename} was not added to the library: {error}")
    report(Progress("publish", LABEL, "done", len(new), len(new)))
    return added, warnings


async def _publish(
    root: Path, settings: Settings, text: SourceText, source: Source, spans: list[tuple[int, int]]
) -> bool:
    origin, document = text.origin, DocumentFolder(root, text.document_id)
    place = origin.url or origin.path or ""
    if document.latest() or (not origin.url and run_of_bytes(root, text.sha256)):
        return False  # another run was first, or the user has removed it
    earlier = [DocumentFolder(root, id) for id in documents_at(root, [place])]
    earlier = [other for other in earlier if other != document]
    if any(map(_is_fully_analysed, earlier)):
        raise StorageError("it has changed since it was analysed", fix="analyse it again")
    offered = {parse_excerpts.id: Option(parse_excerpts, {})}
    swap = Swap(stage=PARSE, config={"spans": spans})
    await analyze_document(
        Job(
            source,
            root,
            settings,
            path=place,
            document_id=document.id,
            controls=Controls(Catalog([PARSE], lambda stage: offered), swaps=[swap]),
        )
    )
    tags = [RESEARCH_TAG]
    if origin.url:
        tags.append(f"{library.KIND_TAG}{origin.kind}")
        tags += [f"{DATE_TAG}{origin.published}"] if origin.published else []
    await asyncio.to_thread(curation.retag, document, tags)
    for other in earlier:
        await asyncio.to_thread(curation.remove, other)
    return True


def _is_fully_analysed(document: DocumentFolder) -> bool:
    run = document.latest()
    if run is None or current_run(document.root, document.id) is None:
        return False
    return run.modules[PARSE].module != parse_excerpts.id


def _kept_file(root: Path, history: RunHistory, text: SourceText) -> Source | None:
    """The bytes that the text was read from, if the run or the library has them."""
    content = recorded_download(history, text.document_id)
    if content is None and (run := run_of_bytes(root, text.sha256)):
        content = next(map(Path.read_bytes, run.document.originals()), None)
    if content is None or sha256_hex(content) != text.sha256:
        return None
    return Source(filename=text.origin.filename, content=content, declared_format=text.format)


def _file_of(text: SourceText, settings: Settings) -> Source:
    if text.origin.path is None:
        raise UnreadableDocument("its download was not kept")
    source = load_source(path_of(text.origin.path), read_options(settings))
    if sha256_hex(source.content) != text.sha256:
        raise UnreadableDocument("it has changed since it was read")
    return source
