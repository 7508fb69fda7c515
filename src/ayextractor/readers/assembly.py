"""Assemble a reader's elements into one text, with its blocks, pages, structure and language."""

from collections.abc import Iterator
from itertools import groupby

from ayextractor.core.errors import PictureWithoutText, UnreadableDocument
from ayextractor.core.models.documents import (
    Block,
    ExtractionResult,
    ImageAnalysis,
    PageSpan,
    TableData,
)
from ayextractor.readers.clause_headings import with_clause_headings
from ayextractor.readers.cleaning import DraftBlock, clean_line, draft_blocks
from ayextractor.readers.language import detect_language, language_code, passage_language
from ayextractor.readers.markers import is_pictured_table, marked_text
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.structure import find_structure, find_title, logo_name
from ayextractor.readers.token_limit import fit_token_limit
from ayextractor.readers.zone_classifier import assign_zones

SEPARATOR = "\n\n"
MIN_PROSE_CHARACTERS = 200
"""With less prose than this, headings and tables help to tell the language."""
MAX_TABLE_CELLS = 5_000
MAX_WORKBOOK_CELLS = 10_000
"""The most cells that give claims, in one table and in all of a workbook's."""
DATA_SAMPLE_CHARACTERS = 5_000


def assemble(
    reading: RawDocument, images: list[ImageAnalysis], options: ReadOptions
) -> ExtractionResult:
    """Build the document. `images` holds one analysis for each image element, in order."""
    drafts = draft_blocks(reading.elements, images)
    if not any(draft.text for draft in drafts):
        if reading.format == "image":
            raise PictureWithoutText("the picture holds no text")
        raise UnreadableDocument(
            "the file holds no text: it is blank, or only pictures without words"
        )
    title = find_title(clean_line(reading.title), drafts) or logo_name(reading.elements)
    if any(draft.sheet for draft in drafts):
        title = ""  # The first sheet's name is not the workbook's.
    assign_zones(drafts)
    _mark_data(drafts)
    drafts, skipped_sections = fit_token_limit(with_clause_headings(drafts), options)
    language = language_code(options.language) if options.language else _main_language(drafts)
    texts = [marked_text(draft) for draft in drafts]
    blocks = list(_blocks(drafts, texts, language))
    strategy = options.oversize if skipped_sections or reading.skipped_pages else reading.shortened
    if reading.shortened:
        skipped_sections.append("the text beyond the size limit")
    return ExtractionResult(
        raw_text=SEPARATOR.join(d.text for d in drafts if d.kind != "image"),
        enriched_text=SEPARATOR.join(texts),
        images=images,
        tables=list(_tables(drafts)),
        structure=find_structure(drafts, blocks),
        language=language,
        title=title,
        mail=reading.mail,
        blocks=blocks,
        pages=_pages(drafts, blocks, reading),
        truncated=strategy == "truncate",
        sampled=strategy == "sample",
        skipped_sections=[*skipped_sections, *_page_ranges(reading.skipped_pages)],
    )


def _mark_data(drafts: list[DraftBlock]) -> None:
    """Set large tables apart. In a workbook, the smallest ones stay in the body."""
    tables = [(draft.text.count(" |"), draft) for draft in drafts if draft.kind == "table"]
    in_sheets = 0
    for cells, table in sorted(tables, key=lambda entry: entry[0]):
        in_sheets += cells if table.sheet else 0
        if cells > MAX_TABLE_CELLS or in_sheets > MAX_WORKBOOK_CELLS:
            table.zone = "data"


def _main_language(drafts: list[DraftBlock]) -> str:
    content = [d for d in drafts if d.zone in ("body", "annex") and d.kind != "code"]
    prose = "\n".join(d.text for d in content if d.kind not in ("table", "image"))
    if len(prose) < MIN_PROSE_CHARACTERS:
        prose = "\n".join(draft.text.removeprefix("Description:") for draft in content)
        prose += "".join(d.text[:DATA_SAMPLE_CHARACTERS] for d in drafts if d.zone == "data")
    return detect_language(prose)


def _blocks(drafts: list[DraftBlock], texts: list[str], language: str) -> Iterator[Block]:
    start = 0
    for draft, text in zip(drafts, texts, strict=True):
        is_prose = draft.kind not in ("code", "table", "image")
        yield Block(
            kind=draft.kind,
            start=start,
            end=start + len(text),
            zone=draft.zone or "body",
            language=passage_language(text, language) if is_prose else language,
            ref=draft.ref,
        )
        start += len(text) + len(SEPARATOR)


def _tables(drafts: list[DraftBlock]) -> Iterator[TableData]:
    for draft in drafts:
        if draft.ref and (draft.kind == "table" or is_pictured_table(draft)):
            yield TableData(
                id=draft.ref,
                content_markdown=draft.text,
                source_page=draft.page,
                origin="structured" if draft.kind == "table" else "image",
                caption=draft.caption,
                sheet=draft.sheet,
            )


def _pages(drafts: list[DraftBlock], blocks: list[Block], reading: RawDocument) -> list[PageSpan]:
    """Spans that tile the text.

    A note or figure that follows a paragraph onto the next page keeps its own page, which then has
    a second span. A page without text has an empty one.
    """
    starts: list[tuple[int, int]] = []
    skipped = set(reading.skipped_pages)
    highest = 0
    for offset, page in _page_marks(drafts, blocks):
        if not starts or page != starts[-1][1]:
            offset = offset if starts else 0
            starts += [(offset, n) for n in range(highest + 1, page) if n not in skipped]
            starts.append((offset, page))
            highest = max(highest, page)
    ends = [offset for offset, _ in starts[1:]] + [blocks[-1].end]
    return [
        PageSpan(number=page, start=start, end=end)
        for (start, page), end in zip(starts, ends, strict=False)
    ]


def _page_marks(drafts: list[DraftBlock], blocks: list[Block]) -> Iterator[tuple[int, int]]:
    for draft, block in zip(drafts, blocks, strict=True):
        if draft.page is not None:
            yield block.start, draft.page
        for offset, page in draft.page_breaks:
            yield block.start + offset, page


def _page_ranges(pages: list[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(pages)), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (page for _, page in run)
        yield f"pages {first}-{rest[-1]}" if rest else f"page {first}"
