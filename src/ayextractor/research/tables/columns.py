"""A table as columns to compute over, without its totals."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from math import isclose
from typing import Literal

from ayextractor.nlp.dates import MONTHS, Period, period_at, shows_day_first
from ayextractor.nlp.quantities import is_ambiguous, is_year
from ayextractor.nlp.words import STOP_WORDS, content_terms, stem, words_of
from ayextractor.readers.table_heads import NO_VALUE
from ayextractor.readers.table_units import split_unit
from ayextractor.readers.tables import NOTE_MARKS, CellValue, Row, Table
from ayextractor.research.tables.vocabulary import (
    ADDITIVE,
    COUNTS,
    CURRENCY_WORDS,
    KEYS,
    NO,
    NUMBERED,
    YES,
)

SAMPLE = 60
LEAST_SERIAL = 1000
FEWEST_PARTS = 3
"""A row that is the sum of at least so many others is their total, whatever it is called."""
LEAST_UNNAMED_TOTAL = 50
"""Smaller numbers often add up by chance."""
MOST_STATEMENT_ROWS = 200
"""A longer table is a list of records, in which "Total Wine" is a name."""

_TOTAL = r"(?:sub[- ]?|sous[- ]|grand )?tota(?:ls?|ux)(?: général)?"
_BARE_TOTAL = re.compile(
    rf"\W*(?:{_TOTAL}|sum|somme|average|mean|median|moyenne|all|overall|ensemble)(?: \(.*\))?\W*",
    re.IGNORECASE,
)
_NAMED_TOTAL = re.compile(rf"^(?:{_TOTAL}|all)\b|\b{_TOTAL}$|^of which|^dont\b", re.IGNORECASE)
_INNER_CAPITAL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=FY)(?=\d)")
_MEASURED = re.compile(r"[\d.,]+ ?[±/(–]")
_INEXACT = re.compile(r"^[<>≤≥]|^(?:over|under|more|less|at|up|plus|moins)\b", re.IGNORECASE)
_PERIODS = {
    "Year": re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)"),
    "Quarter": re.compile(r"\b[QT][1-4]\b"),
    "Month": re.compile(rf"\b(?:{'|'.join(sorted(MONTHS))})\b", re.IGNORECASE),
}

Place = tuple[Row, int]


class Unanswerable(Exception):
    """The question is not plainly one for this table, or the table cannot settle it."""


@dataclass(eq=False)
class Column:
    table: Table
    head: str
    texts: list[str]
    rows: list[Row]
    index: int | list[int]
    """Its position. For a transposed row, the positions of the row's cells."""
    is_label: bool = False

    def place(self, at: int) -> Place:
        if isinstance(self.index, int):
            return self.rows[at], self.index
        return self.rows[0], self.index[at]

    def value(self, at: int) -> CellValue | None:
        return self.table.value(*self.place(at))

    def values(self, rows: Iterable[int]) -> dict[int, CellValue]:
        """The values of the cells that are not blank. All must be plain numbers in one unit."""
        found = {}
        for at in rows:
            if (text := self.texts[at]) in self.by_text:
                if (value := self.value(at)) is None or _INEXACT.search(text):
                    raise Unanswerable
                found[at] = value
        names = {stem(name.lower()) for name in {value.unit.name for value in found.values()}}
        # Accounts put the currency's sign on the first row only, and a zero needs no unit.
        named = [value.unit for value in found.values() if value.unit.name]
        bare = any(value.number and not value.unit.name for value in found.values())
        if len(names - {""}) > 1 or (bare and named and not named[0].is_money):
            raise Unanswerable
        if bare and len({value.unit.scale for value in found.values()}) > 1:
            raise Unanswerable
        # Beside "870", "1.200" may be more or less.
        dotted = {"." in self.texts[at] for at in found} if self.is_ambiguous else set()
        if len(dotted) > 1:
            raise Unanswerable
        return found

    @cached_property
    def is_ambiguous(self) -> bool:
        """Whether it holds the likes of 1.200, and nothing says which mark is the decimal one."""
        has_any = any(is_ambiguous(text) for text in self.by_text if "." in text[-6:])
        return has_any and self.table.decimal_mark(self.place(0)[1]) is None

    @cached_property
    def name(self) -> str:
        return split_unit(self.head)[0] or self.head

    @property
    def title(self) -> str:
        """Its name in an answer's sentence."""
        has_letters = sum(map(str.isalpha, self.name)) > 1
        return self.name if has_letters or (self.name and not self.is_label) else "the label"

    @property
    def has_figures(self) -> bool:
        """Whether it may hold measures, though too oddly written to be read."""
        sample = list(islice(self.by_text, SAMPLE))
        return 2 * sum(bool(_MEASURED.match(text)) for text in sample) > len(sample)

    @property
    def is_count(self) -> bool:
        """Whether its numbers say how many there are of what a row names."""
        first = self.words[0] if self.words else ""
        is_named = first in COUNTS - {"total"} or self.name.lower().startswith("units")
        return self.kind == "number" and (is_named or "stock" in self.words[-1:])

    @property
    def is_additive(self) -> bool:
        return self.is_count or bool(ADDITIVE & self.content_words)

    @cached_property
    def unit_words(self) -> frozenset[str]:
        """The words by which a question may name its unit."""
        values = (self.value(places[0]) for places in islice(self.by_text.values(), 3))
        units = " ".join([self.head, *(value.unit.words for value in values if value)])
        words = set(content_terms(units) - self.content_words)
        for names in CURRENCY_WORDS.items():
            words.update(names if words.intersection(names) else ())
        return frozenset(words | ({"%", "percent"} if "%" in units else set()))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The stems of the head, without its unit."""
        found = tuple(map(stem, words_of(_INNER_CAPITAL.sub(" ", self.name))))
        return found if len(found) < 3 or not self._is_unit(found[-1]) else found[:-1]

    def _is_unit(self, word: str) -> bool:
        return "_" in self.head and len(word) <= 2 and word not in KEYS

    @cached_property
    def content_words(self) -> frozenset[str]:
        return frozenset(self.words) - STOP_WORDS

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, text in enumerate(self.texts):
            found[text].append(at)
        return {text: places for text, places in found.items() if not is_blank(text)}

    @cached_property
    def kind(self) -> Literal["number", "date", "flag", "text"]:
        if self.is_label and isinstance(self.index, list):
            return "date" if self.head == "Year" else "text"
        sample = [(text, places[0]) for text, places in islice(self.by_text.items(), SAMPLE)]
        texts = [text for text, _ in sample]
        if texts and {text.casefold() for text in texts} <= YES | NO:
            return "flag"
        dated = sum(period_in(text, day_first=True) is not None for text in texts)
        if dated > 0.8 * len(texts) and not (all(map(is_year, texts)) and self._counts_things()):
            return "date"
        values = [value for _, at in sample if (value := self.value(at))]
        return (
            "number" if 2 * len(values) > len(sample) and not self._identifies(values) else "text"
        )

    def _counts_things(self) -> bool:
        """Whether numbers that could be years are amounts."""
        timely = r"(?i)year|yr|ann[ée]e|date|since|built|born|ed\b|ée?\b|start|end|season|period"
        return not self.is_label and not re.search(timely, self.head)

    def _identifies(self, values: list[CellValue]) -> bool:
        """Whether its numbers are identifiers: by a head such as "Order no.", or as a series."""
        if any(value.unit.words or not value.number.is_integer() for value in values):
            return False
        last = self.words[-1] if self.words else ""
        if (last in KEYS and len(self.words) > 1) or last in KEYS - COUNTS:
            return True
        numbers = [value.number for value in values]
        is_dense = len(numbers) > 2 and max(numbers) - min(numbers) < 2 * len(numbers)
        is_unique = len(self.by_text) >= len(self.texts) - 1
        is_plural = self.name.lower().endswith("s")
        is_serial = is_dense and is_unique and min(numbers) >= LEAST_SERIAL
        return not is_plural and (is_serial or (last in NUMBERED and len(self.words) == 1))

    @cached_property
    def day_first(self) -> bool | None:
        shown = {shows_day_first(text) for text in self.by_text} - {None}
        if not shown and self.table.block.language == "fr":
            return True
        return shown.pop() if len(shown) == 1 else None

    def periods(self, *, years_only: bool = False) -> list[Period | None]:
        """A year is the same whichever way round the day and the month are."""
        day_first = True if years_only and self.day_first is None else self.day_first
        read = {text: period_in(text, day_first=day_first) for text in self.by_text}
        found = []
        for at, text in enumerate(self.texts):
            exact = self.table.exact(*self.place(at)) if isinstance(self.index, int) else None
            period = Period(exact, exact) if isinstance(exact, date) else read.get(text)
            if period is None and text in read:
                raise Unanswerable
            found.append(period)
        return found


@dataclass(frozen=True)
class Columns:
    """`records` are the positions that hold data: not totals, and not the names of groups."""

    table: Table
    all: list[Column]
    label: Column
    records: list[int]
    totals: list[int]
    is_nested: bool = False
    """Whether some rows may be sums or parts of others, so that adding up would count twice."""


def only_column(columns: list[Column]) -> Column:
    if len(columns) != 1:
        raise Unanswerable
    return columns[0]


def is_blank(text: str) -> bool:
    return len(text) < 5 and NO_VALUE.fullmatch(text) is not None


def period_in(text: str, *, day_first: bool | None) -> Period | None:
    found = period_at(text, day_first=day_first)
    return found[0] if found and found[1] == len(text) else None


def columns_of(table: Table) -> Columns:
    rows = table.rows
    columns = [
        Column(table, head.strip(NOTE_MARKS), [row.texts[at] for row in rows], rows, at)
        for at, head in enumerate(table.heads)
    ]
    label = columns[table.label_column]
    label.is_label = True
    # A label with nothing beside it names a group only if rows with values follow.
    lone = [table.width > 2 and row.texts.count("") == table.width - 1 for row in rows]
    is_short = len(rows) <= MOST_STATEMENT_ROWS
    groups = {at for at in range(len(rows) - 1) if lone[at] and label.texts[at] and is_short}
    filled = [at for at in range(len(rows)) if at not in groups and rows[at].texts != table.heads]
    totals, is_nested = _totals(columns, label, filled)
    if groups:
        columns.append(
            Column(table, "the group", [row.group for row in rows], rows, table.label_column)
        )
    records = [at for at in filled if at not in totals]
    return Columns(table, columns, label, records, sorted(totals), is_nested)


def by_period(table: Table) -> Columns:
    """Where the heads are years, quarters or months, each row as a column of values over time."""
    for name, pattern in _PERIODS.items():
        found = {at: pattern.findall(head) for at, head in enumerate(table.heads)}
        places = [at for at, own in found.items() if len(own) == 1 and at > table.label_column]
        is_series = len({pattern.sub("", table.heads[at]) for at in places}) == 1 < len(places)
        if is_series and len(table.rows) <= MOST_STATEMENT_ROWS:
            texts = [found[at][0] for at in places]
            label = Column(table, name, texts, table.rows[:1], places, is_label=True)
            rows = [
                Column(table, table.label(row), [row.texts[at] for at in places], [row], places)
                for row in table.rows
            ]
            return Columns(table, [label, *rows], label, list(range(len(places))), [])
    raise Unanswerable


def _totals(columns: list[Column], label: Column, filled: list[int]) -> tuple[set[int], bool]:
    """The rows that sum up others, and whether any more might."""
    numeric = [column for column in columns if column.kind == "number" and not column.is_label]
    named = [column for column in columns[:3] if column not in numeric]
    is_short = len(filled) <= MOST_STATEMENT_ROWS

    def called(pattern: re.Pattern[str], *, whole: bool) -> set[int]:
        fits = pattern.fullmatch if whole else pattern.search
        return {
            at
            for column in named
            for text, places in column.by_text.items()
            # "Average" in many rows is a grade, and "All" a choice.
            if fits(text) and ("otal" in text.lower() or (column.is_label and len(places) == 1))
            for at in places
        }

    totals = called(_BARE_TOTAL, whole=True)
    worded = [column for column in columns if column not in numeric]
    # A total has no address or date of its own, as a firm called "Total Wine" does.
    doubtful = {
        at
        for at in called(_NAMED_TOTAL, whole=False) - totals
        if sum(bool(column.texts[at]) for column in worded) <= 2
    }
    marked = doubtful | {at for at in filled if named and not any(c.texts[at] for c in named)}

    def is_total(at: int, parts: list[int]) -> bool:
        is_marked = at in marked
        return (is_marked or is_short) and _adds_up(at, parts, numeric, is_marked=is_marked)

    parts: list[int] = []
    for at in filled:
        if at in totals or is_total(at, parts):
            totals.add(at)
            parts = []
        else:
            parts.append(at)
    for at in sorted({*filled[:1], *filled[-1:]} - totals):
        if is_total(at, [other for other in filled if other != at and other not in totals]):
            totals.add(at)
    return totals, is_short and bool(doubtful - totals)


def _adds_up(total: int, parts: list[int], columns: list[Column], *, is_marked: bool) -> bool:
    """Whether a row sums its parts: in one column if it is marked as a total, else in most."""
    agree, tried = 0, 0
    for column in columns[:SAMPLE]:
        if (whole := column.value(total)) and whole.number:
            numbers = [value.number for at in parts if (value := column.value(at)) and value.number]
            is_significant = (
                len(numbers) >= FEWEST_PARTS and abs(whole.number) >= LEAST_UNNAMED_TOTAL
            )
            is_equal = isclose(sum(numbers), whole.number, rel_tol=2e-3 if is_marked else 1e-4)
            agree += is_equal and (is_marked or is_significant)
            tried += 1
    return agree > 0 if is_marked else 2 * agree > tried
