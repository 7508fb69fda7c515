"""Answers that a document gives by its layout: a table's cell, a section, or a whole list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ayextractor.research.answering.passages import Passage, Statement
from ayextractor.research.answering.points import Side, Support
from ayextractor.research.answering.values import amount_in, fits, kind_asked
from ayextractor.research.answering.verdicts import is_yes_or_no
from ayextractor.research.words import alike, listed, terms

BY_LAYOUT = 0.85
MOST_STATEMENTS = 8
MOST_SECTIONS = 3
LONGEST_ITEM_WORDS = 4
UNCUT_CHARACTERS = 600
"""A longer passage may have been cut from the next in the middle of a list."""

EMPTY_WORDS = terms(
    """list name give show use number amount value figure main key kind type record report register
    count issue make conduct perform complete pay carry hold earn produce receive"""
)
"""Words that a table or a heading does without. "Denied" or "sold" would change what is counted."""
_ALTERNATIVES = re.compile(r"\b(?:[a-z]+ or [a-z]+|fewer|less|higher|lower|change)\b")
_EXTREME = re.compile(
    r"(?<!\bat )\b(?:most|least|fewest|(?:low|small|high|larg|bigg|great|long|short|tall|deep|heavi"
    r"|light|old|young|cheap)est)\b"
)
_SEVERAL = re.compile(r"(?:list|name|(?:what|which|who) (?:are|were))\b", re.IGNORECASE)


def asks_for_several(question: str) -> bool:
    return _SEVERAL.match(question) is not None


def may_answer(question: str, statement: Statement) -> bool:
    """One row does not tell which is the highest, unless it says so."""
    extreme = _EXTREME.search(question.lower()) if statement.cells else None
    return extreme is None or extreme[0] in statement.text.lower()


def in_tables(question: str, statements: Iterable[Statement]) -> list[Support]:
    """The cells whose row and column the question names, where it asks for nothing besides."""
    asked = terms(question)
    needed = asked - EMPTY_WORDS - terms(" ".join(_ALTERNATIVES.findall(question)))
    among = (each for each in statements if may_answer(question, each))
    rows = [found for row in among if (found := _named_cells(row, asked))]
    namings = {each.met for each in rows}
    rows = [each for each in rows if not any(each.met < other for other in namings)]
    named = frozenset().union(*(each.met for each in rows))
    rows = [each for each in rows if has_all(needed, named | each.around)]
    figures = [each.row.source.document_id for each in rows if amount_in(each.cells[0])]
    if len({each.met for each in rows}) > 1 or len(figures) > len(set(figures)):
        # Several things are asked about, or one has several rows, as for each month.
        return [Support(tuple(each.row for each in rows), BY_LAYOUT)]

    def value(cells: Sequence[str]) -> str | None:
        is_one = len(cells) == 1 and not is_yes_or_no(question)
        return cells[0] if is_one and fits(cells[0], kind_asked(question)) else None

    return [Support((each.row,), BY_LAYOUT, value(each.cells)) for each in rows]


class _Named(NamedTuple):
    row: Statement
    cells: list[str]
    met: frozenset[str]
    """The question's terms that name the row and those cells' columns."""
    around: frozenset[str]


def _named_cells(row: Statement, asked: frozenset[str]) -> _Named | None:
    labels = [(column, cell) for column, cell in row.cells if _is_within(cell, asked)]
    named = terms(" ".join(cell for _, cell in labels))
    cells = _columns_named([each for each in row.cells if each not in labels], asked - named)
    if not (labels and cells):
        return None
    met = named.union(*(terms(column) for column, _ in cells))
    around = terms(" ".join([row.passage.heading, *(column for column, _ in labels)]))
    return _Named(row, [cell for _, cell in cells], met, around | row.passage.document_terms)


def under_headings(question: str, subject: str, passages: Iterable[Passage]) -> list[Side]:
    """The sections whose heading is what the question asks about their subject."""
    asked = terms(question) - EMPTY_WORDS - terms(subject)

    def is_titled(passage: Passage) -> bool:
        heading, rest = terms(passage.heading) - terms(subject), asked - passage.document_terms
        return bool(rest) and rest <= heading and len(heading - asked) <= len(rest)

    titled = sorted(filter(is_titled, passages), key=lambda p: (*_section(p), p.excerpt.start))
    sides: list[Side] = []
    for _, parts in groupby(titled, _section):
        said = [s for part in parts for s in part.statements if not s.is_signpost]
        if said:
            value = None if said[1:] else _together(said)
            is_cut = len(said) > MOST_STATEMENTS or _may_be_cut(said[-1])
            sides.append([Support(tuple(said[:MOST_STATEMENTS]), BY_LAYOUT, value, is_cut)])
    return sides[:MOST_SECTIONS]


def with_whole_list(support: Support, wanted: frozenset[str]) -> Support:
    """Where the question's words are in the line that opens a list, no one item is the answer."""
    holder, passage = support.statements[-1], support.statements[-1].passage
    opening = next((s for s in passage.statements if s.items and holder in (s, *s.items)), None)
    if opening is None or not wanted & opening.terms or wanted & holder.terms - opening.terms:
        return support
    items = opening.items
    is_cut = _may_be_cut(items[-1])
    statements = tuple(dict.fromkeys([*support.statements[:-1], opening, *items]))
    value = _together(items) if support.value and not is_cut else None
    return replace(support, statements=statements, value=value, is_cut=is_cut)


def _may_be_cut(last: Statement) -> bool:
    passage = last.passage
    return last is passage.statements[-1] and len(passage.excerpt.text) >= UNCUT_CHARACTERS


def _columns_named(
    cells: Sequence[tuple[str, str]], asked: frozenset[str]
) -> list[tuple[str, str]]:
    """To name "Net sales" is not to name "Sales"."""
    named = {each: terms(each[0]) for each in cells if _is_within(each[0], asked)}
    return [each for each, own in named.items() if not any(own < other for other in named.values())]


def _together(items: Sequence[Statement]) -> str | None:
    """As a short answer, if each is a few words."""
    texts = [item.text.rstrip(".,;") for item in items]
    is_short = all(len(text.split()) <= LONGEST_ITEM_WORDS for text in texts)
    return listed(texts) if is_short and all(item.kind != "code" for item in items) else None


def _section(passage: Passage) -> tuple[str, str]:
    return passage.source.filename, passage.heading


def _is_within(text: str, asked: frozenset[str]) -> bool:
    own = terms(text)
    return bool(own) and own <= asked


def has_all(needed: frozenset[str], found: frozenset[str]) -> bool:
    return all(alike(term) & found for term in needed)
