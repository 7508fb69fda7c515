"""The rows, or the groups of rows, with the highest or the lowest value."""

from collections import defaultdict
from typing import NamedTuple, TypeVar

from ayextractor.core.wording import counted
from ayextractor.research.tables.columns import Column, Unanswerable
from ayextractor.research.tables.query import Query
from ayextractor.research.tables.question import VocabularyMatch, implied_columns
from ayextractor.research.tables.results import (
    AGGREGATES,
    MAX_LISTED,
    Computed,
    cell_text,
    cells_named,
    computed,
    figure,
    left_out,
    where,
)
from ayextractor.research.tables.vocabulary import FREQUENCY, POSITIONS, RANKS, TIME_SPANS

Key = TypeVar("Key")

NAMESAKES = 0.9
"""With this share of different names, the few that repeat are different things."""

_OF_QUANTITY = frozenset(("most", "fewest", "least", "plus", "moins"))
_OF_ANY_MEASURE = frozenset(("highest", "lowest", "largest", "smallest", "biggest"))
_ORDINALS = ("", "second ", "third ")


class RankedLabels(NamedTuple):
    """What is ranked: a column's texts, or the years or months of its dates."""

    column: Column
    title: str
    by_row: dict[int, str]

    def groups(self, rows: list[int]) -> dict[str, list[int]]:
        members = defaultdict(list)
        for at in filter(self.by_row.__contains__, rows):
            members[self.by_row[at]].append(at)
        return members


def rank(query: Query) -> Computed:
    found, question = query.has(*RANKS), query.question
    assert found
    said = question.word(found.span[-1])
    implied = implied_columns(question, found.span, query.columns)
    if query.columns.is_nested:
        raise Unanswerable
    if found.meaning in ("latest", "earliest") or (said in ("oldest", "youngest") and not implied):
        return _rank_dates(query, found, said)
    names = _names(query)
    counted = query.has("count")
    nouns = question.noun_after((counted or found).span.stop)
    is_quantity = (said in _OF_QUANTITY and not implied) or counted is not None
    if said in FREQUENCY:
        if names is None:
            raise Unanswerable
        return _rank_groups(query, found, None, names)
    if names and is_quantity and not query.unused("number") and _counts_rows(query, nouns):
        return _rank_groups(query, found, None, names)
    column = query.measure(found.span)
    if POSITIONS.intersection(column.words[-1:]):
        raise Unanswerable  # The highest rank is the lowest number.
    is_summed = is_quantity or bool(query.aggregate)
    is_of_one_row = bool(implied) and said not in _OF_ANY_MEASURE
    return _rank_numbers(query, found, column, names, is_summed, is_of_one_row)


def _rank_numbers(
    query: Query,
    found: VocabularyMatch,
    column: Column,
    names: RankedLabels | None,
    is_summed: bool,
    is_of_one_row: bool,
) -> Computed:
    """Where a name has several rows, "most" asks for their sum and "longest" for the best one."""
    numbers = {at: value.number for at, value in column.values(query.rows).items()}
    repeats = names is not None and any(rows[1:] for rows in names.groups(list(numbers)).values())
    if not names or not repeats:
        if not names and query.aggregate not in ("", "sum"):
            raise Unanswerable
        return _rank_rows(query, found.meaning, column, numbers, names)
    if is_summed or (column.is_additive and names.title != names.column.title):
        return _rank_groups(query, found, column, names)
    are_namesakes = len(set(names.by_row.values())) > NAMESAKES * len(names.by_row)
    if is_of_one_row or (are_namesakes and not column.is_additive):
        return _rank_rows(query, found.meaning, column, numbers, names)
    by_group = _rank_groups(query, found, column, names)
    if column.is_additive:
        return by_group
    by_row = _rank_rows(query, found.meaning, column, numbers, names)
    if by_row.short_answer != by_group.short_answer:
        raise Unanswerable  # The best row and the best total differ, and either may be meant.
    return by_row


