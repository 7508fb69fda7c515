"""A document's tables, typed: heads, rows, and each cell's text, span and value."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ayextractor.core.models.documents import Block, ExtractionResult, TableData
from ayextractor.nlp.quantities import (
    CURRENCIES,
    Amount,
    decimal_mark_of,
    is_ambiguous,
    is_year,
    read_amount,
)
from ayextractor.readers.decimal_marks import decimal_mark_in
from ayextractor.readers.markers import TableCell, TableRow, table_rows
from ayextractor.readers.table_heads import NO_VALUE, head_rows, is_figure, joined_heads
from ayextractor.readers.table_units import ScaleNote, Unit, scale_note, split_unit

NOTE_MARKS = "*†‡§: "
NOTE_REACH = 4
"""How many blocks above a table its note on units may stand."""
SAMPLED_CELLS = 5000
MIN_DITTO_SHARE = 0.2
"""With fewer blanks than this among a column's labels, a blank is a missing value."""

_CONTINUED = re.compile(r"\((?:continued|cont\.|cont.d|suite)\)", re.IGNORECASE)


class CellValue(NamedTuple):
    number: float
    """In full: 4,870 under "in thousands" is 4,870,000."""
    unit: Unit
    is_implied: bool
    """Whether a head or a note gives the unit or the scale, which the cell does not show."""


@dataclass(slots=True)
class Row:
    line: TableRow
    position: int
    """Among all the table's rows, those of the heads included."""
    texts: list[str]
    """With the labels that reach down from a merged cell."""
    group: str = ""
    """The nearest row above that holds nothing but a label."""
    labelled_by: TableRow | None = None
    """The row above from which this one takes its label."""

    @property
    def start(self) -> int:
        return self.line.start

    @property
    def end(self) -> int:
        return self.line.end


class Conventions:
    """What a document says for all of its tables, worked out once."""

    def __init__(self, document: ExtractionResult) -> None:
        self.document = document

    @cached_property
    def decimal_mark(self) -> str | None:
        return decimal_mark_in(self.document.enriched_text)

    @cached_property
    def general_notes(self) -> list[tuple[int, ScaleNote]]:
        notes = ((b.start, scale_note(self.text(b))) for b in self.document.blocks if b.is_prose)
        return [(start, note) for start, note in notes if note and note.is_general]

    @cached_property
    def parts(self) -> dict[int, list[Block]]:
        """By the start of each table's block, all those that repeat its heads page after page."""
        document, found = self.document, {}
        run: list[Block] = []
        for block in document.blocks:
            if block.kind == "table":
                run = run if run and self._goes_on(run[-1], block) else []
                run.append(block)
                found[block.start] = run
            elif block.kind != "footnote" and not _CONTINUED.search(self.text(block)[:200]):
                run = []
        return found

    def _goes_on(self, before: Block, block: Block) -> bool:
        pages = [self.document.page_at(each.start) or 0 for each in (before, block)]
        if pages[1] != pages[0] + 1:
            return False
        return len({self.text(each).split("\n", 2)[1] for each in (before, block)}) == 1

    def text(self, block: Block) -> str:
        return self.document.enriched_text[block.start : block.end]


