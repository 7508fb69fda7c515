"""What a question says about a table: its operators, its columns and its conditions on rows."""

import operator
import re
from calendar import month_name
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ayextractor.nlp.dates import MONTHS, Period, period_at
from ayextractor.nlp.quantities import Amount, is_ambiguous, read_amount
from ayextractor.nlp.words import content_terms, stem
from ayextractor.research.tables.columns import (
    MOST_STATEMENT_ROWS,
    Column,
    Columns,
    Unanswerable,
    is_blank,
    only_column,
)
from ayextractor.research.tables.question import (
    HeadMention,
    TableQuestion,
    ValueMention,
    VocabularyMatch,
    head_mentions,
    implied_columns,
    name_mentions,
    value_mentions,
)
from ayextractor.research.tables.vocabulary import (
    COMPARISONS,
    LAST_WORDS,
    NUMBERS,
    OPERATORS,
    OR_BEYOND,
    ORDINALS,
    RANKS,
    YES,
)

_AMOUNT = re.compile(
    r"[-−]?[$€£]?\d(?:[\d.,'’]*\d)?(?: \d{3})*"
    r"(?:[kKmM]\b| ?(?:thousand|million|billion|milliard)s?)?(?: ?[%€$£]| per ?cent)?(?!\w)"
)
_TESTS: dict[str, Callable[[float, float], bool]] = {
    name: getattr(operator, name) for name in ("gt", "ge", "lt", "le", "eq")
}
_SAID = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most", "eq": ""}
_SAID_OF_DATES = {"gt": "after", "ge": "from", "lt": "before", "le": "up to", "eq": "in"}
_TIME_WORDS = frozenset(("after", "before", "since", "until", "apres", "avant", "depuis"))


@dataclass(frozen=True)
class Condition:
    column: Column
    rows: frozenset[int]
    relation: str
    """Such as "is" or "is above"."""
    name: str
    span: range
    is_choice: bool = False
    """Whether it names a value, so that another on the same column is an alternative."""


class Bound(NamedTuple):
    """A number or a date in the question, and how a cell has to compare with it."""

    test: str
    span: range
    written: str
    amount: Amount | None
    period: Period | None