def _rank_dates(query: Query, found: VocabularyMatch, said: str) -> Computed:
    column = query.date_column(found.span)
    is_birth = {"birth", "born"} & column.content_words
    if found.meaning in ("highest", "lowest") and "peopl" in query.row_nouns and not is_birth:
        raise Unanswerable  # The oldest employee is not the first who was hired.
    periods = column.periods()
    days = {at: float(p.first.toordinal()) for at in query.rows if (p := periods[at])}
    order = "latest" if found.meaning == "latest" or said == "youngest" else "earliest"
    return _rank_rows(query, order, column, days, _names(query))


def _counts_rows(query: Query, nouns: list[int]) -> bool:
    named = (mention.columns[0] for mention in query.unused("text") if mention.span.start in nouns)
    is_key = any(c.is_label and len(c.by_text) >= len(query.columns.records) for c in named)
    return is_key or query.counts_rows(nouns)


def _names(query: Query) -> RankedLabels | None:
    question = query.question
    for at in question.leftover():
        if (form := TIME_SPANS.get(question.word(at))) and question.take(range(at, at + 1)):
            column = query.date_column(range(at, at + 1))
            periods = column.periods(years_only=form == "%Y")
            if form != "%Y" and any(period and period.is_year for period in periods):
                raise Unanswerable
            spans = {row: p.first.strftime(form) for row in query.rows if (p := periods[row])}
            return RankedLabels(column, f"the {question.word(at)} of {column.title}", spans)
    if (target := query.target()) is None:
        return None
    texts = {at: target.texts[at] for at in query.rows if target.texts[at] in target.by_text}
    return RankedLabels(target, target.title, texts)


def _rank_rows(
    query: Query, order: str, column: Column, numbers: dict[int, float], names: RankedLabels | None
) -> Computed:
    winners = _placed(numbers, order, query.places)
    if names and not names.by_row.keys() >= set(winners):
        raise Unanswerable
    labels = [names.by_row[at] if names else query.columns.label.texts[at] for at in winners]
    figures = [cell_text(column, at) for at in winners]
    details = (
        value + cells_named(column, [at]) + (f", for {label}" if label not in ("", value) else "")
        for at, label, value in zip(winners, labels, figures, strict=True)
    )
    sentence = (
        f"Among the {counted(len(numbers), 'row')}{where(query.conditions)}"
        f"{left_out(query, len(numbers), ',')} the {_ORDINALS[query.places.start]}{order} "
        f"{column.title} is {'; '.join(details)}."
    )
    short = ", ".join(dict.fromkeys(labels if names else figures))
    return computed(query, short, sentence, winners, column, *(names[:1] if names else ()))


def _rank_groups(
    query: Query, found: VocabularyMatch, column: Column | None, names: RankedLabels
) -> Computed:
    """By the sum or average of a column, or without one by the number of rows."""
    values = column.values(query.rows) if column else {}
    groups = names.groups(list(values) if column else query.rows)
    how = query.aggregate or "sum"
    scores = {
        name: AGGREGATES[how]([values[at].number for at in rows]) if column else len(rows)
        for name, rows in groups.items()
    }
    winners = _placed(scores, found.meaning, query.places)
    details = (
        f"{figure(scores[name], values.values(), is_rounded=how != 'sum')}, for {name}"
        for name in winners
    )
    what = f"{how} of {column.title}" if column else "number of rows"
    used = sum(map(len, groups.values()))
    sentence = (
        f"Grouping the {counted(used, 'row')}{where(query.conditions)} by {names.title}"
        f"{left_out(query, used, ',')} the {_ORDINALS[query.places.start]}{found.meaning} "
        f"{what} is {'; '.join(details)}."
    )
    rows = sorted(at for name in winners for at in groups[name])
    short = ", ".join(winners)
    return computed(query, short, sentence, rows, names.column, column or names.column)


def _placed(scores: dict[Key, float], order: str, places: range) -> list[Key]:
    """The keys at the ranks asked for, the best first, with any that tie."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=order in ("highest", "latest"))
    if len(ordered) < 2 or not places or places.stop > len(ordered):
        raise Unanswerable
    low, high = sorted(scores[ordered[at]] for at in (places[0], places[-1]))
    found = [key for key in ordered if low <= scores[key] <= high]
    if len(found) > MAX_LISTED:
        raise Unanswerable
    return found
