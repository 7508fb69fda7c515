"""The rows and cells of a table, from its lines and whatever rules it has."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from ayextractor.readers.grids import repeats_down
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.lines import line_of, make_lines, rows_of
from ayextractor.readers.pdf.page import Box, Line, bounding_box
from ayextractor.readers.pdf.superscripts import plain_text
from ayextractor.readers.pdf.text_patterns import NUMBER

LEADER = re.compile(r"\.{3,}| \.\.$|(?: \.){3,}")
YEAR = re.compile(r"(1[89]|20)\d\d")
SPACED = 1.15
"""A step this much longer than the shortest parts two records, not two lines of a cell."""
MAX_HEADER_ROWS = 4


@dataclass(slots=True)
class CellLine:
    """One line of a cell, which spans the columns from `first` to `last`."""

    line: Line
    first: int
    last: int


Row = list[CellLine]
"""Pieces that stand level with each other."""
Record = list[Row]
"""One row of the table, which takes several rows of text where a cell is wrapped."""


def read_cells(
    lines: Sequence[Line], across: Sequence[Box], down: Sequence[Box], spelling: Spelling
) -> list[list[str]]:
    """The table's rows, the header first. `across` and `down` are the rules inside it."""
    rows = rows_of(lines)
    spans = column_spans(rows[1:] if len(rows) > 2 and len(rows[0]) == 1 else rows)
    borders = _distinct([rule.middle_x for rule in down])
    if borders and median(map(len, rows)) <= max(len(borders) + 1, 1.5 * len(borders)):
        placed = [_between_rules(row, borders, down) for row in rows]
    else:
        borders = [(one.right + other.left) / 2 for one, other in pairwise(spans)]
        placed = [[_in_spans(line, spans, borders, across) for line in row] for row in rows]
    levels = _distinct([rule.middle_y for rule in across])
    bands = [
        list(band) for _, band in groupby(placed, lambda r: bisect(levels, r[0].line.middle_y))
    ]
    header, *body = _records(bands, is_grid=bool(down))
    # A head that spans several columns is completed by the heads under it.
    while len(body) > 1 and _has_group_heads(header) and not _has_values(body[0]):
        header += body.pop(0)
        if len(header) >= MAX_HEADER_ROWS:
            break
    width = len(borders) + 1
    table = [_texts(header, width, spelling, spread=len(header) > 1)]
    table += [_texts(record, width, spelling, spread=False) for record in body]
    if down:
        _repeat_merged_labels(table[1:], body, across)
    used = [index for index in range(width) if any(row[index] for row in table)]
    return [[row[index] for index in used] for row in table if any(row)]


def _repeat_merged_labels(table: list[list[str]], body: list[Record], rules: Sequence[Box]) -> None:
    """Where the rule between two rows stops short of a cell, the cell's text is for both."""
    middles = [median(piece.line.middle_y for row in record for piece in row) for record in body]
    every_level = sorted(rule.middle_y for rule in rules)
    parted = [bisect(every_level, middle) for middle in middles]
    places = {piece.first: piece.line.middle_x for rec in body for row in rec for piece in row}
    for column, x in places.items():
        levels = sorted(rule.middle_y for rule in rules if rule.left < x < rule.right)
        cells = [bisect(levels, middle) for middle in middles]
        for _, group in groupby(range(len(body)), cells.__getitem__):
            rows = list(group)
            texts = [table[at][column] for at in rows if table[at][column]]
            if len(texts) == 1 < len({parted[at] for at in rows}) and repeats_down(
                texts[0], column
            ):
                for at in rows:
                    table[at][column] = texts[0]


def column_spans(rows: Sequence[Sequence[Line]]) -> list[Box]:
    """The columns that white space shows. The fullest rows decide; other cells may span."""
    spans: list[Box] = []
    for row in sorted(rows, key=lambda row: -len(row)):
        for line in row:
            touched = [s for s in spans if s.left < line.right and line.left < s.right]
            if not touched:
                spans.append(Box(*line.edges))
            elif len(touched) == 1 and _widens(line, span := touched[0], row):
                span.left, span.right = min(span.left, line.left), max(span.right, line.right)
    return _without_split_columns(sorted(spans, key=lambda span: span.left), rows)


def _widens(line: Line, span: Box, row: Sequence[Line]) -> bool:
    reaches_out = line.left < span.left or line.right > span.right
    return reaches_out and sum(span.overlap_x(other) > 0 for other in row) == 1


def _without_split_columns(spans: list[Box], rows: Sequence[Sequence[Line]]) -> list[Box]:
    """A head that is aligned otherwise than the cells under it is not a column of its own."""
    if not rows or len(spans) <= len(rows[0]):
        return spans
    own_rows: list[set[int]] = [set() for _ in spans]
    bridged: set[int] = set()
    for number, row in enumerate(rows):
        for line in row:
            first, *others = (i for i, span in enumerate(spans) if span.overlap_x(line) >= 0)
            bridged.update(others)
            if not others:
                own_rows[first].add(number)
    has_full_header = len(rows[0]) == max(map(len, rows))
    merged = spans[:1]
    for index, (before, own) in enumerate(pairwise(own_rows), 1):
        is_one = index in bridged or (has_full_header and {0} in (before, own))
        if is_one and not before & own:
            merged[-1] = bounding_box([merged[-1], spans[index]])
        else:
            merged.append(spans[index])
    return merged


def _distinct(positions: list[float]) -> list[float]:
    """Sorted positions, with those of doubled or broken rules taken as one."""
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position - kept[-1] > 4:
            kept.append(position)
    return kept