class Table:
    """One table, even where it goes on over several pages. `block` is its first part."""

    def __init__(self, conventions: Conventions, parts: list[Block], data: TableData) -> None:
        self.document, self.block, self.sheet = conventions.document, parts[0], data.sheet
        self.caption = data.caption
        self._conventions = conventions
        self._amounts: dict[tuple[int, str], Amount | None] = {}
        self._marks: dict[int, str | None] = {}
        self._units: dict[tuple[int, str, str], Unit | None] = {}
        lines = table_rows(self.document, self.block)
        lines += (line for part in parts[1:] for line in table_rows(self.document, part)[1:])
        self.width = max((len(line.texts) for line in lines), default=0)
        for line in lines:
            line.texts.extend([""] * (self.width - len(line.texts)))
        top = next((at for at, line in enumerate(lines) if not _is_banner(line.texts)), len(lines))
        self.banners = [" ".join(filter(None, line.texts)) for line in lines[:top]]
        opening = [line.texts for line in lines[top : top + 6]]
        count = head_rows(opening) if opening else 0
        self.head_lines = lines[top : top + count]
        self.heads = joined_heads(opening[:count]) or [""] * self.width
        """A name for each column. All are empty if the table has no heads."""
        self.label_column = _label_column(lines[top + count :])
        self.rows = self._rows(lines, top + count)

    def cell(self, row: Row, column: int) -> TableCell:
        """For a label that reaches down from a merged cell, that cell."""
        is_above = row.labelled_by and not row.line.texts[column] and row.texts[column]
        return (row.labelled_by if is_above and row.labelled_by else row.line).cells[column]

    def label(self, row: Row) -> str:
        return row.texts[self.label_column].strip(NOTE_MARKS)

    def value(self, row: Row, column: int) -> CellValue | None:
        """A cell's number, with the unit and scale that the cell, its heads or a note give it."""
        text = row.texts[column]
        if (column, text) not in self._amounts:
            mark = self.decimal_mark(column) if is_ambiguous(text) else None
            self._amounts[column, text] = read_amount(text, self.block.language, mark)
        if (amount := self._amounts[column, text]) is None:
            return None
        exact = self.exact(row, column)
        number = exact if isinstance(exact, float) else amount.number
        given = self._given_unit(row, column)
        is_bare = not amount.unit or (Unit(amount.unit).is_money and not re.search("[a-z]", text))
        if given is None or not is_bare or (amount.unit and given.scale == 1):
            return CellValue(number, Unit(amount.unit), is_implied=False)
        return CellValue(number * given.scale, Unit(amount.unit or given.name, given.scale), True)

    def exact(self, row: Row, column: int) -> float | date | None:
        """What a spreadsheet's cell holds, if that is more than it shows."""
        if not self.sheet or not self.sheet.exact:
            return None
        held = self.sheet.exact.get(self.sheet.columns[column])
        return held.get(self.sheet.rows[row.position]) if held else None

    def decimal_mark(self, column: int) -> str | None:
        """As the column shows it, or else the table, the file's format or the document."""
        if column not in self._marks:
            own = (row.texts[column] for row in self.rows)
            self._marks[column] = decimal_mark_of(own) or self._wider_mark
        return self._marks[column]

    @cached_property
    def _wider_mark(self) -> str | None:
        cells = islice(chain.from_iterable(row.texts for row in self.rows), SAMPLED_CELLS)
        numbers = (text for text in cells if is_figure(text) and not re.fullmatch(r"\d,\d", text))
        by_format = self.sheet.decimal_mark if self.sheet else None
        return decimal_mark_of(numbers) or by_format or self._conventions.decimal_mark

    @cached_property
    def surroundings(self) -> list[str]:
        """The caption, the banners and the blocks just above, the nearest first."""
        blocks, above = self.document.blocks, []
        at = bisect_left(blocks, self.block.start, key=lambda block: block.start)
        for block in reversed(blocks[max(at - NOTE_REACH, 0) : at]):
            if block.kind in ("table", "image", "code"):
                break
            above.append(self._conventions.text(block))
            if block.kind == "heading":
                break
        return list(dict.fromkeys(filter(None, [*self.banners, self.caption, *above])))

    @cached_property
    def scale_note(self) -> ScaleNote | None:
        blocks = self.document.blocks
        at = bisect_left(blocks, self.block.end, key=lambda block: block.start)
        after = [self._conventions.text(b) for b in blocks[at : at + 1] if b.is_prose]
        leads_on = any(block.kind == "table" for block in blocks[at + 1 : at + 2])
        groups = islice(dict.fromkeys(row.group for row in self.rows), 2)
        texts = [*self.heads[:1], *groups, *self.surroundings, *([] if leads_on else after)]
        general = [n for start, n in self._conventions.general_notes if start < self.block.start]
        return next(chain(filter(None, map(scale_note, texts)), reversed(general)), None)

    @cached_property
    def _currency(self) -> str:
        """Accounts put its sign on only their first and last rows."""
        texts = (text for row in self.rows[:3] for text in row.texts[1:] if text[:1] in CURRENCIES)
        return CURRENCIES.get(next(texts, " ")[0], "")

    def _given_unit(self, row: Row, column: int) -> Unit | None:
        if column <= self.label_column:
            return None
        label = self.label(row) if self.block.zone != "data" else ""
        if (key := (column, label, row.group)) not in self._units:
            self._units[key] = self._unit_of(self.heads[column].strip(NOTE_MARKS), label, row.group)
        return self._units[key]

    def _unit_of(self, head: str, label: str, group: str) -> Unit | None:
        """The head's, or else the label's. Under a year, the title may give it."""
        by_head, by_label = split_unit(head)[1], split_unit(label)[1]
        if by_label and not _is_unit_of_a_row(by_label, head):
            by_label = None
        if by_head and by_head.scale > 1 and (note := scale_note(f"({head})")):
            return by_label or note.unit_of("", label, group)
        if unit := by_head or by_label:
            return unit
        if note := scale_note(group) or self.scale_note:
            note = note._replace(unit=note.unit._replace(name=note.unit.name or self._currency))
            return note.unit_of(head, label, "" if scale_note(group) else group)
        titles = (self.caption.strip(" ."), self.heads[self.label_column]) if is_year(head) else ()
        return next(filter(None, (split_unit(title)[1] for title in titles)), None)

    def _rows(self, lines: list[TableRow], first: int) -> list[Row]:
        column, rows, group = self.label_column, [], ""
        reaches_down = _labels_reach_down([line.texts for line in lines[first:]], column)
        labelled: TableRow | None = None
        for position, line in enumerate(lines[first:], first):
            row = Row(line, position, line.texts, group)
            if line.texts[column]:
                labelled = line
                if self.width > 1 and line.texts.count("") == self.width - 1:
                    row.group = group = line.texts[column].strip(NOTE_MARKS)
            elif labelled and reaches_down and _has_own_label(line.texts, column):
                row.texts, row.labelled_by = line.texts.copy(), labelled
                row.texts[column] = labelled.texts[column]
            rows.append(row)
        return rows


