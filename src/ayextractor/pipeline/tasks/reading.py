"""From a file's bytes to its text: reading, OCR of scanned pages, and assembly."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ayextractor.config.reading import ReadingSettings
from ayextractor.core.child_processes import usable_cores
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import ExtractionResult, ImageAnalysis
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.library.fingerprints import TextFingerprints, fingerprint_text
from ayextractor.pipeline.model_effects import Machine, local_effect
from ayextractor.readers import readers
from ayextractor.readers.assembly import assemble
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.source import Source

if TYPE_CHECKING:
    from ayextractor.readers.ocr.hocr import OcrPage

OCR_PROCESSES = min(usable_cores(), 8)
SKIPPED_NAMED = 8


def read_options(limits: ReadingSettings, machine: Machine | None = None) -> ReadOptions:
    options = ReadOptions(
        max_size_mb=limits.max_document_size_mb,
        max_pages=limits.max_document_pages,
        max_tokens=limits.max_document_tokens,
        max_image_pixels=limits.max_image_pixels,
        max_figures=limits.max_document_figures,
        max_archive_mb=limits.max_archive_size_mb,
        max_nesting=limits.max_nesting_depth,
        oversize=limits.oversize_strategy,
        language=limits.document_language,
    )
    if machine is None:
        return options
    own = {"timeout_seconds": machine.read_timeout_seconds, "password": machine.password}
    return options.model_copy(update=own)


@dataclass(frozen=True)
class File:
    source: Source


@register("read.file", step="reading", version="1.3.0", label="Reading the file")
def read_file(data: File, config: ReadingSettings, ctx: Context) -> RawDocument:
    return readers.read(data.source, read_options(config, ctx.service(Machine)))


@dataclass(frozen=True)
class ReadFile(File):
    reading: RawDocument


@register("read.ocr", step="scans", version="1.1.0", label="Recognizing scanned pages")
async def read_scans(data: ReadFile, config: ReadingSettings, ctx: Context) -> RawDocument:
    from ayextractor.readers.ocr.hocr import OcrPage
    from ayextractor.readers.ocr.layout import fill_scans
    from ayextractor.readers.ocr.recognition import recognize

    scans = [e.page for e in data.reading.elements if e.kind == "scan" and e.page is not None]
    reading = await _with_print(data.reading, config, ctx)
    if not scans:
        return reading
    file = sha256_hex(data.source.content)
    failures: dict[int, str] = {}

    async def read_page(page: int) -> "OcrPage | None":
        def work(machine: Machine) -> bytes:
            options = read_options(config, machine)
            picture = readers.scan_picture(data.source, page, options)
            seen = recognize(picture, options.language, machine.models_dir, options.timeout_seconds)
            return seen.model_dump_json().encode()

        request = {"file": file, "page": page, "language": config.document_language}
        try:
            return OcrPage.model_validate_json(await local_effect(ctx, "ocr", request, work))
        except EffectFailed as error:
            failures[page] = str(error)
            return None

    seen = await ctx.map(read_page, scans, limit=OCR_PROCESSES)
    if len(failures) == len(data.reading.elements):
        raise UnreadableDocument(f"it is a scan, and OCR failed: {failures[scans[0]]}")
    for cause in sorted(set(failures.values())):
        pages = ", ".join(str(page) for page in scans if failures.get(page) == cause)
        ctx.missing(f"OCR failed on page {pages}: {cause}")
    return fill_scans(reading, {p: text for p, text in zip(scans, seen, strict=True) if text})


async def _with_print(reading: RawDocument, config: ReadingSettings, ctx: Context) -> RawDocument:
    from ayextractor.readers.ocr.figures import pictures_of_print, read_picture, with_print
    from ayextractor.readers.ocr.hocr import OcrPage

    pictures = await asyncio.to_thread(pictures_of_print, reading)
    seen, failures = {}, set()

    async def read(at: int) -> None:
        def work(machine: Machine) -> bytes:
            page = read_picture(pictures[at], read_options(config, machine), machine.models_dir)
            return page.model_dump_json().encode()

        request = {"picture": sha256_hex(pictures[at]), "language": config.document_language}
        try:
            seen[at] = OcrPage.model_validate_json(await local_effect(ctx, "ocr", request, work))
        except EffectFailed as error:
            failures.add(str(error))

    if pictures:
        await ctx.map(read, list(pictures), limit=OCR_PROCESSES)
    for cause in sorted(failures):
        ctx.warn(f"a picture that seems to hold text was not read: {cause}")
    return with_print(reading, seen)


@dataclass(frozen=True)
class ReadingParts:
    scans: RawDocument
    images: list[ImageAnalysis]


@register("read.assemble", step="document", version="1.3.0", label="Finding the structure")
def assemble_document(
    data: ReadingParts, config: ReadingSettings, ctx: Context
) -> ExtractionResult:
    document = assemble(data.scans, data.images, read_options(config))
    for warning in data.scans.warnings:
        ctx.warn(warning)
    if document.truncated or document.sampled:
        skipped = "; ".join(document.skipped_sections[:SKIPPED_NAMED])
        more = "; ..." if len(document.skipped_sections) > SKIPPED_NAMED else ""
        ctx.warn(
            f"the document is over a limit and was {'sampled' if document.sampled else 'truncated'}"
            + (f"; left out: {skipped}{more}" if skipped else "")
        )
    return document


@dataclass(frozen=True)
class Document:
    document: ExtractionResult


@register("read.fingerprint", step="fingerprint", version="2.0.0", label="Taking fingerprints")
def take_fingerprints(data: Document, config: NoConfig, ctx: Context) -> TextFingerprints:
    return fingerprint_text(data.document)