class ParsedQuestion:
    """A question, read against one table."""

    def __init__(self, text: str, columns: Columns, titles: Sequence[str]) -> None:
        self.question = question = TableQuestion(text)
        self.columns, self.titles = columns, titles
        self.title_words = content_terms(" ".join(titles))
        candidates = [m for m in value_mentions(question, columns) if not self._names_all_rows(m)]
        # Longer names go first: "Over 65" is no comparison, and "Average price" no average.
        longest = max((len(column.words) for column in columns.all), default=0)
        self.heads = self._heads(2, but=[m for m in candidates if len(m.span) > longest])
        values = [m for m in candidates if len(m.span) > 1 and question.take(m.span)]
        dated = [
            m for m in head_mentions(TableQuestion(text), columns, 1) if self._is_dated_head(m)
        ]
        self.heads += [m for m in dated if question.take(m.span)]
        bounds = list(self._bounds(candidates))
        self.operators = [
            found for found in question.phrases(OPERATORS) if question.take(found.span)
        ]
        end = range(len(question.words) - 1, len(question.words))
        if question.word(end.start) in LAST_WORDS and question.take(end):
            self.operators.append(VocabularyMatch(LAST_WORDS[question.word(end.start)], end))
        self.operators.sort(key=lambda found: found.span.start)
        self.places = self._places(bounds)
        # A word that is all of a value is not taken for a part of a head.
        whole = {column.words for column in columns.all}
        unlike = [m for m in candidates if (question.words[m.span.start].stem,) not in whole]
        self.heads += self._heads(1, but=unlike)
        values += [m for m in candidates if question.take(m.span)]
        names = name_mentions(question, columns)
        names = [m for m in names if not self._is_title(m.span) and question.take(m.span)]
        if any(
            at in v.span
            for n in names
            for v in values
            for at in (n.span.start - 1, n.span.stop)
            if n.texts.keys() & v.texts.keys()
        ):
            raise Unanswerable  # "New Mexico" is neither New York nor Mexico.
        self.has_partial_names = bool(names)
        values += names
        self.heads += self._implied_heads()
        self.heads.sort(key=lambda mention: mention.span.start)
        conditions = [*map(self._choice, values), *self._flags()]
        conditions += [*filter(None, map(self._comparison, bounds)), *self._months()]
        self.conditions = self._negated(sorted(conditions, key=lambda each: each.span.start))

    def has(self, *meanings: str) -> VocabularyMatch | None:
        return next((found for found in self.operators if found.meaning in meanings), None)

    def unused(self, *kinds: str) -> list[HeadMention]:
        return [m for m in self.heads if not m.is_used and m.columns[0].kind in kinds]

    def select(self, conditions: list[Condition], *, with_totals: bool = False) -> list[int]:
        """Values of one column are alternatives; all other conditions have to hold together."""
        chosen: dict[Column, frozenset[int]] = {}
        for each in (each for each in conditions if each.is_choice):
            chosen[each.column] = chosen.get(each.column, frozenset()) | each.rows
        needed = [*chosen.values(), *(each.rows for each in conditions if not each.is_choice)]
        among = self.columns.records + (self.columns.totals if with_totals else [])
        return sorted(set(among).intersection(*needed))

    def _heads(self, fewest_words: int, but: list[ValueMention]) -> list[HeadMention]:
        """The heads that the free words name, leaving out the words of these values."""
        held = {at for mention in but for at in mention.span} & self.question.free
        self.question.free -= held
        found = head_mentions(self.question, self.columns, fewest_words)
        self.question.free |= held
        return found

    def _implied_heads(self) -> Iterator[HeadMention]:
        named = {column for mention in self.heads for column in mention.columns}
        for at in self.question.leftover():
            if found := implied_columns(self.question, range(at, at + 1), self.columns):
                self.question.take(range(at, at + 1))
                if named.isdisjoint(found):
                    yield HeadMention(found, range(at, at + 1))

    def _is_dated_head(self, mention: HeadMention) -> bool:
        word = self.question.written(mention.span)
        return len(mention.span) == 1 and (word[-1].isdecimal() or word.lower() in MONTHS)

    def _names_all_rows(self, mention: ValueMention) -> bool:
        """In airports.csv, "airport" does not mean the one row that has it in a cell."""
        is_long = len(self.columns.records) > MOST_STATEMENT_ROWS
        rows = sum(len(c.by_text[text]) for c, texts in mention.texts.items() for text in texts)
        is_common = self.question.written(mention.span).islower()
        return is_long and is_common and rows < 3 and self._is_title(mention.span)

    def _is_title(self, span: range) -> bool:
        return content_terms(self.question.written(span)) <= self.title_words

    def _places(self, bounds: list[Bound]) -> range:
        """The places that a ranking asks for, from 0: the first, the top three, or the second."""
        question = self.question
        if (rank := self.has(*RANKS)) is None:
            return range(1)
        for at in sorted(question.free):
            word, span = question.word(at), range(at, at + 1)
            if word in ORDINALS and not question.gap(span, rank.span) and question.take(span):
                return range(ORDINALS[word] - 1, ORDINALS[word])
            if word in NUMBERS and question.take(span):
                return range(NUMBERS[word])
        for bound in bounds:
            is_before = bound.span.stop == rank.span.start
            is_led = question.word(bound.span.start - 1) in ("which", "les", "top", "bottom")
            if (
                bound.test == "eq"
                and re.fullmatch(r"\d\d?", bound.written)
                and (is_before or is_led)
            ):
                bounds.remove(bound)
                return range(int(bound.written))
        return range(1)

    def _bounds(self, values: list[ValueMention]) -> Iterator[Bound]:
        question = self.question
        before = {f.span.stop: f for f in reversed(question.phrases(COMPARISONS))}
        after = {f.span.start: f for f in question.phrases(OR_BEYOND)}
        named = {mention.span.start for mention in values}
        for at in range(len(question.words)):
            if (bound := self._bound_at(at)) is None:
                continue
            lead, trail = before.get(at), after.get(bound.span.stop)
            joined = question.word(bound.span.stop) in ("and", "to", "et", "a")
            upper = self._bound_at(bound.span.stop + 1) if joined else None
            if lead and lead.meaning == "between" and upper and not self._is_change():
                question.take(span := range(lead.span.start, upper.span.stop))
                yield bound._replace(test="ge", span=span)
                yield upper._replace(test="le", span=span)
            elif found := trail or (lead if lead and lead.meaning != "between" else None):
                span = range(min(found.span.start, at), max(found.span.stop, bound.span.stop))
                question.take(span)
                yield bound._replace(test=found.meaning, span=span)
            elif at not in named and question.take(bound.span):
                yield bound

    def _is_change(self) -> bool:
        words = ((word.text,) for word in self.question.words)
        return any(OPERATORS.get(word) in ("change", "difference") for word in words)

    def _bound_at(self, at: int) -> Bound | None:
        question = self.question
        if at not in question.free:
            return None
        start = question.words[at].start
        dated = period_at(question.text, start, day_first=None)
        while (
            start and question.text[start - 1] in "-−$€£" and not question.text[start - 2].isalnum()
        ):
            start -= 1
        number = _AMOUNT.match(question.text, start)
        if dated and number and number.end() > dated[1]:
            dated = None
        end = dated[1] if dated else number.end() if number else 0
        if not end:
            return None
        written = question.text[start:end]
        span = range(at, sum(word.start < end for word in question.words))
        amount = read_amount(re.sub(r"(?<=\d)[kK]$", " thousand", written), "en")
        if amount and is_ambiguous(written) and self.columns.table.decimal_mark(0) == ",":
            amount = read_amount(written, "en", "," if "." in written else ".")
        return Bound("eq", span, written, amount, dated[0] if dated else None)

    def _near(self, span: range, columns: list[Column], most: int) -> Column | None:
        """The column named closest to some words, and at most so many content words away."""
        mentions = [m for m in self.heads if any(column in columns for column in m.columns)]
        mentions.sort(key=lambda m: (self.question.gap(m.span, span), m.span.start != span.stop))
        if not mentions or self.question.gap(mentions[0].span, span) > most:
            return None
        mentions[0].columns = [column for column in mentions[0].columns if column in columns]
        return mentions[0].use()

    def _choice(self, mention: ValueMention) -> Condition:
        rows = {
            column: frozenset(at for text in texts for at in column.by_text[text])
            for column, texts in mention.texts.items()
        }
        filled = {*self.columns.records, *self.columns.totals}
        rows = {column: own for column, own in rows.items() if own & filled} or rows
        column = self._near(mention.span, list(rows), 0)
        if column is None:
            column = next(iter(rows))
            is_bare_number = self.question.written(mention.span).isdecimal()
            if len(set(rows.values())) > 1 or (is_bare_number and len(rows[column]) > 1):
                raise Unanswerable
        said = self.question.written(mention.span)
        endings = tuple(f" {text.lower()}" for text in mention.texts[column])
        is_common = said.islower() and said.endswith("s")
        if is_common and any(text.lower().endswith(endings) for text in column.by_text):
            raise Unanswerable  # "engineers" may take in "Senior Engineer".
        return Condition(column, rows[column], "is", min(mention.texts[column]), mention.span, True)

    def _flags(self) -> Iterator[Condition]:
        """To name a column of yes and no, as in "are insured", is to ask for the yeses."""
        for mention in self.unused("flag") if self.question.opening != "whether" else ():
            column = mention.use()
            rows = frozenset(at for at, text in enumerate(column.texts) if text.casefold() in YES)
            yield Condition(column, rows, "is", "yes", mention.span)

    def _comparison(self, bound: Bound) -> Condition | None:
        words = {self.question.word(at) for at in bound.span}
        numeric = [column for column in self.columns.all if column.kind == "number"]
        dates = [column for column in self.columns.all if column.kind == "date"]
        is_timely = bound.test == "eq" or words & _TIME_WORDS or not bound.written.isdecimal()
        counted = [
            m for m in self.heads if m.span.start == bound.span.stop and m.columns[0] in numeric
        ]
        if bound.period and not (counted and bound.test != "eq"):
            column = None if is_timely else self._near(bound.span, numeric, 0)
            if column:
                return _against_amount(column, bound)
            if dates:
                return _against_period(self.date_column(bound.span), bound)
            if bound.test == "eq" and self._is_title(bound.span):
                return None
            raise Unanswerable
        implied = implied_columns(self.question, bound.span, self.columns)
        column = self._near(bound.span, implied or numeric, 0 if bound.test == "eq" else 1)
        if column is None and bound.test != "eq":
            in_unit = [c for c in numeric if self._has_unit(c, bound)]
            named = [m.columns[0] for m in self.unused("number") if len(m.columns) == 1]
            column = only_column(implied or in_unit or (numeric if len(numeric) == 1 else named))
        if column is None:
            raise Unanswerable
        self.take_unit_words(column)
        return _against_amount(column, bound)

    def _has_unit(self, column: Column, bound: Bound) -> bool:
        following = self.question.words[bound.span.stop : bound.span.stop + 1]
        said = {bound.amount.unit.lower() if bound.amount else "", *(w.stem for w in following)}
        return bool(said & column.unit_words)

    def take_unit_words(self, column: Column) -> None:
        words = enumerate(self.question.words)
        self.question.free -= {at for at, word in words if word.stem in column.unit_words}

    def date_column(self, span: range) -> Column:
        dates = [column for column in self.columns.all if column.kind == "date"]
        if len(dates) > 1:
            said = {word.stem for word in self.question.words}
            named = [column for column in dates if said & (column.content_words - {"date"})]
            return self._near(span, dates, 1) or only_column(named)
        return self._near(span, dates, 0) or only_column(dates)

    def _months(self) -> Iterator[Condition]:
        """A month without its year."""
        for at in self.question.leftover():
            span, month = range(at, at + 1), MONTHS.get(self.question.word(at))
            if month and self.question.word(at - 1) in ("in", "en", "for", "during", "of", "and"):
                column = self.date_column(span)
                periods = column.periods()
                if any(p and p.first.month != p.last.month for p in periods):
                    raise Unanswerable
                rows = frozenset(n for n, p in enumerate(periods) if p and p.first.month == month)
                self.question.take(span)
                yield Condition(column, rows, "is in", month_name[month], span, True)

    def _negated(self, conditions: list[Condition]) -> list[Condition]:
        for found in (found for found in self.operators if found.meaning == "negation"):
            following = [each for each in conditions if each.span.start >= found.span.stop]
            if not following or self.question.gap(found.span, following[0].span) > 1:
                raise Unanswerable
            # "not in Chile or Peru" leaves out both.
            for each in (each for each in following if each.column is following[0].column):
                if not each.is_choice and each is not following[0]:
                    raise Unanswerable
                texts = each.column.texts
                rows = frozenset(
                    at
                    for at, text in enumerate(texts)
                    if at not in each.rows and (not is_blank(text) or each.column.kind == "flag")
                )
                relation = f"is not{each.relation[2:]}"
                opposite = replace(each, rows=rows, relation=relation, is_choice=False)
                conditions[conditions.index(each)] = opposite
        return conditions


