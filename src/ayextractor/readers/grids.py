"""Tables of HTML and Word, whose cells hold blocks of their own, as rows of text."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ayextractor.nlp.quantities import is_year, read_amount
from ayextractor.readers.reading import Element, NoteCall

MAX_COLUMNS = 200
"""A cell that claims to span further stops here."""
LAYOUT_CELL_CHARACTERS = 400
"""Cells of this average length hold running text, not data."""
MAX_LABEL_CHARACTERS = 200
MAX_LABEL_COLUMNS = 10

_SPLIT_AMOUNT = re.compile(r"[$€£]\|\(?[\d.,]+\)?|[$€£]?\(?[\d.,]+\|(?:\)|%|\)%|%\))")


@dataclass(slots=True)
class GridCell:
    elements: list[Element]
    columns: int = 1
    rows: int = 1
    continues: bool = False
    """Whether it is the lower part of the cell above, as Word marks a merge."""


def table_elements(rows: list[list[GridCell]], caption: str = "") -> list[Element]:
    """A table and then its pictures, or plain blocks where the table only lays out the page."""
    inner = [element for row in rows for cell in row for element in cell.elements]
    grid = _grid(rows)
    if _is_layout(grid, inner):
        return inner
    calls = [NoteCall(offset=0, note_id=call.note_id) for e in inner for call in e.note_calls]
    table = Element(kind="table", rows=grid, caption=caption, note_calls=calls)
    return [table, *(element for element in inner if element.kind in ("image", "footnote"))]


def repeats_down(text: str, column: int) -> bool:
    """Whether a merged cell labels each of its rows. An amount must not count twice."""
    is_amount = read_amount(text, "en") is not None and not is_year(text)
    is_label = len(text) <= MAX_LABEL_CHARACTERS and column < MAX_LABEL_COLUMNS
    return is_label and (column == 0 or not is_amount)


def _grid(rows: list[list[GridCell]]) -> list[list[str]]:
    """A merged cell's text stands in its first column, and a label in each of its rows."""
    grid: list[list[str]] = []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in [*row, None] if row else []:
            while covered_until.get(len(line), 0) > number:
                line.append(_from_above(grid, len(line)))
            if cell is None:
                break
            width = max(min(cell.columns, MAX_COLUMNS - len(line)), 1)
            covered_until.update(
                dict.fromkeys(range(len(line), len(line) + width), number + cell.rows)
            )
            text = _cell_text(cell) or (_from_above(grid, len(line)) if cell.continues else "")
            line += [text, *[""] * (width - 1)]
        grid.append(_with_signs_joined(line, grid[0]) if grid else line)
    return grid


def _from_above(grid: list[list[str]], column: int) -> str:
    text = grid[-1][column] if grid and column < len(grid[-1]) else ""
    return text if text and repeats_down(text, column) else ""


def _with_signs_joined(line: list[str], heads: list[str]) -> list[str]:
    """Accounts often set "$", the digits and ")" in cells of their own, under one head."""
    for at, left in pairwise(at for at in reversed(range(len(line))) if line[at]):
        if not any(heads[left + 1 : at + 1]) and _SPLIT_AMOUNT.fullmatch(
            f"{line[left]}|{line[at]}"
        ):
            line[left], line[at] = line[left] + line[at], ""
    return line


def _cell_text(cell: GridCell) -> str:
    text = ""
    for element in cell.elements:
        if element.kind in ("image", "footnote"):
            continue
        nested = "; ".join(", ".join(filter(None, row)) for row in element.rows if any(row))
        is_item = element.kind in ("list_item", "table")
        joint = "; " if is_item and text[-1:].isalnum() else " "
        text += joint + (nested or element.text).strip()
    return text.strip()


def _is_layout(grid: list[list[str]], inner: list[Element]) -> bool:
    filled = [[cell for cell in row if cell] for row in grid if any(row)]
    if max(map(len, filled), default=0) < 2:
        return True
    lengths = [len(cell) for row in filled for cell in row]
    has_blocks = any(element.kind in ("heading", "table") for element in inner)
    if len(filled) == 1:
        return has_blocks or max(lengths) > LAYOUT_CELL_CHARACTERS / 4
    is_long = sum(lengths) > LAYOUT_CELL_CHARACTERS * len(lengths)
    return is_long and (has_blocks or len(inner) > 2 * len(lengths))
