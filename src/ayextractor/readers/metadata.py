"""Where a document says who wrote it, what it is called and when it came out."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from ayextractor.core.models.documents import Block, ExtractionResult
from ayextractor.nlp.known_names import GIVEN_NAMES, plain
from ayextractor.nlp.languages import LEXICONS
from ayextractor.readers.dates import written_date
from ayextractor.readers.standard_headings import title_key

Particular = Literal["authors", "title", "published", "received", "accepted", "dated"]

OPENING_BLOCKS = 40
PROSE_CHARACTERS = 200
"""The opening ends at the first paragraph of the text itself that is this long."""
LONGEST_NAME_WORDS = 6

_LEXICON = LEXICONS["en"]
_CREDIT = re.compile(r"(?:(?:authors?|auteurs?) ?:|(?:written|prepared) by:?) +(.+)", re.I)
_FURTHER_LABEL = re.compile(r"\w ?: ")
_BY = re.compile(r"(?:by|par) +(.+)", re.IGNORECASE)
_MARKS = re.compile(
    r" ?\[\^?[\w,* -]{1,12}\]|[*∗†‡§¶⁰¹²³⁴⁵⁶⁷⁸⁹]|,? \b(?:M\.?D|Ph\.?D|MSc|MPH)\b\.?"
)
_BETWEEN_NAMES = re.compile(r"(?:[,;·] ?| )(?:and|et|&) |[,;·] ?", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W\d_][^\W\d_]*(?:[.'’-]{1,2}[^\W\d_]+)*\.?")
_INITIAL = re.compile(r"(?:[A-Z]\.-?)+")
_DATE_LABELS: dict[Particular, re.Pattern[str]] = {
    "published": re.compile(
        r"(?:First published|Published|Publication [Dd]ate|^Posted|^Issued)"
        r"(?: online)?(?: on| in)?:? +"
    ),
    "received": re.compile(r"(?:Received|Submitted)(?: on)?:? +"),
    "accepted": re.compile(r"Accepted(?: on)?:? +"),
    "dated": re.compile(r"^(?:Dated?:? +)?"),
}


class Said(NamedTuple):
    """Words of the enriched text, and what they give."""

    start: int
    end: int
    value: str


class _Line(NamedTuple):
    block: Block
    text: str

    def giving(self, value: str) -> Said:
        return Said(self.block.start, self.block.end, value)


def find_particular(document: ExtractionResult, particular: Particular) -> list[Said]:
    """Nothing where the document leaves a doubt. Only authors may stand in several places."""
    first = list(islice(_lines(document), OPENING_BLOCKS))
    if particular == "title":
        return _title(first, document.title)
    opening = list(takewhile(_is_before_the_text, first))
    if particular == "authors":
        return _credited(opening) or _under_the_title(opening, document.title)
    apparatus = (
        line for line in _lines(document) if line.block.zone in ("front_matter", "boilerplate")
    )
    found = [] if particular == "dated" else _dates([*opening, *apparatus], particular)
    if particular == "dated" or (particular == "published" and not found):
        found = _dates([line for line in opening if line.block.kind != "heading"], "dated")
    return found[:1] if len({each.value for each in found}) == 1 else []


def _lines(document: ExtractionResult) -> Iterator[_Line]:
    for block in document.blocks:
        if block.kind in ("heading", "paragraph", "list_item") and block.zone != "toc":
            yield _Line(block, document.enriched_text[block.start : block.end])


def _is_before_the_text(line: _Line) -> bool:
    return not line.block.is_content or len(line.text) < PROSE_CHARACTERS


def _title(lines: list[_Line], title: str) -> list[Said]:
    for line in lines if title else ():
        if title_key(line.text.removeprefix("Title: ")) == title_key(title):
            return [line.giving(title)]
    return []


def _credited(opening: list[_Line]) -> list[Said]:
    """As in "Authors: …", or a line "by …". A book of many pieces has several of those."""
    labelled = [
        line.giving(found[1])
        for line in opening
        if (found := _CREDIT.fullmatch(line.text)) and not _FURTHER_LABEL.search(found[1])
    ]
    bylines = [
        line.giving(names)
        for line in opening
        if (found := _BY.fullmatch(line.text)) and (names := _names(found[1]))
    ]
    credits = labelled or bylines
    return credits if len(credits) == 1 else []


def _under_the_title(opening: list[_Line], title: str) -> list[Said]:
    """An article's authors. If one shares a line with an address, the list would lack them."""
    headed = (at for at, line in enumerate(opening) if title_key(line.text) == title_key(title))
    after = opening[next(headed, len(opening)) + 1 :]
    head = list(takewhile(lambda line: line.block.zone == "front_matter", after))
    found = [line.giving(names) for line in head if (names := _names(line.text))]
    unread = (line.text.split()[:2] for line in head if not _names(line.text))
    if not found or found[0].start != head[0].block.start or any(map(_shows_a_person, unread)):
        return []
    return found


def _names(text: str) -> str:
    """The text without its marks, if it is only the names of people."""
    text = _MARKS.sub("", text).strip(" ,.")
    names = [name.split() for name in _BETWEEN_NAMES.split(text) if name.strip()]
    is_list = all(map(_could_be_a_name, names)) and any(map(_shows_a_person, names))
    return text if is_list else ""


def _could_be_a_name(words: list[str]) -> bool:
    own = [word for word in words if word not in _LEXICON.name_particles]
    return (
        1 < len(own) <= LONGEST_NAME_WORDS
        and all(word[0].isupper() and _NAME_WORD.fullmatch(word) for word in own)
        and not any(
            _LEXICON.noun_types.get(word.lower()) in ("organization", "document") for word in own
        )
    )


def _shows_a_person(words: list[str]) -> bool:
    return plain(words[0]) in GIVEN_NAMES or any(map(_INITIAL.fullmatch, words[:-1]))


def _dates(lines: list[_Line], particular: Particular) -> list[Said]:
    found = []
    for block, text in lines:
        for label in _DATE_LABELS[particular].finditer(text):
            date = written_date(text[label.end() :])
            # With no label, a date counts only if it has the line to itself and is no bare year.
            if date and (label[0] or (date == text and not date.isdigit())):
                start = block.start + label.start()
                found.append(Said(start, start + len(label[0] + date), date))
    return found
