"""Which paragraphs of a page are footnotes."""

import re
from collections.abc import Sequence

from ayextractor.readers.pdf.page import Style, is_smaller, same_size
from ayextractor.readers.pdf.paragraphs import Paragraph
from ayextractor.readers.pdf.superscripts import opening_mark, raised_marks

LEVEL_MARK = re.compile(r"\[?(\d{1,3}|[*∗†‡§¶]{1,3})(?:[.)\]]?\s+|(?<!\d)|(?=[A-Z]))")
"""A mark that stands on the line, as some styles set it in the note though not in the call."""


def mark_footnotes(paragraphs: Sequence[Paragraph], body: Style) -> list[Paragraph]:
    """Give a page's footnotes their kind and mark. Their further paragraphs are absorbed."""
    lines = (line for paragraph in paragraphs for line in paragraph.lines)
    called = {
        mark
        for line in lines
        if not is_smaller(line.size, body.size)
        for mark in raised_marks(line)
    }
    kept: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.kind == "paragraph" and (mark := _mark(paragraph, called, body)):
            paragraph.kind, paragraph.mark = "footnote", mark
        elif kept and _continues_note(kept[-1], paragraph, body):
            kept[-1].absorb(paragraph)
            continue
        kept.append(paragraph)
    return kept


def without_mark(text: str, mark: str) -> str:
    """The text of a footnote's first line, less the mark that opens it."""
    return re.sub(rf"^\[?{re.escape(mark)}[.)\]]?\s*", "", text)


def _mark(paragraph: Paragraph, called: set[str], body: Style) -> str | None:
    first = paragraph.lines[0]
    is_small = is_smaller(paragraph.style.size, body.size)
    if raised := opening_mark(first):
        return raised if is_small or raised in called else None
    level = LEVEL_MARK.match(first.text)
    if level and is_small and (level[1] in called or level[1][0] in "*∗†‡"):
        return level[1]
    return None


def _continues_note(note: Paragraph, paragraph: Paragraph, body: Style) -> bool:
    last, first = note.lines[-1], paragraph.lines[0]
    return (
        note.kind == "footnote"
        and paragraph.kind == "paragraph"
        and is_smaller(first.size, body.size)
        and same_size(first.size, last.size)
        and 0 < first.baseline - last.baseline < 1.9 * first.size
    )
