"""Where the tables of a page are: in grids, between rules, or only lined up by white space."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ayextractor.readers.pdf.cells import YEAR, column_spans, read_cells
from ayextractor.readers.pdf.columns import are_columns
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.lines import joined, rows_of
from ayextractor.readers.pdf.page import Box, Line, Page, PdfTable, Style, bounding_box, main_style
from ayextractor.readers.pdf.ruling_lines import grids, horizontal_rules, vertical_rules
from ayextractor.readers.pdf.text_patterns import (
    BULLET,
    CONTENTS_ENTRY,
    ENUMERATOR,
    NUMBER,
    is_caption,
    is_marker,
    is_wordy,
)

MIN_FILLED = 0.25
"""The least share of cells that hold text. A chart's grid has fewer."""
MAX_CURVES = 3
CLAUSE_NUMBER = re.compile(r"\d{1,3}(\.\d{1,2})*")
RELATIONS = ("=", "≈", "∼", "≡", "≤", "≥")
HEAD_ROOM = 70
CELL_GAP = 1.0
"""In ems: the least white space between two columns that no rule parts."""
MAX_ROW_GAP = 2.5
LONG_COLUMN = 15
"""So many lines of running text between two rules are a column of the page, not a cell."""

Rows = list[list[Line]]


def take_ruled_tables(page: Page, spelling: Spelling) -> None:
    """Move the text of each table that has rules or shaded rows from the lines to `tables`."""
    across, down = horizontal_rules(page.drawings.rules), vertical_rules(page.drawings.rules)
    edges = [Box(f.left, y, f.right, y) for f in page.drawings.fills for y in (f.top, f.bottom)]
    shading = horizontal_rules(edges)
    for grid in grids(across, down):
        # A shaded head may have no rules, or white ones.
        tops = [
            f.top
            for f in page.drawings.fills
            if abs(f.bottom - grid.top) < 3
            and 0 < f.overlap_x(grid) > f.width - 3
            and f.height < HEAD_ROOM
        ]
        if tops:
            heads = [Box(r.left, min(tops), r.right, r.bottom) for r in down if r.is_near(grid, 1)]
            across.append(Box(grid.left, grid.top, grid.right, grid.top))
            grid, down = bounding_box([grid, *heads]), [*down, *heads]
        _take(page, grid, across, down, spelling)
    for region in _between_rules(page, [*across, *shading]):
        if _has_labels_outside(region, page):
            continue
        region = _with_head(region, page)
        inner = [rule for rule in across if region.holds(rule)]
        _take(page, region, inner if len(inner) > 4 else [*inner, *shading], [], spelling)


def with_unruled_tables(
    lines: Sequence[Line], page: int, body: Style, spelling: Spelling
) -> list[Line | PdfTable]:
    """The rows of one column, each as a whole line unless it is part of a table."""
    rows = rows_of(lines)
    items: list[Line | PdfTable] = []
    start = 0
    while start < len(rows):
        run = _aligned_run(rows, start)
        inside = [line for row in run for line in row]
        is_table = _is_unruled_table(run) and not _is_code_or_formula(run, body)
        above = rows[start - 1] if is_table and items and isinstance(items[-1], Line) else []
        if above and (_heads(above, run) or _heads_figures(above, run)):
            inside += above
            items.pop()
        if is_table and (cells := read_cells(inside, [], [], spelling)):
            items.append(PdfTable(*bounding_box(inside).edges, page, cells))
            start += len(run)
        else:
            skipped = run if len(run) > LONG_COLUMN else rows[start : start + 1]
            items += map(joined, skipped)
            start += len(skipped)
    return items


def _take(page: Page, region: Box, across: list[Box], down: list[Box], spelling: Spelling) -> None:
    if sum(region.holds(curve) for curve in page.drawings.curves if curve.width > 20) >= MAX_CURVES:
        return
    rows = rows_of(line for line in page.lines if region.holds(line))
    down = [
        rule
        for rule in down
        if region.left + 4 < rule.middle_x < region.right - 4 and rule.overlap_y(region) > 0
    ]
    rows = _without_titles(rows, down)
    if len(rows) < 2:
        return
    lines = [line for row in rows for line in row]
    box = bounding_box(lines)
    across = [r for r in across if box.top < r.middle_y < box.bottom and r.overlap_x(box) > 0]
    if len(across) < 2 and _are_page_columns(rows):
        return
    cells = read_cells(lines, across, down, spelling)
    filled = [bool(cell) for row in cells for cell in row]
    if len(cells) > 1 and len(cells[0]) > 1 and sum(filled) >= MIN_FILLED * len(filled):
        page.remove(lines)
        page.tables.append(PdfTable(*box.edges, page.number, cells))
        page.drawings.rules = [rule for rule in page.drawings.rules if not box.holds(rule)]


