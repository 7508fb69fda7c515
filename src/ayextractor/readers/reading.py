"""A reader's output, `RawDocument`: a file's elements in reading order."""

from typing import Literal

from pydantic import Field, SecretStr

from ayextractor.config.reading import READ_TIMEOUT_SECONDS, OversizeStrategy, ReadingSettings
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.documents import BlockKind, MailHeaders, SheetRange, Zone


class NoteCall(Frozen):
    """The place in an element's text where a footnote is called."""

    offset: int
    note_id: str

    def moved(self, distance: int) -> "NoteCall":
        return NoteCall(offset=self.offset + distance, note_id=self.note_id)


class PageBreak(Frozen):
    """The place in an element's text where a later page begins."""

    offset: int
    page: int


class Element(Frozen):
    """One block of a document. A `scan` stands for a page that still needs OCR."""

    kind: BlockKind | Literal["scan"]
    text: str = ""
    """Lines joined and hyphenation undone, except in code. An image's alternative text."""
    level: int = 0
    """Of a heading, from 1."""
    page: int | None = None
    page_breaks: list[PageBreak] = []
    rows: list[list[str]] = []
    """Of a table, the header first."""
    sheet: SheetRange | None = Field(default=None, exclude_if=lambda sheet: sheet is None)
    """Of a spreadsheet's table, which has no empty row or column."""
    image: bytes | None = None
    """As PNG."""
    caption: str = ""
    """Of a table or image. The caption also stands as an element of its own."""
    note_id: str | None = None
    note_calls: list[NoteCall] = []
    zone: Zone | None = None
    """Where the format or the layout tells; otherwise it is worked out from the text."""

    @property
    def all_text(self) -> str:
        return self.text or " ".join(map(" ".join, self.rows))


class RawDocument(Frozen):
    format: str
    elements: list[Element]
    title: str = ""
    mail: MailHeaders | None = Field(default=None, exclude_if=lambda mail: mail is None)
    page_count: int | None = None
    skipped_pages: list[int] = []
    """The pages that the page limit left out."""
    warnings: list[str] = []
    shortened: Literal["truncate", "sample"] | None = None
    """How a text file over the size limit was cut before it was read."""


_LIMITS = ReadingSettings()


class ReadOptions(Frozen):
    """The limits and choices under which a file is read."""

    max_size_mb: float = _LIMITS.max_document_size_mb
    max_pages: int = _LIMITS.max_document_pages
    max_tokens: int = _LIMITS.max_document_tokens
    max_image_pixels: int = _LIMITS.max_image_pixels
    max_figures: int = _LIMITS.max_document_figures
    max_archive_mb: float = _LIMITS.max_archive_size_mb
    max_nesting: int = _LIMITS.max_nesting_depth
    timeout_seconds: float = READ_TIMEOUT_SECONDS
    oversize: OversizeStrategy = _LIMITS.oversize_strategy
    language: str | None = None
    password: SecretStr | None = None
