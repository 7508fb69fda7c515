"""Finished paragraphs, tables and figures as the elements of a reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ayextractor.readers.pdf.footnotes import without_mark
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.lines import with_gaps
from ayextractor.readers.pdf.page import Figure, Table
from ayextractor.readers.pdf.paragraphs import Paragraph
from ayextractor.readers.pdf.superscripts import marked_text
from ayextractor.readers.pdf.text_patterns import BULLET
from ayextractor.readers.reading import Element, NoteCall, PageBreak


class Notes:
    """The footnotes of a document. Marks may start again on each page, but ids never do."""

    def __init__(self, paragraphs: Iterable[Paragraph]) -> None:
        self.ids: dict[Paragraph, str] = {}
        self._by_page: defaultdict[int, dict[str, str]] = defaultdict(dict)
        used: Counter[str] = Counter()
        for note in paragraphs:
            if note.mark:
                used[note.mark] += 1
                self.ids[note] = note.mark + (f"-{used[note.mark]}" if used[note.mark] > 1 else "")
                self._by_page[note.page].setdefault(note.mark, self.ids[note])

    def called_from(self, page: int) -> dict[str, str]:
        """The ids of the notes that a page can call, by their marks."""
        return self._by_page[page + 1] | self._by_page[page]


def text_element(paragraph: Paragraph, notes: Notes, spelling: Spelling) -> Element:
    if paragraph.kind == "code":
        return Element(kind="code", text=_code(paragraph), page=paragraph.page, zone=paragraph.zone)
    pieces: list[str] = []
    length = 0
    breaks, calls = [], []
    for index, (line, page) in enumerate(zip(paragraph.lines, paragraph.pages, strict=True)):
        known = notes.called_from(page)
        text, marks = marked_text(line, known)
        full_length = len(text)
        if index == 0:
            text = _without_opening(text, paragraph)
        if pieces:
            pieces[-1] = spelling.before(pieces[-1], text)
            length += len(pieces[-1])
            if page != paragraph.pages[index - 1]:
                breaks.append(PageBreak(offset=length, page=page))
        start = length - (full_length - len(text))
        calls += [NoteCall(offset=max(start + at, 0), note_id=known[mark]) for at, mark in marks]
        pieces.append(text)
    return Element(
        kind=paragraph.kind,
        text="".join(pieces),
        level=paragraph.level,
        page=paragraph.page,
        page_breaks=breaks,
        note_id=notes.ids.get(paragraph),
        note_calls=calls,
        zone=paragraph.zone,
    )


def float_element(item: Table | Figure) -> Element:
    if isinstance(item, Table):
        return Element(kind="table", rows=item.rows, caption=item.caption, page=item.page)
    return Element(
        kind="image", text=item.labels, image=item.png, caption=item.caption, page=item.page
    )


def _without_opening(text: str, paragraph: Paragraph) -> str:
    """A first line less its bullet or its note's mark. An item's number stays, as text cites it."""
    if paragraph.mark:
        return without_mark(text, paragraph.mark)
    bullet = BULLET.match(text) if paragraph.kind == "list_item" else None
    return text[bullet.end() :] if bullet else text


def _code(paragraph: Paragraph) -> str:
    """A listing with the indents and alignment that its words' places show."""
    left = min(line.left for line in paragraph.lines)
    words = [word for line in paragraph.lines for word in line.words]
    pitch = max(sum(word.width for word in words) / sum(len(word.text) for word in words), 1)
    rows = []
    for line in paragraph.lines:
        row = ""
        for gap, word in with_gaps(line.words):
            column = round((word.left - left) / pitch)
            row = (row + gap).ljust(column if gap or not row else 0) + word.text
        rows.append(row)
    return "\n".join(rows)