def tables_in(document: ExtractionResult, blocks: Iterable[Block]) -> list[Table]:
    conventions, known = Conventions(document), {table.id: table for table in document.tables}
    tables = (block for block in blocks if block.kind in ("table", "image") and block.ref in known)
    runs = (conventions.parts.get(block.start, [block]) for block in tables)
    distinct = {run[0].ref or "": run for run in runs}
    return [Table(conventions, run, known[ref]) for ref, run in distinct.items()]


def _is_banner(texts: list[str]) -> bool:
    filled = len(texts) - texts.count("")
    return len(texts) > 1 and filled < 2 and (bool(texts[0]) or len(texts) > 2)


def _label_column(lines: list[TableRow]) -> int:
    """The first column, unless it only counts the rows."""
    serials = [line.texts[0].rstrip(".") for line in lines]
    counts = all(
        re.fullmatch("[0-9]{1,7}", serial) and not is_year(serial) for serial in serials[:1]
    )
    counts = counts and all(
        after.isdecimal() and int(after) == int(before) + 1 for before, after in pairwise(serials)
    )
    first = lines[0].texts if lines else []
    return int(counts and len(first) > 2 and any(map(str.isalpha, first[1])))


def _labels_reach_down(rows: list[list[str]], column: int) -> bool:
    """Whether a blank label stands for the one above, as under a merged cell."""
    labels = [row[column] for row in rows if row[column]]
    blanks = len(rows) - len(labels)
    is_at_top = bool(rows and rows[0][column])
    return (
        is_at_top
        and blanks >= MIN_DITTO_SHARE * len(rows)
        and all(a != b for a, b in pairwise(labels))
    )


def _has_own_label(texts: list[str], column: int) -> bool:
    """A row of bare figures without a label is rather a total."""
    return any(not NO_VALUE.fullmatch(text) and not is_figure(text) for text in texts[column:])


def _is_unit_of_a_row(unit: Unit, head: str) -> bool:
    """ "Weight (kg)" names a unit, and "Paris (France)" does not."""
    is_symbol = unit.name.islower() or not unit.name.replace(" ", "").isalpha()
    is_short = len(unit.name.split()) == 1 and not unit.name.istitle()
    return is_year(head) or unit.scale > 1 or unit.is_money or is_symbol or is_short
