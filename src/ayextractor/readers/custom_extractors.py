"""Turn the `ExtractionResult` of a registered extractor back into a reader's elements."""

from bisect import bisect_left

from ayextractor.core.models.documents import Block, ExtractionResult
from ayextractor.readers.markers import FRAME, table_rows
from ayextractor.readers.parsing import parse
from ayextractor.readers.reading import Element, NoteCall, PageBreak, RawDocument, ReadOptions
from ayextractor.readers.source import Source


def to_reading(document: ExtractionResult, format_name: str, options: ReadOptions) -> RawDocument:
    """A document without blocks is taken for Markdown."""
    if document.blocks:
        calls = sorted((note.position, note.id) for note in document.structure.footnotes)
        elements = [_element(document, block, calls) for block in document.blocks]
    else:
        text = FRAME.sub("", document.enriched_text or document.raw_text)
        elements = parse(Source(filename="", content=text.encode()), "md", options).elements
    return RawDocument(format=format_name, elements=elements, title=document.title)


def _element(document: ExtractionResult, block: Block, calls: list[tuple[int, str]]) -> Element:
    text = document.enriched_text[block.start : block.end]
    page = document.page_at(block.start)
    if block.kind == "table":
        rows = table_rows(document, block)
        cells = [[cell.text.replace("\\|", "|") for cell in row.cells] for row in rows]
        return Element(kind="table", rows=cells, page=page, zone=block.zone)
    if block.kind == "image":
        description = FRAME.sub("", text).strip().removeprefix("Description: ")
        return Element(kind="image", text=description, page=page, zone=block.zone)
    section = document.section_at(block.start)
    inside = calls[bisect_left(calls, (block.start,)) : bisect_left(calls, (block.end + 1,))]
    first = bisect_left(document.pages, block.start + 1, key=lambda span: span.start)
    last = bisect_left(document.pages, block.end, key=lambda span: span.start)
    return Element(
        kind=block.kind,
        text=text,
        level=section.level if section and block.kind == "heading" else 0,
        page=page,
        page_breaks=[
            PageBreak(offset=span.start - block.start, page=span.number)
            for span in document.pages[first:last]
        ],
        note_id=block.ref,
        note_calls=[NoteCall(offset=at - block.start, note_id=note) for at, note in inside],
        zone=block.zone,
    )
