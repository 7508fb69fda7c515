"""A computed answer, its wording and the rows that it cites."""

import re
from collections.abc import Callable, Iterable, Sequence
from math import fsum
from statistics import fmean, median

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Evidence
from ayextractor.core.wording import counted
from ayextractor.nlp.quantities import is_ambiguous
from ayextractor.readers.table_units import Unit
from ayextractor.readers.tables import NOTE_MARKS, CellValue, Row
from ayextractor.research.tables.columns import Column
from ayextractor.research.tables.conditions import Condition
from ayextractor.research.tables.query import Query

MAX_LISTED = 30
MAX_CITED_SPANS = 8
SAMPLE_SPANS = 2
MAX_CITED_ROWS = 40
MAX_QUOTED_CHARACTERS = 1500
AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "sum": fsum,
    "average": fmean,
    "median": median,
}


class Computed(Frozen):
    short_answer: str
    """With its unit and scale."""
    sentence: str
    """What was computed over which rows, as plain text."""
    evidence: list[Evidence]
    """The rows, or the first of many."""


def computed(
    query: Query, short: str, sentence: str, rows: Sequence[int], *columns: Column
) -> Computed:
    """Cites each row as far as its last cell that counts."""
    table = query.table
    needed = [*columns, *(each.column for each in query.conditions)]
    ends: dict[int, tuple[Row, int]] = {}
    for column in (c for c in needed if isinstance(c.index, int) or not c.is_label):
        for row, at in map(column.place, rows[:MAX_CITED_ROWS]):
            ends[row.position] = row, max(at, ends.get(row.position, (row, 0))[1])
    spans = _spans([ends[at] for at in sorted(ends)]) or [
        (h.start, h.end) for h in table.head_lines
    ]
    sentence += _reading_note(columns, rows)
    spans = spans[: MAX_CITED_SPANS if len(rows) <= MAX_CITED_ROWS else SAMPLE_SPANS]
    evidence = [Evidence.of(table.document, *span) for span in spans]
    return Computed(short_answer=short, sentence=sentence, evidence=evidence)


def _spans(ends: list[tuple[Row, int]]) -> list[tuple[int, int]]:
    """Neighbouring rows are one span."""
    spans: list[tuple[int, int]] = []
    previous = -2
    for row, column in ends:
        cell = row.line.cells[column]
        starts = ((row.labelled_by or row.line).start, row.start, cell.start - 1)
        start = next((at for at in starts if cell.end - at <= MAX_QUOTED_CHARACTERS), cell.start)
        if row.start == previous + 1 and cell.end - spans[-1][0] <= MAX_QUOTED_CHARACTERS:
            start = spans.pop()[0]
        spans.append((start, cell.end))
        previous = row.end
    return spans


def _reading_note(columns: Iterable[Column], rows: Sequence[int]) -> str:
    """Say how 1,200 was read where the column does not show it and the usual way is another."""
    for column in (column for column in columns if column.kind == "number"):
        at = next((at for at in rows[:MAX_CITED_ROWS] if is_ambiguous(column.texts[at])), None)
        if at is not None and column.table.decimal_mark(column.place(at)[1]) == ",":
            return f" The comma in {column.title} is read as the decimal mark."
    return ""


def cell_text(column: Column, at: int) -> str:
    """A cell's text, with the unit and scale that only a head or a note gives it."""
    text = column.texts[at].replace("\\|", "|")
    if column.kind == "date" or (value := column.value(at)) is None:
        return text
    if value.number < 0 and not re.match("[$€£]?[-−–]", text):
        return figure(value.number, [value], is_rounded=False)
    unit = value.unit if value.is_implied else Unit()
    has_sign = re.search(r"[$€£¥]|[A-Z]{3}", text)
    return _with_unit(text.rstrip(f"{NOTE_MARKS}∗"), unit._replace(name="") if has_sign else unit)


def figure(number: float, like: Iterable[CellValue], *, is_rounded: bool) -> str:
    """A computed number, in the unit and scale of the values that it came from."""
    units = {value.unit for value in like} or {Unit()}
    scales = {unit.scale for unit in units}
    unit = Unit(max(unit.name for unit in units), scales.pop() if len(scales) == 1 else 1)
    size = number / unit.scale
    places = 2 if is_rounded and abs(size) >= 1 else 6
    whole, _, fraction = f"{size:z,.{places}f}".partition(".")
    fraction = fraction.rstrip("0")
    fraction += "0" * (unit.is_money and unit.scale == 1 and len(fraction) == 1)
    return _with_unit(f"{whole}.{fraction}".rstrip("."), unit)


def _with_unit(text: str, unit: Unit) -> str:
    return f"{text}%" if unit.words == "%" else f"{text} {unit.words}".strip()


def left_out(query: Query, used: int, end: str = "") -> str:
    blanks = len(query.rows) - used
    totals = len(query.select(query.conditions, with_totals=True)) - len(query.rows)
    parts = [f"{counted(blanks, 'row')} without a value"] * bool(blanks)
    parts += [f"{counted(totals, 'row')} of totals"] * bool(totals)
    return (f", leaving out {' and '.join(parts)}" if parts else "") + end


def where(conditions: Sequence[Condition]) -> str:
    """Such as " where Port is Arnside or Corrin and Crew is above 9"."""
    clauses: dict[object, str] = {}
    for each in conditions:
        key = each.column if each.is_choice else each
        opening = f"{clauses[key]} or" if key in clauses else f"{each.column.title} {each.relation}"
        clauses[key] = f"{opening} {each.name}"
    return f" where {' and '.join(clauses.values())}" if clauses else ""


def cells_named(column: Column, rows: Sequence[int]) -> str:
    """Such as " (Sales!C2:C40)", for a spreadsheet."""
    sheet = column.table.sheet
    if sheet is None or not rows:
        return ""
    first, last = ((row.position, at) for row, at in map(column.place, (rows[0], rows[-1])))
    return f" ({sheet.address(first, last)})"