def _between_rules(row: list[Line], borders: list[float], down: Sequence[Box]) -> Row:
    """Cut a row at the rules that pass through it. Where one stops short, a cell spans."""
    level = row[0].middle_y
    passing = sorted({bisect(borders, r.middle_x) for r in down if r.top <= level <= r.bottom})
    starts = [0, *passing, len(borders) + 1]
    words = sorted((word for line in row for word in line.words), key=lambda word: word.left)
    pieces = []
    for cell, inside in groupby(words, lambda w: bisect(passing, bisect(borders, w.middle_x))):
        first, last = starts[cell], starts[cell + 1] - 1
        whole = line_of(inside)
        if first == last or len(parts := make_lines(whole.words)) == 1:
            pieces.append(CellLine(whole, first, last))
        else:
            columns = ((part, bisect(borders, part.middle_x)) for part in parts)
            pieces += [CellLine(part, column, column) for part, column in columns]
    return pieces


def _in_spans(
    line: Line, spans: list[Box], borders: list[float], across: Sequence[Box]
) -> CellLine:
    """Place a line by the columns that it touches, or that a short rule under it does."""
    whole = spans[-1].right - spans[0].left
    underlines = (
        rule
        for rule in across
        if 0 < rule.top - line.baseline < line.size
        and rule.left <= line.middle_x <= rule.right
        and rule.width < 0.85 * whole
    )
    reach = next(underlines, line)
    touched = [index for index, span in enumerate(spans) if span.overlap_x(reach) > 2]
    # A head may stand midway between the two columns that it names.
    midway = ([at, at + 1] for at, x in enumerate(borders) if abs(x - line.middle_x) < line.size)
    touched = touched or next(midway, [bisect(borders, line.middle_x)])
    return CellLine(line, touched[0], touched[-1])


def _records(bands: list[list[Row]], *, is_grid: bool) -> list[Record]:
    """Rules part records where there are enough of them; elsewhere the text has to tell."""
    sizes = [len(band) for band in bands]
    ruled = len(bands) >= (3 if is_grid else 4) or (is_grid and len(bands) == 2 and sizes[1] < 3)
    if ruled and max(sizes) > max(6, 0.7 * sum(sizes)):
        ruled = False
    records: list[Record] = []
    for index, band in enumerate(bands):
        if index == 0 and len(bands) > 1 and len(band) <= MAX_HEADER_ROWS:
            records.append(band)
            continue
        if records and not is_grid and _is_a_remainder(band, records[-1]):
            records[-1] += band
            continue
        steps = [row[0].line.baseline - above[0].line.baseline for above, row in pairwise(band)]
        has_one_label = is_grid and sum(row[0].first == 0 for row in band) == 1
        is_one_record = has_one_label or (ruled and not _is_a_group(band, is_grid=is_grid))
        records.append([band[0]])
        for row, step in zip(band[1:], steps, strict=True):
            goes_on = is_one_record or _is_wrapped(row, records[-1], step, steps)
            if not goes_on or _repeats_numbers(row, records[-1]):
                records.append([])
            records[-1].append(row)
    return records


def _is_a_group(band: Record, *, is_grid: bool) -> bool:
    """Whether a band is several full records, as when only every few rows have a rule."""
    width = len(band[0])
    return (
        len(band) >= (3 if is_grid else 2)
        and width >= 3
        and all(len(row) == width for row in band)
        and len({row[0].line.text[0].islower() for row in band}) == 1
    )


def _is_a_remainder(band: Record, record: Record) -> bool:
    """Whether some rows only hold the rest of a few long cells of the record over them."""
    columns, above = ({piece.first for row in part for piece in row} for part in (band, record))
    return 0 not in columns and len(columns) < len(above) / 3 and not _number_columns(band)


def _repeats_numbers(row: Row, record: Record) -> bool:
    """A number does not wrap, so a second one in the same column begins another record."""
    shared = _number_columns([row]) & _number_columns(record)
    is_alike = len(row) > 1 and [p.first for p in row] == [p.first for p in record[0]]
    return len(shared) >= (1 if row[0].first == 0 or is_alike else 2)


def _is_wrapped(row: Row, record: Record, step: float, steps: list[float]) -> bool:
    if step < 0.8 * row[0].line.size or _is_a_remainder([row], record):
        return True
    if step >= SPACED * min(steps):
        return False
    if row[0].first > 0:
        return True
    spaced = sum(other >= SPACED * min(steps) for other in steps)
    if spaced >= max(2, len(steps) / 4):
        return True
    opens_in_capitals = not record[0][0].line.text[0].islower()
    return opens_in_capitals and all(piece.line.text[0].islower() for piece in row)


def _number_columns(record: Record) -> set[int]:
    pieces = (piece for row in record for piece in row)
    return {piece.first for piece in pieces if NUMBER.fullmatch(_text(piece.line))}


def _has_values(record: Record) -> bool:
    texts = (_text(piece.line) for row in record for piece in row)
    return any(NUMBER.fullmatch(text) and not YEAR.fullmatch(text) for text in texts)


def _has_group_heads(header: Record) -> bool:
    return any(piece.first < piece.last for piece in header[-1])


def _texts(record: Record, width: int, spelling: Spelling, *, spread: bool) -> list[str]:
    cells: list[list[str]] = [[] for _ in range(width)]
    for piece in (piece for row in record for piece in row):
        for column in range(piece.first, (piece.last if spread else piece.first) + 1):
            cells[column].append(_text(piece.line))
    return [spelling.join(cell) for cell in cells]


def _text(line: Line) -> str:
    return " ".join(LEADER.sub(" ", plain_text(line)).split())
