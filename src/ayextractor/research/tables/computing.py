"""Work out the answer to a question from a table, or decline.

No question is matched as a whole. Each of its words has to be an operator, a head, a cell's value,
a number or date to compare with, or a word of the table's titles. A word that is none of these may
be a condition that was not applied, so there is then no answer.
"""

import re
from contextlib import suppress

from ayextractor.core.wording import counted
from ayextractor.nlp.words import words_of
from ayextractor.readers.tables import Table
from ayextractor.research.tables.columns import Column, Unanswerable, by_period, columns_of
from ayextractor.research.tables.comparing import compare_values
from ayextractor.research.tables.query import Query
from ayextractor.research.tables.ranking import rank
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
from ayextractor.research.tables.vocabulary import COMPARING, RANKS, SIGNS

MAX_QUESTION_WORDS = 60
_SIGN = re.compile(rf"({'|'.join(SIGNS)})( ?\S?)")


def compute(question: str, table: Table, filename: str = "") -> Computed | None:
    """The file's name, like a title, can say what the rows are: orders.csv holds orders."""
    if not (table.rows and any(table.heads) and 0 < len(words_of(question)) <= MAX_QUESTION_WORDS):
        return None
    document = table.document
    section = document.section_at(table.block.start)
    titles = [filename.rpartition(".")[0], document.title, section.title if section else ""]
    titles += [table.caption, *table.banners]
    question = _SIGN.sub(lambda sign: _in_words(sign, table), question)
    is_partial = document.truncated or document.sampled or "continued" in table.caption.lower()
    for view in (columns_of, by_period):
        with suppress(Unanswerable):
            query = Query(question, view(table), titles)
            result = _answer(query)
            query.check_all_is_used()
            # What is missing from a table may change any result but the value in one row.
            is_one_value = len(query.rows) <= 1 and not query.has("count", *RANKS, *COMPARING)
            return result if is_one_value or not is_partial else None
    return None


def _in_words(sign: re.Match[str], table: Table) -> str:
    """Unless it is part of a label, such as the age group ">65"."""
    labels = (*table.heads, *map(table.label, table.rows))
    return sign[0] if any(sign[0] in each for each in labels) else f" {SIGNS[sign[1]]} {sign[2]}"


def _answer(query: Query) -> Computed:
    if query.has(*COMPARING):
        return compare_values(query)
    if query.question.opening in ("whether", "why"):
        raise Unanswerable
    if query.has(*RANKS):
        return rank(query)
    counted = query.has("count")
    if counted and not query.unused("number") and query.aggregate in ("", "sum"):
        return _count(query, counted.span.stop)
    if query.aggregate or query.has("count", "amount"):
        return _add_up(query)
    wants_text = query.question.opening in ("which", "who", "when", "where")
    wants_text = wants_text or not query.unused("number")
    return _look_up(query, (query.target() if wants_text else None) or query.measure())


def _look_up(query: Query, column: Column) -> Computed:
    rows = query.rows or query.select(query.conditions, with_totals=True)
    filled = [at for at in rows if column.texts[at] in column.by_text]
    answers = list(dict.fromkeys(cell_text(column, at) for at in filled))
    is_given = any(each.column is column and each.is_choice for each in query.conditions)
    # A number in several rows calls for a sum or an average, and the question does not say which.
    is_plain = len(rows) == 1 if column.kind == "number" else len(answers) <= MAX_LISTED
    if not (query.conditions and answers and is_plain) or (is_given and column.kind != "date"):
        raise Unanswerable
    short = ", ".join(answers)
    among = "row" if len(filled) == 1 else counted(len(filled), "row")
    place = cells_named(column, filled) if len(filled) == 1 else ""
    sentence = f"In the {among}{where(query.conditions)}, {column.title} is {short}{place}."
    return computed(query, short, sentence, filled, column)


def _count(query: Query, start: int) -> Computed:
    """The rows, or the different values of the column that is named after "how many"."""
    noun = query.question.noun_after(start)
    named = [mention for mention in query.unused("text", "date") if mention.span.start in noun]
    column, rows, kinds = query.columns.label, query.rows, None
    if named and not (named[0].columns[0].kind == "date" and query.counts_rows(noun)):
        column = named[0].use()
        rows = [at for at in rows if column.texts[at] in column.by_text]
        if not any(each.column is column and each.is_choice for each in query.conditions):
            kinds = len({column.texts[at].casefold() for at in rows})
        elif len(rows) == 1:
            raise Unanswerable
    elif query.has("distinct") or not query.counts_rows(noun):
        column = query.measure()
        is_value = any(each.span.start in noun for each in query.conditions)
        return _add_up(query) if column.is_count and is_value else _look_up(query, column)
    if query.columns.is_nested or (len(rows) <= 1 and query.has_partial_names):
        raise Unanswerable
    holding = (
        f", with {kinds:,} different values of {column.title}"
        if kinds and kinds < len(rows)
        else ""
    )
    whole = f"Of the table's {counted(len(query.columns.records), 'row')}"
    place = cells_named(column, query.columns.records)
    lead = f"{whole}{place}, the count is" if query.conditions else f"The table{place} has"
    sentence = f"{lead} {counted(len(rows), 'row')}{where(query.conditions)}{holding}"
    sentence += f"{left_out(query, len(rows))}."
    return computed(query, f"{kinds or len(rows):,}", sentence, rows, column)


def _add_up(query: Query) -> Computed:
    asked = query.has("amount", "count")
    column = query.measure(asked.span if asked else None)
    if len(query.rows) <= 1 and query.conditions:
        return _look_up(query, column)
    values = column.values(query.rows)
    has_spread = any("±" in column.texts[at] for at in values)
    if not values or query.columns.is_nested or has_spread:
        raise Unanswerable
    if not query.aggregate and not _is_sum_meant(query, column):
        raise Unanswerable
    name = query.aggregate or "sum"
    number = AGGREGATES[name]([value.number for value in values.values()])
    short = figure(number, values.values(), is_rounded=name != "sum")
    sentence = (
        f"The {name} of {column.title}{cells_named(column, query.columns.records)} over the "
        f"{counted(len(values), 'row')}{where(query.conditions)} is {short}"
        f"{left_out(query, len(values))}."
    )
    return computed(query, short, sentence, list(values), column)


def _is_sum_meant(query: Query, column: Column) -> bool:
    """Not for how old or how much each is, nor for a number that is counted again every year."""
    filtered = {each.column for each in query.conditions}
    is_yearly = any(
        other.kind == "date"
        and other not in filtered
        and len({other.texts[at] for at in query.rows if len(other.texts[at]) == 4}) > 1
        for other in query.columns.all
    )
    return not is_yearly and (query.has("count") is not None or column.is_additive)
