"""The entry points: read a source or a file, and register a reader for a new format."""

import asyncio
import logging
import re
from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path

from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.readers.assembly import assemble
from ayextractor.readers.custom_extractors import to_reading
from ayextractor.readers.figures import describe_images
from ayextractor.readers.formats import ADDED_FORMATS, built_in_format, format_of
from ayextractor.readers.isolation import refusing_on_failure, run_isolated
from ayextractor.readers.parsing import parse, render_page
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.source import Source, check_source, load_source

log = logging.getLogger(__name__)

DEFAULT_OPTIONS = ReadOptions()
DEFAULT_MODELS_DIR = Path("~/.ayextractor/models")
MAX_TRUSTED_BYTES = 100_000
"""Markdown or mail up to this size and without pictures is not worth a process of its own."""
_EMBEDDED = re.compile(rb"data:|content-type:\s*(?:image/|text/rtf)", re.IGNORECASE)


def detect_format(source: Source) -> str:
    """The usual extension of a built-in format, `image`, or a registered extension."""
    return format_of(source.content, source.filename, source.declared_format)


def read(source: Source, options: ReadOptions) -> RawDocument:
    """Read a source, and block until it is done. Scanned pages come back as `scan` elements."""
    format_name = detect_format(source)
    if extractor := ADDED_FORMATS.get(format_name):
        document = run_blocking(extractor.extract(source.content))
        return to_reading(document, format_name, options)
    return _read_built_in(source, format_name, options)


def scan_picture(source: Source, page: int, options: ReadOptions) -> bytes:
    """The picture of one page, ready for OCR. Safe to call from several threads."""
    task = partial(render_page, source.content, detect_format(source), page, options)
    return run_isolated(task, options.timeout_seconds)


def read_file(
    path: Path, options: ReadOptions = DEFAULT_OPTIONS, models_dir: Path = DEFAULT_MODELS_DIR
) -> ExtractionResult:
    """Read a file from end to end, with OCR where it is needed and without a journal."""
    return read_source(load_source(path, options), options, models_dir)


def read_source(source: Source, options: ReadOptions, models_dir: Path) -> ExtractionResult:
    """Read content that is already in memory, as `read_file` reads a file."""
    return _completed(source, read(source, options), options, models_dir)


class BaseExtractor(ABC):
    """A reader for a new format. Override `extract`, and pass it to `register_extractor`."""

    @property
    @abstractmethod
    def supported_extensions(self) -> list[str]:
        """The extensions of the files that it reads, such as `[".tex"]`."""

    @property
    def requires_vision(self) -> bool:
        """Whether the format holds only pictures, and so needs OCR or a vision model."""
        return False

    async def extract(self, content: bytes | str | Path) -> ExtractionResult:
        """Read content in a built-in format; a `str` is text, never a path.

        An override can convert its own format to Markdown or HTML and end with a call to this.
        """
        return await asyncio.to_thread(_extract_built_in, content)


def register_extractor(extractor: BaseExtractor | type[BaseExtractor]) -> None:
    """Send the files with an extractor's extensions to it, in this process."""
    instance = extractor() if isinstance(extractor, type) else extractor
    names = [extension.lower().lstrip(".") for extension in instance.supported_extensions]
    if not names or not all(name.isalnum() for name in names):
        raise ConfigurationError(
            f"{type(instance).__name__} names no usable extension",
            fix='return a list such as [".tex"] from supported_extensions',
        )
    ADDED_FORMATS.update(dict.fromkeys(names, instance))


def _extract_built_in(content: bytes | str | Path) -> ExtractionResult:
    if isinstance(content, Path):
        source = load_source(content, DEFAULT_OPTIONS)
    else:
        data = content.encode("utf-8", "ignore") if isinstance(content, str) else content
        source = check_source(Source(filename="", content=data), DEFAULT_OPTIONS)
    format_name = built_in_format(source.content, Path(source.filename).suffix.lower()[1:])
    reading = _read_built_in(source, format_name, DEFAULT_OPTIONS)
    return _completed(source, reading, DEFAULT_OPTIONS, DEFAULT_MODELS_DIR)


def _read_built_in(source: Source, format_name: str, options: ReadOptions) -> RawDocument:
    task = partial(parse, source, format_name, options)
    is_light = len(source.content) <= MAX_TRUSTED_BYTES and not source.attachments
    if format_name == "txt" or (
        format_name in ("md", "eml") and is_light and not _EMBEDDED.search(source.content)
    ):
        with refusing_on_failure():
            return task()
    return run_isolated(task, options.timeout_seconds)


def _completed(
    source: Source, reading: RawDocument, options: ReadOptions, models_dir: Path
) -> ExtractionResult:
    if any(element.image or element.kind == "scan" for element in reading.elements):
        from ayextractor.readers.ocr.figures import pictures_of_print, read_picture, with_print
        from ayextractor.readers.ocr.layout import fill_scans
        from ayextractor.readers.ocr.recognition import recognize
        from ayextractor.readers.ocr.tesseract import has_tesseract

        folder, pages, seen = models_dir.expanduser(), {}, {}
        figures = pictures_of_print(reading) if has_tesseract(folder) else {}
        for at, png in figures.items():
            try:
                seen[at] = read_picture(png, options, folder)
            except AyExtractorError as error:
                log.warning("A picture in %s was not read: %s", source.filename, error)
        for page in (e.page for e in reading.elements if e.kind == "scan" and e.page):
            picture = scan_picture(source, page, options)
            pages[page] = recognize(picture, options.language, folder, options.timeout_seconds)
        reading = fill_scans(with_print(reading, seen), pages)
    return assemble(reading, describe_images(reading), options)
