"""The title and the headings with their levels, from the outline or else from the type."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ayextractor.readers.pdf.page import Style, is_smaller
from ayextractor.readers.pdf.paragraphs import Paragraph, is_bold
from ayextractor.readers.pdf.text_patterns import (
    BULLET,
    CONTENTS_ENTRY,
    SECTION_NUMBER,
    ends_sentence,
)
from ayextractor.readers.standard_headings import title_key

LARGER = 1.12
MAX_LETTERS = 160
MAX_LINES = 4
MAX_LEVEL = 6
NOT_A_LABEL = re.compile(r"^\W|[/=@]|, \w+$")
NOTICE_FIELD = re.compile(r"AGENC(Y|IES): ")
NUMBERING = re.compile(
    r"((chapter|appendix|part|section|chapitre) )?([\d.]+|[ivx]+\.|[a-z][.\d]*) "
)


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


class HeadingStyle(NamedTuple):
    """What sets headings of one level apart. A greater look is a higher level."""

    size: int
    bold: bool
    capitals: bool


def title_paragraph(paragraphs: Sequence[Paragraph], body: Style) -> Paragraph | None:
    """The largest text of the first page, if no other page has text as large."""
    if subject := _subject_of_notice(paragraphs):
        return subject
    candidates = [
        p
        for p in paragraphs
        if p.kind == "paragraph" and p.style.size >= LARGER * body.size and _could_be_heading(p)
    ]
    first = [p for p in candidates if p.page == 1]
    if not first:
        return None
    title = max(first, key=lambda p: (round(p.style.size), p.style.bold))
    rivals = (p for p in candidates if p is not title and _look(p) >= _look(title))
    if SECTION_NUMBER.match(title.text) or sum(1 for _ in rivals) > (title is paragraphs[0]):
        return None
    return title


def mark_headings(
    paragraphs: Sequence[Paragraph],
    title: Paragraph | None,
    outline: Sequence[Bookmark],
    body: Style,
) -> None:
    plain = [p for p in paragraphs if p.kind == "paragraph" and p.zone is None and p is not title]
    listed = _in_outline(plain, outline)
    headings = [p for p in plain if p in listed or _looks_like_heading(p, body)]
    levels = _levels(headings, listed)
    above: list[int] = []
    for heading in headings:
        # A level is the count of higher headings that it stands under, so none is skipped.
        above = [*(level for level in above if level < levels[heading]), levels[heading]]
        heading.kind = "heading"
        heading.level = min(len(above) + (title is not None), MAX_LEVEL)
    if title:
        title.kind, title.level = "heading", 1


def _subject_of_notice(paragraphs: Sequence[Paragraph]) -> Paragraph | None:
    """In an official gazette the largest type is the masthead, and the subject heads the fields."""
    for paragraph, following in pairwise(takewhile(lambda p: p.page == 1, paragraphs)):
        if NOTICE_FIELD.match(following.text) and all(map(is_bold, paragraph.lines)):
            return paragraph
    return None


def _in_outline(paragraphs: list[Paragraph], outline: Sequence[Bookmark]) -> dict[Paragraph, int]:
    wanted: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for bookmark in outline:
        wanted[bookmark.page, _wording(bookmark.title)].append(bookmark.level)
    return {
        paragraph: levels.pop(0)
        for paragraph in paragraphs
        if len(paragraph.lines) <= MAX_LINES
        and (wording := _wording(paragraph.text))
        and (levels := wanted.get((paragraph.page, wording)))
    }


def _wording(title: str) -> str:
    text = " ".join(title.casefold().split())
    numbering = NUMBERING.match(text)
    return title_key(text[numbering.end() :] if numbering else text)


def _could_be_heading(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return (
        len(paragraph.lines) <= MAX_LINES
        and len(text) <= MAX_LETTERS
        and sum(map(str.isalpha, text)) >= max(2, 0.4 * len(text))
        and not (
            BULLET.match(text) or CONTENTS_ENTRY.search(text) or text.endswith((",", ";", "-"))
        )
    )


def _looks_like_heading(paragraph: Paragraph, body: Style) -> bool:
    if paragraph.aside or not _could_be_heading(paragraph):
        return False
    text, style = paragraph.text, paragraph.style
    is_sentence = ends_sentence(text) and not text.endswith((":", "?"))
    if style.size >= LARGER * body.size:
        return not (is_sentence and len(text) > 60)
    if is_sentence or text[0].islower() or style.size < 0.75 * body.size:
        return False
    if all(map(is_bold, paragraph.lines)) and not body.bold:
        return not re.search(r": \S.*\d", text)
    if is_smaller(style.size, body.size) or len(paragraph.lines) > 2 or NOT_A_LABEL.search(text):
        return False
    is_italic = style.italic and not body.italic and not text.endswith(")")
    if is_italic:
        return bool(SECTION_NUMBER.match(text)) or len(text) < 60
    return text.isupper() and not text.endswith(":") and sum(map(str.isalpha, text)) > 5


def _look(paragraph: Paragraph) -> HeadingStyle:
    return HeadingStyle(round(paragraph.style.size), paragraph.style.bold, paragraph.text.isupper())


def _levels(headings: list[Paragraph], listed: dict[Paragraph, int]) -> dict[Paragraph, int]:
    """The outline decides, then a heading's number, then the rank of its look."""
    known: dict[HeadingStyle, int] = {}
    for heading, level in listed.items():
        known.setdefault(_look(heading), level)
    level = 0
    for look in sorted({_look(heading) for heading in headings}, reverse=True):
        level = known.setdefault(look, level + 1)
    levels = {}
    top_numbered = last_number = 0
    between: list[Paragraph] = []
    for heading in headings:
        number = SECTION_NUMBER.match(heading.text)
        depth = number[1].count(".") if number else 0
        is_next = number and last_number and number[1] == str(last_number + 1)
        level = (
            top_numbered + depth if top_numbered and (depth or is_next) else known[_look(heading)]
        )
        levels[heading] = listed.get(heading, level)
        if not number:
            between.append(heading)
        elif not depth:
            # What stands between two sections in their own type is a part of the first.
            for inner in between if is_next else ():
                levels[inner] += levels[inner] == top_numbered and inner not in listed
            top_numbered, last_number, between = levels[heading], int(number[1]), []
    return levels