def _without_titles(rows: Rows, down: list[Box]) -> Rows:
    """Leave out a title or note that stands inside the table's frame."""

    def is_in_cells(row: list[Line]) -> bool:
        if is_caption(row[0].text):
            return False
        return len(row) > 1 or any(rule.top < row[0].middle_y < rule.bottom for rule in down)

    inside = [index for index, row in enumerate(rows) if is_in_cells(row)]
    if not inside:
        return []
    if inside[0] and _heads(rows[inside[0] - 1], rows[inside[0] :]):
        inside[0] -= 1
    # Without vertical rules, a last row of one line may still be the rest of a wrapped cell.
    return rows[inside[0] : inside[-1] + 1 if down else len(rows)]


def _heads(row: list[Line], rows: Rows) -> bool:
    """Whether a lone line is the head of some columns, and not the title of the whole table."""
    line, spans = row[0], column_spans(rows[:LONG_COLUMN])
    return (
        len(row) == 1
        and not line.text[0].islower()
        and spans[0].right < line.left < spans[-1].right
        and abs(line.middle_x - bounding_box(spans).middle_x) > 2 * line.size
        and 0 < rows[0][0].baseline - line.baseline < 2 * line.size
    )


def _heads_figures(row: list[Line], rows: Rows) -> bool:
    """Whether a row names each column but the first, over a row that already holds figures."""
    spans = column_spans(rows)[1:]
    return (
        len(row) == len(spans) > 1
        and all(span.overlap_x(line) > 0 for span, line in zip(spans, row, strict=True))
        and any(any(map(str.isdigit, line.text)) for line in rows[0][1:])
        and rows[0][0].top - row[0].bottom < MAX_ROW_GAP * row[0].size
    )


def _between_rules(page: Page, rules: list[Box]) -> Iterator[Box]:
    """Regions between rules of one length, with text in columns all the way down."""
    stacks: list[list[Box]] = []
    by_left: defaultdict[int, list[list[Box]]] = defaultdict(list)
    for rule in sorted((rule for rule in rules if rule.width > 60), key=lambda rule: rule.top):
        place = round(rule.left / 4)
        nearby = (stack for step in (0, -1, 1) for stack in by_left[place + step])
        stack = next((stack for stack in nearby if abs(stack[0].right - rule.right) < 6), None)
        if stack is None:
            stacks.append(stack := [])
            by_left[place].append(stack)
        stack.append(rule)
    for stack in sorted(stacks, key=lambda stack: -stack[0].width):
        bands = [Box(a.left, a.middle_y, a.right, b.middle_y) for a, b in pairwise(stack)]
        for fits, group in groupby(bands, lambda band: _could_be_rows(band, page)):
            region = bounding_box(list(group))
            if fits and _are_cells(rows_of(line for line in page.lines if region.holds(line))):
                yield region


def _has_labels_outside(region: Box, page: Page) -> bool:
    """Whether rules only underline a table's figures, as they do above the totals of accounts."""
    rows = rows_of(line for line in page.lines if region.holds(line))
    beside = [line for line in page.lines if line.right < region.left]
    labelled = sum(
        not any(map(str.isalpha, row[0].text))
        and any(abs(line.baseline - row[0].baseline) < 1 for line in beside)
        for row in rows
    )
    has_years = all(YEAR.fullmatch(row[0].text) for row in rows[1:]) and len(rows) > 2
    return labelled > 0.7 * len(rows) and not has_years


def _with_head(region: Box, page: Page) -> Box:
    """Take in a header that has a rule under it but none over it."""
    over = Box(region.left, region.top - HEAD_ROOM, region.right, region.top)
    rows = rows_of(line for line in page.lines if over.holds(line))
    body = rows_of(line for line in page.lines if region.holds(line))
    spans, below = column_spans(body), body[0]
    top, reached = region.top, region.top
    for row in reversed(rows):
        spanning = any(sum(span.overlap_x(line) > 0 for span in spans) > 1 for line in row)
        is_group = top < region.top and _heads(row, [below, *body])
        below = row
        is_numbered = ENUMERATOR.match(joined(row).text) and not is_marker(row[-1].text)
        is_text = is_numbered or BULLET.match(row[0].text) or is_caption(row[0].text)
        if (spanning and not is_group) or is_text:
            break
        if reached - row[0].bottom > 2 * row[0].size:
            break
        reached = row[0].top
        if len(row) > max(1, len(spans) / 2) or is_group:
            top = reached
    return Box(region.left, top, region.right, region.bottom)


def _could_be_rows(band: Box, page: Page) -> bool:
    if band.height < 4:
        return True
    lines = [line for line in page.lines if band.holds(line)]
    if not lines:
        return band.height < 20
    if any(is_caption(line.text) or line.width > band.width + 6 for line in lines):
        return False
    rows = rows_of(lines)
    if len(rows) == 1:
        return len(lines) > 1 or lines[0].width < band.width / 2
    spans = column_spans(rows)
    spanning = sum(sum(span.overlap_x(line) > 0 for span in spans) > 1 for line in lines)
    is_long = len(rows) > LONG_COLUMN
    return (
        len(spans) > 1
        and spanning <= max(2, len(rows) / 5)
        and not (is_long and _are_page_columns(rows))
    )


