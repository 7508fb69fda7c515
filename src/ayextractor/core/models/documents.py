"""A document as read. Every offset counts code points of `ExtractionResult.enriched_text`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from pydantic import Field

from ayextractor.core.models.base import Frozen

BlockKind = Literal[
    "heading", "paragraph", "list_item", "caption", "footnote", "code", "table", "image"
]
Zone = Literal[
    "body", "annex", "front_matter", "toc", "bibliography", "index", "boilerplate", "data"
]
"""`data` is a table so large that it is only searched by keyword and computed over."""
ImageType = Literal["diagram", "chart", "table_image", "photo", "screenshot", "decorative"]


class Block(Frozen):
    """One paragraph, heading, table or the like. A blank line stands between two blocks."""

    kind: BlockKind
    start: int
    end: int
    zone: Zone = "body"
    language: str = "und"
    ref: str | None = None
    """The id of the table, image or footnote."""

    @property
    def is_content(self) -> bool:
        """Whether the block is part of the text itself, and not front or back matter."""
        return self.zone in ("body", "annex")

    @property
    def is_prose(self) -> bool:
        """Whether the block holds sentences to take facts from."""
        return self.is_content and self.kind in ("paragraph", "list_item", "caption", "footnote")


class PageSpan(Frozen):
    """The text of one page. The first page of the file is number 1."""

    number: int
    start: int
    end: int


class Section(Frozen):
    """A heading and all that stands under it, subsections included."""

    title: str
    level: int
    start_position: int
    end_position: int


def section_position(sections: Sequence[Section], offset: int) -> int | None:
    """The position in `sections` of the nearest heading at or before an offset."""
    after = bisect_right(sections, offset, key=lambda section: section.start_position)
    return after - 1 if after else None


class Footnote(Frozen):
    id: str
    content: str
    position: int
    """Where the note is called, or where it stands if its call was not found."""


class DocumentStructure(Frozen):
    has_toc: bool = False
    sections: list[Section] = []
    has_bibliography: bool = False
    bibliography_position: int | None = None
    has_annexes: bool = False
    annexes: list[Section] = []
    footnotes: list[Footnote] = []
    has_index: bool = False
    index_terms: list[str] = []


class ImageAnalysis(Frozen):
    id: str
    type: ImageType
    description: str
    entities: list[str] = []
    source_page: int | None = None
    caption: str = ""
    generated: bool = False
    """Whether a model wrote the description; otherwise it is the document's own words."""


class SheetRange(Frozen):
    """Where a table stands in a spreadsheet, and what its cells hold but do not show."""

    name: str = ""
    """The sheet's; a CSV file has none."""
    rows: list[int]
    columns: list[int]
    """The sheet's number for each row and column of the table, from 1. The heads are a row."""
    decimal_mark: str | None = None
    """Where the format tells."""
    exact: dict[int, dict[int, float | date]] = {}
    """By the sheet's column and row, the values that are shown rounded or ambiguously."""

    def address(self, first: tuple[int, int], last: tuple[int, int]) -> str:
        """Such as `Sales!B2:D5`, from two positions (row, column) in the table."""
        corners = (f"{column_letters(self.columns[c])}{self.rows[r]}" for r, c in (first, last))
        name = self.name if self.name.isidentifier() else "'" + self.name.replace("'", "''") + "'"
        return (f"{name}!" if self.name else "") + ":".join(dict.fromkeys(corners))


def column_letters(number: int) -> str:
    higher, last = divmod(number - 1, 26)
    return (column_letters(higher) if higher else "") + chr(ord("A") + last)


class TableData(Frozen):
    id: str
    content_markdown: str
    source_page: int | None = None
    origin: Literal["structured", "image"] = "structured"
    caption: str = ""
    sheet: SheetRange | None = Field(default=None, exclude_if=lambda sheet: sheet is None)


class Reference(Frozen):
    type: Literal["citation", "footnote", "bibliography", "internal_ref"]
    text: str
    target: str | None = None
    """A bibliography entry's text, a section's title, a footnote's id or a URL."""
    source_chunk_id: str = ""
    start: int = 0
    end: int = 0
    document_id: str | None = Field(default=None, exclude_if=lambda cited: cited is None)
    """With RAG_ENABLED, the document of the library that it cites."""


class MailHeaders(Frozen):
    """Each person is given as "Name <address>", or as whichever of the two is known."""

    subject: str = ""
    sender: str = ""
    to: list[str] = []
    cc: list[str] = []
    bcc: list[str] = []
    date: str | None = None
    """In ISO 8601, with the sender's offset from UTC."""


class ExtractionResult(Frozen):
    raw_text: str
    enriched_text: str
    images: list[ImageAnalysis] = []
    tables: list[TableData] = []
    structure: DocumentStructure = DocumentStructure()
    language: str = "und"
    """An ISO 639-1 code, or `und`."""
    title: str = ""
    mail: MailHeaders | None = Field(default=None, exclude_if=lambda mail: mail is None)
    blocks: list[Block] = []
    pages: list[PageSpan] = []
    """In order; empty for a format that has no pages."""
    truncated: bool = False
    sampled: bool = False
    skipped_sections: list[str] = []

    @property
    def content(self) -> str:
        """The text without front and back matter."""
        return "\n\n".join(self.enriched_text[b.start : b.end] for b in self.blocks if b.is_content)

    def page_at(self, offset: int) -> int | None:
        if not self.pages:
            return None
        after = bisect_right(self.pages, offset, key=lambda page: page.start)
        return self.pages[max(after - 1, 0)].number

    def pages_between(self, start: int, end: int) -> list[int]:
        first = bisect_right(self.pages, start, key=lambda page: page.end)
        last = bisect_left(self.pages, end, key=lambda page: page.start)
        return sorted({page.number for page in self.pages[first:last] if page.end > page.start})

    def blocks_between(self, start: int, end: int) -> list[Block]:
        first = bisect_right(self.blocks, start, key=lambda block: block.end)
        return self.blocks[first : bisect_left(self.blocks, end, key=lambda block: block.start)]

    def section_at(self, offset: int) -> Section | None:
        """The section of the nearest heading at or before an offset."""
        at = section_position(self.structure.sections, offset)
        return None if at is None else self.structure.sections[at]


class SourceMetadata(Frozen):
    original_filename: str
    format: str
    size_bytes: int
    sha256: str
    stored_at: datetime


class DocumentFingerprint(Frozen):
    exact_hash: str
    content_hash: str
    structural_hash: str
    semantic_hash: str
    constellation: list[str]
    timestamp: datetime
    source_format: str
