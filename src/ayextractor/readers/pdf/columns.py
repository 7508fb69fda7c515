"""Reading order: a page is cut at its gutters until only single columns are left."""

import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from ayextractor.readers.pdf.cells import YEAR
from ayextractor.readers.pdf.lines import rows_of
from ayextractor.readers.pdf.page import Box, Figure, Line, Page, PdfTable, bounding_box, main_style
from ayextractor.readers.pdf.text_patterns import (
    CONTENTS_ENTRY,
    NUMBER,
    ends_sentence,
    is_marker,
    is_wordy,
)

GUTTER = 0.55
"""In ems: the least white space before a column."""
EDGES_TRIED = 12
SIDE_BAR = 0.55
"""A column that has at most this share of its neighbour's width is a side bar."""
INNER_STOP = re.compile(r"[^\W\d]{3}[.,;?!] [^\W\d]")
FEW_ROWS = 4
MARKER_GAP = 3.0
DETACHED = 1.6
"""In ems. So much white space over or under all columns sets a few rows apart from them."""

Strip = list[Box]
"""Boxes that no horizontal cut can part."""


@dataclass(slots=True)
class TextColumn:
    """Lines, tables and figures that are read from top to bottom."""

    items: list[Box]
    aside: bool = False


@dataclass(slots=True)
class Cut:
    """A gutter that runs through the strips from `start` up to `end`."""

    start: int
    end: int
    left: list[Box]
    right: list[Box]


def page_columns(page: Page) -> list[TextColumn]:
    # A rule across the columns ends them, as a line of text would.
    rules = [rule for rule in page.drawings.rules if rule.width > page.width / 2]
    pending = [TextColumn([*page.lines, *page.tables, *page.figures, *rules, *_marker_gaps(page)])]
    columns = []
    while pending:
        region = pending.pop()
        if parts := _parts(region):
            pending += reversed(parts)
        elif items := _content(region.items):
            columns.append(TextColumn(items, region.aside))
    return columns


