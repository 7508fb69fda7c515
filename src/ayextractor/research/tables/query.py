"""The rows that a question selects, and the part that each column it names has to play."""

import re
from collections.abc import Sequence
from functools import cached_property

from ayextractor.nlp.words import content_terms, singular
from ayextractor.readers.standard_headings import CAPTION
from ayextractor.research.tables.columns import Column, Columns, Unanswerable, only_column
from ayextractor.research.tables.conditions import ParsedQuestion
from ayextractor.research.tables.question import SHARED_LETTERS, implied_columns
from ayextractor.research.tables.vocabulary import (
    COMPARING,
    DAYS,
    FILLERS,
    MEASURE_HEADS,
    NAMES,
    PEOPLE,
    PLACES,
    RANKS,
    ROW_KINDS,
    ROW_WORDS,
    ROWS,
)

MAX_TITLE_WORDS = 2
"""Outside a spreadsheet, only so short a title says what the rows are: "Register of depots"."""
MAX_SUMMARY_COLUMNS = 4

_BROKEN_DOWN = re.compile(r"([^\W_]+)[\W_]+(?:by|per|par)(?![^\W_])", re.IGNORECASE)


class Query(ParsedQuestion):
    def __init__(self, text: str, columns: Columns, titles: Sequence[str]) -> None:
        super().__init__(text, columns, titles)
        self.table = columns.table
        self.rows = self.select(self.conditions)
        self.aggregate = next((name for name in ("median", "average", "sum") if self.has(name)), "")
        self._measures: set[Column] = set()

    def measure(self, span: range | None = None) -> Column:
        """The column of numbers that is asked about. `span` may imply it, as "cheapest" does."""
        numeric = [c for c in self.columns.all if c.kind == "number" and not c.is_label]
        implied = implied_columns(self.question, span, self.columns) if span else []
        named = self.unused("number")
        named = [m for m in named if not m.columns[0].content_words <= self.title_words] or named
        if named:
            named[0].columns = [c for c in named[0].columns if c in implied] or named[0].columns
            column = named[0].use()
        elif implied or (len(numeric) == 1 and not any(c.has_figures for c in self._others)):
            column = only_column(implied or numeric)
        elif self.has("count") and (counts := [c for c in numeric if c.is_count]):
            column = only_column(counts)
        elif not self.has("average") and (totals := [c for c in numeric if c.words == ("total",)]):
            column = only_column(totals)
        else:
            said = set(self.question.stems(self.question.leftover()))
            compared = {each.column for each in self.conditions}
            in_unit = [column for column in numeric if said & column.unit_words]
            column = only_column(in_unit or [column for column in numeric if column in compared])
        return self.measured(column)

    def measured(self, column: Column) -> Column:
        self.take_unit_words(column)
        self._measures.add(column)
        return column

    def target(self) -> Column | None:
        """The column whose text is asked for."""
        question, opening = self.question, self.question.opening
        asked = self.unused("text", "date")
        filtered = {each.column for each in self.conditions}
        asked = [mention for mention in asked if filtered.isdisjoint(mention.columns)] or asked
        if opening == "when":
            return self.date_column(asked[0].span if asked else range(1))
        noun = next((at for at in question.leftover() if question.is_asked_for(at)), None)
        if noun is not None and not any(question.is_asked_for(m.span.start) for m in asked):
            if question.words[noun].stem in DAYS:
                return self.date_column(range(noun, noun + 1))
            if question.words[noun].stem in self.row_nouns | ROWS:
                return self._names()
        if asked:
            plain = [mention for mention in asked if not mention.columns[0].is_label]
            return (asked if question.is_asked_for(asked[0].span.start) else plain or asked)[
                0
            ].use()
        if opening == "where":
            return only_column([c for c in self.columns.all if PLACES.intersection(c.words[-1:])])
        if opening == "who":
            texts = (column for column in self.columns.all if column.kind == "text")
            people = [column for column in texts if PEOPLE.intersection(column.words[-1:])]
            named = only_column(people) if people else self._names()
            if named.kind != "text" or isinstance(named.index, list):
                raise Unanswerable
            return named
        return self._names() if opening == "which" else None

    def counts_rows(self, noun: Sequence[int]) -> bool:
        """Whether a noun phrase names the rows. In "Staff by region", a row is not one of staff."""
        question, columns = self.question, self.columns.all
        free = [at for at in noun if at in question.free]
        if any(singular(question.word(at)) in ROW_WORDS for at in free[:1]):
            return True
        nouns = set(question.stems(noun))
        numeric = [column for column in columns if column.kind == "number"]
        has_counts = any(
            c.is_count or c.words[-1:] == ("total",) or c.name.isdecimal() for c in numeric
        )
        is_narrow = len(columns) <= MAX_SUMMARY_COLUMNS
        if len(self.rows) == 1 and any(each.column.is_label for each in self.conditions):
            return False
        broken_down = content_terms(" ".join(_BROKEN_DOWN.findall(" ".join(self.titles))))
        if nouns & self.row_nouns - broken_down:
            return bool(nouns & self._keyed) or not (has_counts and is_narrow)
        # In "How many females?" a value is the noun, unless a column may count them.
        is_value = not free and any(each.span.start in noun for each in self.conditions)
        return is_value and not (has_counts or is_narrow or any(c.is_additive for c in numeric))

    @cached_property
    def row_nouns(self) -> frozenset[str]:
        """What the rows may be called: by a title, by a head such as "Order date", or days."""
        if MEASURE_HEADS.intersection(self.columns.label.words):
            return frozenset()
        heads = {word for column in self.columns.all for word in column.words}
        nouns = set(self._keyed).union(
            *(kind for signs, kind in ROW_KINDS.items() if signs & heads)
        )
        for title in self.titles:
            number = CAPTION.match(title)
            words = content_terms(title[number.end() - 1 :] if number else title) - FILLERS
            if self.table.sheet or sum(map(str.isalpha, words)) <= MAX_TITLE_WORDS:
                nouns |= words
        dates = (column for column in self.columns.all if column.kind == "date")
        return frozenset(nouns | (DAYS if any(map(self._is_unique, dates)) else set()))

    def check_all_is_used(self) -> None:
        """Decline if any word of the question may have asked for something else."""
        question, compares = self.question, self.has(*COMPARING)
        known = self.title_words | self.row_nouns | ROWS
        used = self._measures | {each.column for each in self.conditions}
        heads = {word[:SHARED_LETTERS] for column in used for word in column.words}
        known |= {word.stem for word in question.words if word.stem[:SHARED_LETTERS] in heads}
        for mention in (mention for mention in self.heads if not mention.is_used):
            is_noun = any(column.kind == "text" and column.is_label for column in mention.columns)
            is_known = known.issuperset(question.stems(mention.span))
            if used.isdisjoint(mention.columns) and not is_noun and not is_known:
                raise Unanswerable
        known |= content_terms(" ".join(self.table.surroundings[:3]))
        known |= {"than"} if compares else set()
        for at in question.leftover():
            if question.word(at) in ("or", "ou"):
                if not (compares and len(self._measures) == 2):
                    self._check_alternatives(at)
            elif question.words[at].stem not in known:
                raise Unanswerable
        meanings = [found.meaning for found in self.operators]
        if sum(map(meanings.count, RANKS)) > 1 or {"average", "median"} <= set(meanings):
            raise Unanswerable
        is_in_percent = any("%" in column.unit_words for column in self._measures)
        if "percent" in meanings and not compares and not is_in_percent:
            raise Unanswerable

    def _check_alternatives(self, at: int) -> None:
        """An "or" may only stand between two values of one column."""
        before = [each for each in self.conditions if each.span.stop <= at][-1:]
        after = [each for each in self.conditions if each.span.start > at][:1]
        are_values = all(each.is_choice or each.relation == "is not" for each in before + after)
        if not (before and after and before[0].column is after[0].column and are_values):
            raise Unanswerable

    @property
    def _others(self) -> list[Column]:
        return [c for c in self.columns.all if c.kind == "text" and not c.is_label]

    @cached_property
    def _keyed(self) -> frozenset[str]:
        heads = (c.words for c in self.columns.all if c.kind != "number" and len(c.words) == 2)
        return frozenset(noun for noun, key in heads if key in ("id", "no", "number", "date"))

    def _names(self) -> Column:
        names = [
            column for column in self.columns.all if column.words[:1] and {*column.words} <= NAMES
        ]
        return names[0] if names else self.columns.label

    def _is_unique(self, column: Column) -> bool:
        return len({column.texts[at] for at in self.rows}) == len(self.rows)
