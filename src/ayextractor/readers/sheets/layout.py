"""Where the tables of a sheet are, and which of its cells are their titles, heads and notes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from ayextractor.core.models.documents import SheetRange
from ayextractor.nlp.quantities import is_year
from ayextractor.readers.grids import repeats_down
from ayextractor.readers.reading import Element
from ayextractor.readers.sheets.sheet import MergedRange, Sheet
from ayextractor.readers.table_heads import NO_VALUE, head_rows, is_figure, joined_heads

MAX_TITLE_CHARACTERS = 200
MAX_TITLE_LINES = 3
NOTE_WORDS = 5
"""A lone cell of so many words is a note, not a label or a value."""
SHARED_ROWS = 0.7
"""Columns on two sides of an empty one are one table if they share so many of their rows."""
SAMPLE_ROWS = 20
GRID_CELLS_PER_CELL = 4
"""Scattered cells make a large grid, so its empty cells count for a little."""

Region = dict[int, dict[int, str]]
"""Filled cells, by row and column, both in order."""


Merges = dict[tuple[int, int], MergedRange]
"""By the row and column of their first cell."""


def sheet_elements(sheet: Sheet) -> Iterator[Element]:
    merges = {(merge.top, merge.left): merge for merge in sheet.merges}
    cells = {row: dict(sorted(sheet.cells[row].items())) for row in sorted(sheet.cells)}
    lines: list[str] = []
    for region in _regions(cells, sheet, merges):
        titles, body, notes = _parts(region, merges)
        lines += map(_line, titles)
        if body:
            captions = [t for t in lines[-MAX_TITLE_LINES:] if len(t) <= MAX_TITLE_CHARACTERS]
            yield from _texts(lines, captions)
            yield _table(body, sheet, merges, ". ".join(text.rstrip(".") for text in captions))
            yield from _texts(list(map(_line, notes)), [])
            lines = []
    yield from _texts(lines, [])


def _texts(lines: list[str], captions: list[str]) -> Iterator[Element]:
    for text in lines:
        yield Element(kind="caption" if text in captions else "paragraph", text=text, zone="body")


def _line(cells: dict[int, str]) -> str:
    *texts, last = cells.values()
    return "".join(text + (" " if text.endswith(":") else ", ") for text in texts) + last


def _regions(region: Region, sheet: Sheet, merges: Merges) -> list[Region]:
    """Cut at empty rows and then at empty columns, for as long as that parts anything."""
    pending, found = [region], []
    while pending:
        whole = pending.pop()
        parts = _stacked(whole, merges, is_workbook=bool(sheet.name))
        if len(parts) == 1 and sheet.name:
            parts = _side_by_side(whole, merges)
        if len(parts) == 1:
            found.append(whole)
        else:
            pending += reversed(parts)
    return found


def _columns(region: Region) -> list[int]:
    return sorted(set().union(*region.values()))


def _stacked(region: Region, merges: Merges, *, is_workbook: bool) -> list[Region]:
    """An empty row ends a table, unless the rows after it go on in the same columns."""
    if not is_workbook and len(_columns(region)) == 1:
        return [region]
    bands: list[Region] = []
    bottom = -1
    for row, cells in region.items():
        if row > bottom + 1:
            bands.append({})
        bands[-1][row] = cells
        below = (merges[row, at].bottom for at in cells if (row, at) in merges) if merges else ()
        bottom = max(bottom, row, *below)
    parts: list[Region] = []
    lone: list[Region] = []
    columns: set[int] = set()
    full: list[dict[int, str]] = []
    for band in bands:
        rows = [cells for cells in band.values() if len(cells) > 1]
        if not rows:
            lone.append(band)
            continue
        is_titled = bool(lone) or len(next(iter(band.values()))) == 1
        is_far = is_workbook and bool(parts) and next(iter(band)) - next(reversed(parts[-1])) > 2
        repeats_heads = rows[:1] == full[:1] and not is_titled and not is_workbook
        fits = parts and set(rows[0]) <= columns
        if repeats_heads or (fits and _goes_on(full, rows, is_apart=is_titled or is_far)):
            for piece in (*lone, band):
                parts[-1] |= piece
            full += rows
        else:
            parts += [*lone, band]
            full, columns = rows, set()
        columns.update(*rows)
        lone = []
    return parts + lone


def _kind(text: str) -> str:
    if is_year(text):
        return "year"
    has_digits = sum(map(str.isdigit, text)) * 3 >= len(text)
    return "number" if has_digits or is_figure(text) else "text"


def _goes_on(above: list[dict[int, str]], rows: list[dict[int, str]], *, is_apart: bool) -> bool:
    """Whether the first of some rows is more data for the table above, rather than a head."""
    kinds = {at: _kind(text) for at, text in rows[0].items() if not NO_VALUE.fullmatch(text)}
    numeric = {
        at: kind
        for cells in above[max(len(above) - SAMPLE_ROWS, 1) :]
        for at, text in cells.items()
        if at in kinds and (kind := _kind(text)) != "text"
    }
    if numeric:
        are_years = len(numeric) > 1 and all(kinds[at] == "year" != numeric[at] for at in numeric)
        return not are_years and 2 * sum(kinds[at] != "text" for at in numeric) >= len(numeric)
    following = rows[1] if len(rows) > 1 else {}
    is_head = any(kinds.get(at) == "text" != _kind(text) for at, text in following.items())
    return not is_head and (not is_apart or (len(above) == 1 and "number" in kinds.values()))


def _side_by_side(region: Region, merges: Merges) -> list[Region]:
    """An empty column parts two tables, unless it is only a margin between columns of one."""
    columns = _columns(region)
    reach: dict[int, int] = {}
    for row, cells in region.items() if merges else ():
        for at in cells if len(cells) > 1 else ():
            if merge := merges.get((row, at)):
                reach[at] = max(reach.get(at, 0), merge.right)
    strips, edge = {}, 0
    number = 0
    for at in columns:
        number += at > edge + 1
        strips[at], edge = number, max(edge, at, reach.get(at, 0))
    if strips[columns[0]] == number:
        return [region]
    pieces: dict[int, Region] = {strip: {} for strip in strips.values()}
    for row, cells in region.items():
        for strip, own in groupby(cells.items(), lambda cell: strips[cell[0]]):
            pieces[strip][row] = dict(own)
    first, *others = pieces.values()
    parts = [first]
    for piece in others:
        if _stands_apart(parts[-1], piece):
            parts.append(piece)
        else:
            for row, cells in piece.items():
                parts[-1].setdefault(row, {}).update(cells)
    return [dict(sorted(part.items())) for part in parts]


def _stands_apart(left: Region, right: Region) -> bool:
    columns = _columns(right)
    if len(columns) == 1 or max(map(len, left.values())) == 1:
        # Labels or a column of remarks belong to the rows beside them.
        shared = len(left.keys() & right.keys())
        return shared < SHARED_ROWS * len(right) or (len(right) == 1 and len(left) > 2)
    if len(left.keys() & right.keys()) < SHARED_ROWS * len(left.keys() | right.keys()):
        return True
    rows = list(right)[1:SAMPLE_ROWS]
    labels = [right[row][columns[0]] for row in rows if columns[0] in right[row]]
    has_figures = any(is_figure(text) for row in rows for text in left.get(row, {}).values())
    return has_figures and 2 * sum(not is_figure(text) for text in labels) > len(rows)


def _parts(
    region: Region, merges: Merges
) -> tuple[list[dict[int, str]], Region, list[dict[int, str]]]:
    """The lines above a table, the table, and the notes under it."""
    rows, columns = list(region.items()), _columns(region)
    if len(columns) == 1:
        words = sum(len(text.split()) for _, cells in rows for text in cells.values())
        is_list = len(rows) > 3 or (len(rows) > 1 and is_figure(_line(rows[-1][1])))
        is_list = is_list and words < NOTE_WORDS * len(rows)
        return ([], region, []) if is_list else (list(region.values()), {}, [])
    width = max(len(cells) for _, cells in rows)
    first, last = 0, len(rows)
    for (row, cells), (_, below) in pairwise(rows):
        merge = merges.get((row, next(iter(cells))))
        is_merged_head = merge and columns[0] < merge.left < merge.right
        is_short = 2 * len(cells) <= width and list(cells) == columns[: len(cells)]
        is_short = is_short and columns[0] in below and not (merge and len(cells) > 1)
        is_remark = next(iter(cells.values())).startswith("# ") and len(cells) < width
        if is_merged_head or not (len(cells) == 1 or is_short or is_remark):
            break
        first += 1
    while last > first and len(rows[last - 1][1]) == 1 and _is_note(_line(rows[last - 1][1])):
        last -= 1
    if last - first < 2:
        return list(region.values()), {}, []
    lines = list(region.values())
    return lines[:first], dict(rows[first:last]), lines[last:]


def _is_note(text: str) -> bool:
    return len(text.split()) >= NOTE_WORDS or text[0] in "*#†(`" or ": " in text


def _table(body: Region, sheet: Sheet, merges: Merges, title: str) -> Element:
    numbers, columns = list(body), _columns(body)
    filled = sum(map(len, body.values()))
    sheet.budget.spend((len(numbers) * len(columns) - filled) // GRID_CELLS_PER_CELL)
    grid = [[cells.get(at, "") for at in columns] for cells in body.values()]
    is_spread = False
    for top, (row, cells) in enumerate(body.items() if merges else ()):
        for merge in filter(None, (merges.get((row, at)) for at in cells)):
            is_spread |= merge.right > merge.left and top == 0
            _fill(grid, numbers, columns, merge, sheet)
    count = head_rows(grid[:6])
    if count > 1:
        heads = [row.copy() for row in grid[:count]]
        for merge in (m for m in merges.values() if m.top in numbers[:count] and m.left in columns):
            line, left = heads[numbers.index(merge.top)], columns.index(merge.left)
            right = bisect_right(columns, merge.right)
            line[left:right] = [line[left]] * (right - left)
        grid[:count] = [joined_heads(heads, spread=not is_spread)]
        del numbers[1:count]
    exact = {
        at: own
        for at in columns
        if at in sheet.exact
        and (own := {r: sheet.exact[at][r] for r in body if r in sheet.exact[at]})
    }
    place = SheetRange(
        name=sheet.name, rows=numbers, columns=columns, decimal_mark=sheet.decimal_mark, exact=exact
    )
    return Element(kind="table", rows=grid, caption=title, sheet=place, zone="body")


def _fill(
    grid: list[list[str]], rows: list[int], columns: list[int], merge: MergedRange, sheet: Sheet
) -> None:
    """A merged label stands in each of its rows."""
    top, column = bisect_left(rows, merge.top), bisect_left(columns, merge.left)
    text = grid[top][column]
    if merge.bottom > merge.top and repeats_down(text, column):
        for line in grid[top + 1 : bisect_right(rows, merge.bottom)]:
            sheet.budget.spend(1, len(text))
            line[column] = line[column] or text