def are_columns(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """Whether two sides are read one after the other, rather than row by row as a table is."""
    left_lines, right_lines = _lines(left), _lines(right)
    if _is_mostly_floats(left) or _is_mostly_floats(right):
        return True
    if not left_lines or not right_lines or all(is_marker(line.text) for line in left_lines):
        return False
    if len(right_lines) <= 2 * FEW_ROWS and _are_years(rows_of(right_lines)[-1]):
        return False  # The heads of accounts, under a title at the left margin.
    rows = min(len(rows_of(left_lines)), len(rows_of(right_lines)))
    left_level, right_level = (
        _level_with(left_lines, right_lines),
        _level_with(right_lines, left_lines),
    )
    is_level = max(len(left_level) / len(left_lines), len(right_level) / len(right_lines)) > 0.7
    is_prose = _is_prose(left_lines), _is_prose(right_lines)
    if rows < FEW_ROWS and is_prose[0] and _is_overflow(right_lines, left_lines):
        return True
    if rows < 2:
        is_several = max(len(left_lines), len(right_lines)) > 1
        return all(is_prose) and is_several and not _is_sentence_gap(left_lines, right_lines)
    if not is_level:
        # The cells of a row share a baseline, and two lists side by side do so only by chance.
        return any(is_prose) or (rows > 2 * FEW_ROWS and len(left_level) < len(left_lines) / 3)
    if _has_spaced_rows(left_lines, right_lines):
        return False
    if rows < FEW_ROWS:
        return all(is_prose) and _are_balanced(left_lines, right_lines)
    if all(is_prose) and not main_style(left_lines).monospaced:
        return True
    return (is_prose[0] and _runs_on(left_level, left_lines)) or (
        is_prose[1] and _runs_on(right_level, right_lines)
    )


def _are_years(row: Sequence[Line]) -> bool:
    return len(row) > 1 and all(YEAR.fullmatch(line.text) for line in row)


def _marker_gaps(page: Page) -> Iterator[Box]:
    """The space after each bullet or item number, which no gutter may pass through."""
    for row in rows_of(page.lines):
        for marker, text in pairwise(row):
            if is_marker(marker.text) and text.left - marker.right < MARKER_GAP * text.size:
                yield Box(marker.left, text.top, text.left + 1, text.bottom)


def _parts(region: TextColumn) -> list[TextColumn]:
    """What stands over, left of, right of and under the region's best gutter, if it has one."""
    lines = _lines(region.items)
    if len(lines) < 2:
        return []
    size = main_style(lines).size
    strips = _strips(region.items)
    cuts = [cut for edge in _left_edges(region.items) for cut in _cuts(strips, edge, size)]
    cuts.sort(key=lambda cut: -min(_height(cut.left), _height(cut.right)))
    cut = next((cut for cut in cuts if are_columns(cut.left, cut.right)), None)
    if cut is None:
        return []
    sides = [
        TextColumn(side, region.aside or _is_side_bar(side, other))
        for side, other in ((cut.left, cut.right), (cut.right, cut.left))
    ]
    over, under = (
        TextColumn([box for strip in part for box in strip], region.aside)
        for part in (strips[: cut.start], strips[cut.end :])
    )
    return [over, *sorted(sides, key=lambda side: side.aside), under]


def _strips(boxes: Sequence[Box]) -> list[Strip]:
    strips: list[Strip] = []
    bottom = 0.0
    for box in sorted(boxes, key=lambda box: (box.top, box.left)):
        if strips and box.top < bottom - 1:
            strips[-1].append(box)
            bottom = max(bottom, box.bottom)
        else:
            strips.append([box])
            bottom = box.bottom
    return strips


def _left_edges(boxes: Sequence[Box]) -> list[int]:
    """Where a column may begin: the left edges along which the most height is lined up."""
    heights: Counter[int] = Counter()
    for box in boxes:
        heights[int(box.left)] += round(box.height)
    first = min(heights)
    edges = (edge for edge in heights if edge > first + 10)
    return sorted(edges, key=lambda edge: (-heights[edge], edge))[:EDGES_TRIED]


def _cuts(strips: list[Strip], edge: float, size: float) -> Iterator[Cut]:
    """Each run of strips that leave a gutter free before the edge, with content on both sides."""
    near, far = edge - GUTTER * size, edge - GUTTER * size / 2

    def is_free(index: int) -> bool:
        return not any(box.left < far and box.right > near for box in strips[index])

    for free, group in groupby(range(len(strips)), is_free):
        if not free:
            continue
        run = list(group)
        if sum(box.left >= far for index in run for box in strips[index]) == 0:
            continue
        start, end = _trimmed(strips, run[0], run[-1] + 1, far, size)
        boxes = [box for strip in strips[start:end] for box in strip]
        left, right = [b for b in boxes if b.left < far], [b for b in boxes if b.left >= far]
        if _content(left) and _content(right):
            yield Cut(start, end, left, right)


def _trimmed(
    strips: list[Strip], start: int, end: int, gutter: float, size: float
) -> tuple[int, int]:
    """Leave out first and last rows that belong to what is over or under the columns."""

    def gap_over(index: int) -> int:
        if not 0 < index < len(strips):
            return sys.maxsize
        return round(strips[index][0].top - max(box.bottom for box in strips[index - 1]))

    def is_slim(part: list[Strip]) -> bool:
        return all(isinstance(box, Line) for strip in part for box in strip)

    if end - start > 6:
        for index in (start + 2, start + 1):
            if gap_over(index) > DETACHED * size and is_slim(strips[start:index]):
                start = index if bounding_box(strips[start]).height < 3 * size else start
                break
    on_right = [i for i in range(start, end) if any(box.left >= gutter for box in strips[i])]
    on_left = [i for i in range(start, end) if any(box.left < gutter for box in strips[i])]
    if on_left and on_right:
        # The end of a wide paragraph or the heading of the next stays with it.
        first = max(on_left[0], on_right[0])
        start = max(range(start, min(first, start + 3) + 1), key=lambda index: gap_over(index) // 3)
        tail = range(end, max(on_right[-1], end - 4), -1)
        end = max(tail, key=lambda index: gap_over(index) // 3)
    return start, end


def _is_overflow(lines: list[Line], column: list[Line]) -> bool:
    """Whether a few lines are the end of the text, at the top beside a full column."""
    first = min(lines, key=lambda line: line.baseline)
    return (
        len(column) >= 2 * FEW_ROWS
        and abs(first.top - bounding_box(column).top) < first.size
        and (first.text[0].islower() or " " in first.text)
        and _runs_on(column, column)
    )


def _is_sentence_gap(left: list[Line], right: list[Line]) -> bool:
    """Whether the gutter is only a wide space, after which a sentence runs on to the next line."""
    level = _level_with(left, right)
    return any(
        line in level and ends_sentence(line.text) and below.text[0].islower()
        for line, below in pairwise(sorted(left, key=lambda line: line.baseline))
    )


def _are_balanced(left: list[Line], right: list[Line]) -> bool:
    """Whether a few lines are cut as columns are, and not by wide spaces that happen to align."""
    one, other = (max(line.width for line in side) for side in (left, right))
    gutter = -bounding_box(left).overlap_x(bounding_box(right))
    return min(one, other) > 0.6 * max(one, other) and gutter >= left[0].size


def _is_prose(lines: list[Line]) -> bool:
    """Whether lines are long or, in a narrow column, are sentences that run over them."""
    letters = sum(len(line.text) for line in lines)
    running = sum(line.text[0].islower() for line in lines) >= len(lines) / 3
    if running and any(INNER_STOP.search(line.text) for line in lines) and len(lines) >= FEW_ROWS:
        in_phrases = sum(len(line.text) for line in lines if " " in line.text)
        has_figures = sum(bool(NUMBER.fullmatch(line.text)) for line in lines) > len(lines) / 10
        if in_phrases >= 0.6 * letters and not has_figures:
            return True
    wordy = [line for line in lines if is_wordy(line) or CONTENTS_ENTRY.search(line.text)]
    if len(wordy) < 0.4 * len(lines):
        return False
    return sum(len(line.text) for line in wordy) >= 0.6 * letters


def _level_with(lines: list[Line], others: list[Line]) -> list[Line]:
    """The lines that share their baseline with one of the others."""
    baselines = sorted(other.baseline for other in others)
    return [
        line
        for line in lines
        if bisect_left(baselines, line.baseline - 0.12 * line.size)
        < bisect_left(baselines, line.baseline + 0.12 * line.size)
    ]


def _runs_on(level: list[Line], side: list[Line]) -> bool:
    """Whether sentences run on past the other side's lines, which in a table would end them."""
    ordered = sorted(side, key=lambda line: line.baseline)
    running = {
        line
        for above, line in pairwise(ordered)
        if line.text[0].islower() and " " in above.text and not ends_sentence(above.text)
    }
    return sum(line in running for line in level) >= 0.4 * len(level)


def _has_spaced_rows(left: list[Line], right: list[Line]) -> bool:
    """Whether both sides start afresh together every few lines, as wrapped cells do."""
    rows = rows_of([*left, *right])
    steps = [(row[0].baseline - above[0].baseline, row) for above, row in pairwise(rows)]
    usual = min((step for step, _ in steps), default=0)
    spaced = [row for step, row in steps if step > 1.25 * usual]
    afresh = [row for row in spaced if len(row) > 1 and not row[0].text[0].islower()]
    return len(afresh) >= max(2, len(rows) / 5, 0.9 * len(spaced))


def _is_side_bar(side: list[Box], other: list[Box]) -> bool:
    lines, other_lines = _lines(side), _lines(other)
    if len(lines) < 3 or not other_lines:
        return False
    usual = median(line.width for line in other_lines)
    return bounding_box(lines).width <= SIDE_BAR * usual and bounding_box(
        lines
    ).height < 1.2 * _height(other)


def _is_mostly_floats(side: Sequence[Box]) -> bool:
    floats = sum(box.height for box in side if isinstance(box, PdfTable | Figure))
    return floats > sum(line.height for line in _lines(side))


def _height(boxes: Sequence[Box]) -> float:
    return bounding_box(boxes).height


def _lines(boxes: Sequence[Box]) -> list[Line]:
    return [box for box in boxes if isinstance(box, Line)]


def _content(boxes: Sequence[Box]) -> list[Box]:
    return [box for box in boxes if isinstance(box, Line | PdfTable | Figure)]
