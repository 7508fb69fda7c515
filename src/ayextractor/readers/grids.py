"""Tables of HTML and Word, whose cells hold blocks of their own, as rows of text."""

from dataclasses import dataclass

from ayextractor.readers.reading import Element, NoteCall

MAX_COLUMNS = 200
"""A cell that claims to span further stops here."""
LAYOUT_CELL_CHARACTERS = 400
"""Cells of this average length hold running text, not data."""


@dataclass(slots=True)
class Cell:
    elements: list[Element]
    columns: int = 1
    rows: int = 1


def table_elements(rows: list[list[Cell]], caption: str = "") -> list[Element]:
    """A table and then its pictures, or plain blocks where the table only lays out the page."""
    inner = [element for row in rows for cell in row for element in cell.elements]
    grid = _grid(rows)
    if _is_layout(grid, inner):
        return inner
    calls = [NoteCall(offset=0, note_id=call.note_id) for e in inner for call in e.note_calls]
    table = Element(kind="table", rows=grid, caption=caption, note_calls=calls)
    return [table, *(element for element in inner if element.kind in ("image", "footnote"))]


def _grid(rows: list[list[Cell]]) -> list[list[str]]:
    """A merged cell's text stands once, at its top left."""
    grid: list[list[str]] = []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in row:
            while covered_until.get(len(line), 0) > number:
                line.append("")
            width = max(min(cell.columns, MAX_COLUMNS - len(line)), 1)
            covered_until.update(
                dict.fromkeys(range(len(line), len(line) + width), number + cell.rows)
            )
            line += [_cell_text(cell), *[""] * (width - 1)]
        grid.append(line)
    return grid


def _cell_text(cell: Cell) -> str:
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
