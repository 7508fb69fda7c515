"""What a research run read: adding it to the library, and opening it again."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError, StorageError, UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import path_of
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.catalog import Catalog, Option, Swap
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.controls import Controls
from ayextractor.engine.effects import effect_key
from ayextractor.engine.recording import Recording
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
from ayextractor.research.extraction import WITH_NO_MODEL
from ayextractor.research.partial_parse import parse_excerpts
from ayextractor.research.sources import library
from ayextractor.research.sources.document_effects import DOWNLOAD, TEXT, parsed_text, request_for
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.stage_outputs import Ingested

RESEARCH_TAG = "research"
PARSE = "parse"
LABEL = "Adding the sources to the library"


class NotInRun(AyExtractorError):
    """A run holds no such document."""


def _kept_file(root: Path, recording: Recording, blobs: Blobs, document_id: str) -> Source | None:
    """The bytes that the text was read from, if the run or the library has them."""
    text = _text(recording, blobs, document_id)
    content = _recorded(recording, blobs, DOWNLOAD, document_id)
    if content is None and (run := run_of_bytes(root, text.sha256)):
        content = next(map(Path.read_bytes, run.document.originals()), None)
    if content is None or sha256_hex(content) != text.sha256:
        return None
    return Source(filename=text.origin.filename, content=content, declared_format=text.format)


async def publish_sources(
    root: Path,
    settings: Settings,
    recording: Recording,
    blobs: Blobs,
    document_ids: Sequence[str],
    on_progress: OnProgress | None = None,
) -> tuple[list[str], list[str]]:
    """Add the files and downloads among these documents. Give their names, and why any was not."""
    if not settings.research_publish:
        return [], []
    texts = (_recorded(recording, blobs, TEXT, id) for id in document_ids)
    new = [text for text in map(parsed_text, filter(None, texts)) if text.library_run is None]
    if not new:
        return [], []
    report = on_progress or (lambda progress: None)
    spans, added, warnings = _spans_read(recording, blobs), [], []
    local = settings.changed(WITH_NO_MODEL)
    for done, text in enumerate(new):
        report(Progress("publish", LABEL, "running", done, len(new)))
        try:
            source = _kept_file(root, recording, blobs, text.document_id)
            source = source or await asyncio.to_thread(_file_of, text, settings)
            if await _publish(root, local, text, source, sorted(spans[text.document_id])):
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


def _file_of(text: SourceText, settings: Settings) -> Source:
    if text.origin.path is None:
        raise UnreadableDocument("its download was not kept")
    source = load_source(path_of(text.origin.path), read_options(settings))
    if sha256_hex(source.content) != text.sha256:
        raise UnreadableDocument("it has changed since it was read")
    return source


def _spans_read(recording: Recording, blobs: Blobs) -> defaultdict[str, set[tuple[int, int]]]:
    spans = defaultdict(set)
    for name, record in recording.steps.items():
        if name.endswith("_ingest"):
            for passage in Ingested.model_validate_json(blobs.get(record.blob)).excerpts:
                spans[passage.document_id].add((passage.start, passage.end))
    return spans


def _text(recording: Recording, blobs: Blobs, document_id: str) -> SourceText:
    content = _recorded(recording, blobs, TEXT, document_id)
    if content is None:
        raise NotInRun(f"run {recording.run_id} does not hold the text of {document_id[:80]!r}")
    return parsed_text(content)


def _recorded(recording: Recording, blobs: Blobs, kind: str, document_id: str) -> bytes | None:
    event = recording.effects.get(effect_key(kind, request_for(document_id)), {})
    try:
        return blobs.get(event["blob"])
    except (KeyError, BlobLost):
        return None