def _against_amount(column: Column, bound: Bound) -> Condition:
    if bound.amount is None:
        raise Unanswerable
    limit, unit = bound.amount
    values = column.values(range(len(column.texts)))
    units = {value.unit for value in values.values()}
    is_foreign = unit and any(u.name for u in units) and stem(unit.lower()) not in column.unit_words
    # Under "in thousands", 400 may mean either what the cell shows or what it is worth.
    if is_foreign or any(1 < u.scale > abs(limit) > 0 for u in units):
        raise Unanswerable
    rows = frozenset(at for at, value in values.items() if _TESTS[bound.test](value.number, limit))
    return Condition(column, rows, f"is {_SAID[bound.test]}".strip(), bound.written, bound.span)


def _against_period(column: Column, bound: Bound) -> Condition:
    assert bound.period
    first, last = bound.period
    low, high = {
        "gt": (last.toordinal() + 1, 10**7),
        "ge": (first.toordinal(), 10**7),
        "lt": (0, first.toordinal() - 1),
        "le": (0, last.toordinal()),
        "eq": (first.toordinal(), last.toordinal()),
    }[bound.test]
    rows = set()
    for at, period in enumerate(column.periods(years_only=bound.period.is_year)):
        if period and period.last.toordinal() >= low and period.first.toordinal() <= high:
            if period.first.toordinal() < low or period.last.toordinal() > high:
                raise Unanswerable  # The cell is a year, and the question asks for a month of it.
            rows.add(at)
    if not rows:
        raise Unanswerable  # The table does not reach that time, which is not to say "none".
    relation = "is" if first == last and bound.test == "eq" else f"is {_SAID_OF_DATES[bound.test]}"
    return Condition(
        column, frozenset(rows), relation, bound.written, bound.span, bound.test == "eq"
    )
