"""Finished paragraphs, tables and figures as the elements of a reading."""

from collections.abc import Mapping

from ayextractor.readers.pdf.footnotes import without_mark
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.lines import with_gaps
from ayextractor.readers.pdf.page import Figure, PdfTable
from ayextractor.readers.pdf.paragraphs import Paragraph
from ayextractor.readers.pdf.superscripts import text_and_calls
from ayextractor.readers.pdf.text_patterns import BULLET, STATES
from ayextractor.readers.reading import Element, NoteCall, PageBreak


def text_element(
    paragraph: Paragraph, notes: Mapping[int, set[str]], spelling: Spelling
) -> Element:
    """`notes` holds the marks of each page's footnotes."""
    if paragraph.kind == "code":
        return Element(kind="code", text=_code(paragraph), page=paragraph.page, zone=paragraph.zone)
    pieces: list[str] = []
    length = 0
    breaks, calls = [], []
    for index, (line, page) in enumerate(zip(paragraph.lines, paragraph.pages, strict=True)):
        text, marks = text_and_calls(line, notes[page] | notes[page + 1])
        full_length = len(text)
        if index == 0:
            text = _without_opening(text, paragraph)
        if pieces:
            pieces[-1] = spelling.before(pieces[-1], text)
            length += len(pieces[-1])
            if page != paragraph.pages[index - 1]:
                breaks.append(PageBreak(offset=length, page=page))
        start = length - (full_length - len(text))
        calls += [NoteCall(offset=max(start + at, 0), note_id=mark) for at, mark in marks]
        pieces.append(text)
    return Element(
        kind=paragraph.kind,
        text="".join(pieces),
        level=paragraph.level,
        page=paragraph.page,
        page_breaks=breaks,
        note_id=paragraph.mark,
        note_calls=calls,
        zone=paragraph.zone,
    )


def float_element(item: PdfTable | Figure) -> Element:
    if isinstance(item, PdfTable):
        return Element(kind="table", rows=item.rows, caption=item.caption, page=item.page)
    return Element(
        kind="image", text=item.labels, image=item.png, caption=item.caption, page=item.page
    )


def _without_opening(text: str, paragraph: Paragraph) -> str:
    """A first line less its bullet or its note's mark. An item's number stays, as text cites it."""
    if paragraph.mark:
        return without_mark(text, paragraph.mark)
    bullet = BULLET.match(text) if paragraph.kind == "list_item" else None
    return text[bullet.end() :] if bullet and text[0] not in STATES else text


def _code(paragraph: Paragraph) -> str:
    """A listing with the indents and alignment that its words' places show."""
    left = min(line.left for line in paragraph.lines)
    words = [word for line in paragraph.lines for word in line.words]
    pitch = max(sum(word.width for word in words) / sum(len(word.text) for word in words), 1)
    rows = []
    for line in paragraph.lines:
        row = ""
        for gap, word in with_gaps([word for word in line.words if not word.erased]):
            column = round((word.left - left) / pitch)
            row = (row + gap).ljust(column if gap or not row else 0) + word.text
        rows.append(row)
    return "\n".join(rows)
