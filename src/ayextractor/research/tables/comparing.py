"""Two rows, groups of rows or cells of a row: which has more, by how much, and the change."""

from collections.abc import Callable
from functools import partial

from ayextractor.research.tables.columns import Unanswerable
from ayextractor.research.tables.conditions import Condition
from ayextractor.research.tables.query import Query
from ayextractor.research.tables.results import AGGREGATES, Computed, computed, figure, where
from ayextractor.research.tables.vocabulary import RANKS


def compare_values(query: Query) -> Computed:
    found = query.has("more", "less") or query.has("difference", "change")
    chosen = [each for each in query.conditions if each.is_choice]
    pair = [each for each in chosen if sum(other.column is each.column for other in chosen) > 1]
    if not found or len(pair) not in (0, 2) or query.has(*RANKS):
        raise Unanswerable
    if not pair:
        return _within_a_row(query)
    shared = [each for each in query.conditions if each not in pair]
    sides = [
        query.select([each, *shared]) or query.select([each, *shared], with_totals=True)
        for each in pair
    ]
    is_grouped = any(rows[1:] for rows in sides)
    noun = query.question.noun_after(found.span.stop)
    if is_grouped and not query.unused("number") and query.counts_rows(noun):
        column, what, values = pair[0].column, "The number of rows", {}
        first, second = (float(len(rows)) for rows in sides)
    else:
        column = query.measure(found.span)
        values = column.values(sides[0] + sides[1])
        how = query.aggregate or ("sum" if column.is_additive or not is_grouped else "")
        numbers = [[values[at].number for at in rows if at in values] for rows in sides]
        if not (how and all(numbers)) or (is_grouped and query.columns.is_nested):
            raise Unanswerable
        what = f"The {how} of {column.title}" if is_grouped else column.title
        first, second = map(AGGREGATES[how], numbers)
    said = partial(figure, like=values.values(), is_rounded=is_grouped)
    sentence = (
        f"{what}{where(shared)} is {said(first)} for {pair[0].name} and {said(second)} for "
        f"{pair[1].name}"
    )
    if query.has("change"):
        short = _change(query, pair, (first, second), said)
        sentence += f": {short}"
    else:
        short = _verdict(query, [(each.name, each.span) for each in pair], first - second, said)
        sentence += f", a difference of {said(abs(first - second))}"
    return computed(query, short, f"{sentence}.", sorted(sides[0] + sides[1]), column)


def _within_a_row(query: Query) -> Computed:
    heads = query.unused("number")
    if len(heads) != 2 or len(query.rows) != 1 or query.has("change") or query.aggregate:
        raise Unanswerable
    columns = [query.measured(head.use()) for head in heads]
    values = [value for column in columns if (value := column.value(query.rows[0]))]
    if len(values) != 2 or values[0].unit != values[1].unit:
        raise Unanswerable
    said = partial(figure, like=values, is_rounded=False)
    lead = values[0].number - values[1].number
    pair = [(column.title, head.span) for column, head in zip(columns, heads, strict=True)]
    sentence = (
        f"In the row{where(query.conditions)}, {pair[0][0]} is {said(values[0].number)} and "
        f"{pair[1][0]} is {said(values[1].number)}, a difference of {said(abs(lead))}."
    )
    short = _verdict(query, pair, lead, said)
    return computed(query, short, sentence, query.rows, *columns)


def _verdict(
    query: Query, pair: list[tuple[str, range]], lead: float, said: Callable[[float], str]
) -> str:
    """`pair` has each side's name and place in the question, and the first is more by `lead`."""
    question = query.question
    has_sides = query.has("more", "less") is not None
    lead = -lead if query.has("less") else lead
    is_choice = any(question.word(at) in ("or", "ou") for at in range(pair[1][1].start))
    if query.has("percent"):
        raise Unanswerable
    if query.has("difference") or question.opening == "how":
        if (lead < 0 and has_sides) or question.opening == "whether":
            raise Unanswerable
        return said(abs(lead))
    if question.opening == "whether" and not is_choice:
        return "Yes" if lead > 0 else "No"
    if not is_choice and "than" in map(question.word, question.leftover()):
        raise Unanswerable  # "Which are longer than A and B?" asks for other rows.
    if question.opening == "why":
        raise Unanswerable
    return pair[lead < 0][0] if lead else "Neither"


def _change(
    query: Query, pair: list[Condition], numbers: tuple[float, float], said: Callable[[float], str]
) -> str:
    column = pair[0].column
    if column.kind != "date" or query.question.opening in ("whether", "why", "which", "who"):
        raise Unanswerable
    periods = column.periods(years_only=True)
    first, second = (periods[min(each.rows)] for each in pair)
    before, after = numbers if first and second and first < second else numbers[::-1]
    if query.has("percent") and before <= 0:
        raise Unanswerable
    size = f"{abs(after / before - 1):.1%}" if query.has("percent") else said(abs(after - before))
    return f"{'up' if after > before else 'down'} {size}" if after != before else "no change"