def _are_page_columns(rows: Rows) -> bool:
    """Whether text between two rules is the page's own columns."""
    lines = [line for row in rows for line in row]
    spans = column_spans(rows)
    wordy = [sum(span.overlap_x(line) > 0 and is_wordy(line) for line in lines) for span in spans]
    if len(rows) < 4 or (len(spans) > 3 and max(wordy) < LONG_COLUMN):
        return False
    if len(rows) < LONG_COLUMN and sum(map(bool, wordy)) < 2:
        return False  # Short labels beside one wrapped cell.
    return any(
        are_columns(
            [line for line in lines if line.left < span.left],
            [line for line in lines if line.left >= span.left],
        )
        for span in spans[1:]
    )


def _are_cells(rows: Rows) -> bool:
    """Whether rows are parted into cells, and not only into the numbers and texts of a list."""
    parted = [row for row in rows if len(row) > 1]
    items = [row for row in parted if all(is_marker(line.text) for line in row[:-1])]
    clauses = [row for row in parted if _is_clause(row)]
    is_numbered_text = clauses[:1] == parted[:1] and len(clauses) >= len(parted) / 2
    return len(parted) > 1 and len(items) < len(parted) and not is_numbered_text


def _is_clause(row: list[Line]) -> bool:
    *labels, text = row
    is_numbered = all(is_marker(line.text) or CLAUSE_NUMBER.fullmatch(line.text) for line in labels)
    return is_numbered and (
        is_wordy(text) or (labels[0].style.bold and labels[0].text[0].isdigit())
    )


def _aligned_run(rows: Rows, start: int) -> Rows:
    """The rows from `start` on that leave the gaps of the first one free."""
    first = rows[start]
    gaps = [(a.right, b.left) for a, b in pairwise(first) if b.left - a.right >= CELL_GAP * a.size]
    if not gaps or is_caption(first[0].text):
        return []
    run = [first]
    for index in range(start + 1, len(rows)):
        row = rows[index]
        step = row[0].top - run[-1][0].bottom
        narrowed = [free for gap in gaps if (free := _still_free(gap, row))]
        if step > MAX_ROW_GAP * row[0].size or len(narrowed) < len(gaps):
            break
        gaps = narrowed
        run.append(row)
    while len(run[-1]) == 1 and not _ends_in_a_wrapped_cell(run):
        run.pop()
    return run


def _still_free(gap: tuple[float, float], row: list[Line]) -> tuple[float, float] | None:
    """The widest part of a gap that a row leaves white, if it is wide enough to part cells."""
    edges = [gap[0], *(edge for line in row for edge in (line.left, line.right)), gap[1]]
    parts = [(max(a, gap[0]), min(b, gap[1])) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    left, right = max(parts, key=lambda part: part[1] - part[0])
    return (left, right) if right - left >= 0.7 * row[0].size else None


def _ends_in_a_wrapped_cell(run: Rows) -> bool:
    """Whether a lone last line is the rest of a cell, rather than text after the table."""
    line = run[-1][0]
    *steps, last = (row[0].baseline - above[0].baseline for above, row in pairwise(run))
    if steps and last < 0.9 * max(steps) and last < 1.05 * min(steps):
        return True
    return last < 1.45 * line.size and (line.left > run[0][0].right or line.text[0].islower())


def _is_justified(row: list[Line]) -> bool:
    """Whether all spaces are equally wide, as on a stretched line of a narrow column."""
    gaps = [-one.overlap_x(other) for one, other in pairwise(joined(row).words)]
    return len(gaps) > 1 and max(gaps) - min(gaps) < 0.2 * row[0].size


def _is_code_or_formula(run: Rows, body: Style) -> bool:
    lines = [line for row in run for line in row]
    is_code = main_style(lines).monospaced and not body.monospaced
    return is_code or any(line.text in RELATIONS for line in lines)


def _is_unruled_table(run: Rows) -> bool:
    parted = [row for row in run if len(row) > 1]
    if not _are_cells(run) or any(CONTENTS_ENTRY.search(joined(row).text) for row in parted):
        return False
    if all(len(row) == 2 and row[0].text.endswith(":") for row in parted):
        return False
    spans = column_spans(run)
    widest = max((b.left - a.right for a, b in pairwise(spans)), default=0) / run[0][0].size
    has_numbers = any(NUMBER.fullmatch(line.text) for row in parted for line in row[1:])
    if not has_numbers and sum(map(_is_justified, parted)) > len(parted) / 2:
        return False
    if len(parted) == 2:
        return len(spans) > 2 and widest >= 2 * CELL_GAP and len(parted[0]) == len(parted[1])
    return widest >= (CELL_GAP if has_numbers or len(parted) > 4 else 1.5 * CELL_GAP)
