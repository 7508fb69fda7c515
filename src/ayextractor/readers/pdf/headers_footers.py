"""Running headers, footers, page and line numbers: found by their place and by how they recur."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ayextractor.readers.pdf.lines import is_raised, rows_of
from ayextractor.readers.pdf.page import Line, Page, Style, is_smaller
from ayextractor.readers.pdf.text_patterns import ends_sentence, is_caption, is_wordy

MARGIN = 0.17
"""The share of a page's height, from its top or bottom, in which running text may stand."""
OUTER_MARGIN = 0.07
"""Nearer the edge than any usual text area."""
SAME_PLACE = 0.015
MAX_ROWS = 4
CLEARANCE = 0.7
"""In ems: the least white space that sets a header or footer apart from the text."""
NEARBY_PAGES = 4
MIN_NUMBERED_LINES = 9
TRANSCRIPT_LINES = (25, 28)
SHORT_DOCUMENT = 6
"""In a longer one, a line that only two pages share is chance."""

_NUMERAL = r"(\d{1,5}|(?=[ivxl])(xl|l?x{0,3})(ix|iv|v?i{0,3}))"
PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*((page|p\.|seite|página|pagina) ?)?{_NUMERAL}"
    r"( ?(of|/|sur|de|von|di) ?\d{1,5})?[-–—\]) ]*",
    re.IGNORECASE,
)
CONTINUED = re.compile(r"\(?continued( on (the )?next page| overleaf)?\)?", re.IGNORECASE)
DIGITS = re.compile(r"\d{1,6}")


@dataclass(slots=True, eq=False)
class EdgeRow:
    """A row of text near the top or the bottom of a page, clear of the rest."""

    page: Page
    lines: list[Line]
    at_top: bool
    clearance: float
    """In ems, between this row's block and the rest of the page."""

    @property
    def depth(self) -> float:
        """How far in it stands, as a share of the page's height."""
        share = self.lines[0].middle_y / self.page.height
        return share if self.at_top else 1 - share

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def remove_running_text(pages: list[Page], body: Style) -> None:
    edges = [_edge_rows(page, at_top) for page in pages for at_top in (True, False)]
    rows = [row for edge in edges for row in edge]
    running = _recurring(rows, body, least=2 if len(pages) <= SHORT_DOCUMENT else 3)
    running |= _in_a_header_place([edge[0] for edge in edges if edge], body)
    running -= _sole_content(edges[::2], edges[1::2])
    running |= {row for row in rows if _is_running_on_its_own(row, body)}
    for edge in edges:
        for row in edge:
            if row in running:
                row.page.remove(row.lines)
            elif row.depth > OUTER_MARGIN:
                break  # Whatever stands further in than a line of the text is text too.


def line_numbers(page: Page) -> list[Line]:
    """The count in the margin of a transcript or a manuscript, whose sentences run past it."""
    rows = rows_of(page.lines)
    for side in (0, -1):
        counted = [row for row in rows if DIGITS.fullmatch(row[side].text)]
        edge = median(row[side].right for row in counted) if counted else 0
        counted = [row for row in counted if abs(row[side].right - edge) < row[side].size]
        numbers = [row[side] for row in counted]
        steps = [int(below.text) - int(above.text) for above, below in pairwise(numbers)]
        if len(steps) < MIN_NUMBERED_LINES or steps.count(1) < len(steps) - 1:
            continue
        texts = [row[1:] if side == 0 else row[:-1] for row in counted]
        running = sum(not text or (len(text) == 1 and text[0].text[0].islower()) for text in texts)
        is_filled = len(numbers) in TRANSCRIPT_LINES and len(rows) < len(numbers) + 4
        is_spoken = is_filled and sum(ends_sentence(t[-1].text) for t in texts if t) > len(rows) / 2
        if running > len(numbers) / 6 or is_spoken:
            return numbers
    return []


def _edge_rows(page: Page, at_top: bool) -> list[EdgeRow]:
    """The outermost rows, as far in as the last clear gap within the margin."""
    rows = rows_of(page.lines)[:: 1 if at_top else -1]
    found: list[EdgeRow] = []
    pending: list[list[Line]] = []
    for index, lines in enumerate(rows[:MAX_ROWS]):
        if EdgeRow(page, lines, at_top, 0).depth > MARGIN:
            break
        pending.append(lines)
        inner = rows[index + 1] if index + 1 < len(rows) else []
        gap = min((-lines[0].overlap_y(line) for line in inner), default=page.height)
        clearance = gap / lines[0].size
        if _is_printer_line(EdgeRow(page, lines, at_top, clearance), inner) or (
            clearance >= CLEARANCE
            and not _is_evenly_spaced(rows[index : index + 3])
            and not _same_cells(lines, inner)
        ):
            found += [EdgeRow(page, row, at_top, clearance) for row in pending]
            pending = []
    return found


def _is_printer_line(row: EdgeRow, inner: list[Line]) -> bool:
    """A browser prints the date and address small along the very edge, hard by the text."""
    is_small = all(is_smaller(row.lines[0].size, line.size) for line in inner)
    return is_small and len(row.lines) > 1 and row.depth <= OUTER_MARGIN / 2


def _sole_content(tops: list[list[EdgeRow]], bottoms: list[list[EdgeRow]]) -> set[EdgeRow]:
    """Where most pages hold nothing but a few lines at the top, the lowest of them are the text."""
    bare = [
        top
        for top, bottom in zip(tops, bottoms, strict=True)
        if top
        and sum(len(row.lines) for row in top + bottom) == len((page := top[0].page).lines)
        and not (page.tables or page.drawings.pictures or page.drawings.curves)
    ]
    if len(bare) <= len(tops) / 2:
        return set()
    return {row for top in bare for row in top if row.clearance == top[-1].clearance}


def _is_evenly_spaced(rows: list[list[Line]]) -> bool:
    """Whether three rows are only double-spaced text."""
    if len(rows) < 3 or len({row[0].style for row in rows}) > 1:
        return False
    first, second = (abs(one[0].baseline - other[0].baseline) for one, other in pairwise(rows))
    return abs(first - second) < 0.5 and first < 2.7 * rows[0][0].size


def _same_cells(row: list[Line], inner: list[Line]) -> bool:
    """Whether two rows belong to one widely spaced table."""
    return len(row) == len(inner) > 1 and all(
        one.overlap_x(other) > 0 and one.is_near(other, 1.5 * one.size) and not is_wordy(other)
        for one, other in zip(row, inner, strict=True)
    )


def _recurring(rows: list[EdgeRow], body: Style, least: int) -> set[EdgeRow]:
    """Rows with words that stand in the same place on a nearby page, page numbers apart."""
    by_wording: defaultdict[tuple[bool, str], list[EdgeRow]] = defaultdict(list)
    for row in rows:
        for wording in sorted(_wordings(row, body)):
            by_wording[row.at_top, wording].append(row)
    found = set()
    for alike in (alike for alike in by_wording.values() if len(alike) >= least):
        for one, other in pairwise(alike):
            apart = other.page.number - one.page.number
            if 0 < apart <= NEARBY_PAGES and abs(one.depth - other.depth) < SAME_PLACE:
                # A title that returns as the running head stays where it is the title.
                sizes = one.lines[0].size, other.lines[0].size
                found |= {row for row in (one, other) if row.lines[0].size < 1.3 * min(sizes)}
    return found


def _wordings(row: EdgeRow, body: Style) -> set[str]:
    """Each line as it reads, and with each of its numbers counted from the page's own."""
    wordings = set()
    for line in row.lines:
        if _is_content(row, line, body):
            continue
        text = "".join(line.text.lower().split())
        if sum(map(str.isalpha, text)) > 2:
            wordings.add(text)
        if row.depth > OUTER_MARGIN and _is_emphatic(line, body) and not text.isdigit():
            continue
        for number in DIGITS.finditer(text):
            offset = int(number[0]) - row.page.number
            wordings.add(f"{text[: number.start()]}<{offset}>{text[number.end() :]}")
    return wordings


def _is_content(row: EdgeRow, line: Line, body: Style) -> bool:
    """Captions, footnotes, headings and whole sentences may recur without being running text."""
    if is_caption(line.text) or is_raised(line.words[0], line):
        return True
    if row.depth <= OUTER_MARGIN:
        return False
    is_sentence = ends_sentence(line.text) and not is_smaller(line.size, body.size)
    return is_sentence or line.size > 1.4 * body.size


def _is_emphatic(line: Line, body: Style) -> bool:
    return line.style.bold > body.bold or is_smaller(body.size, line.size)


def _in_a_header_place(outermost: list[EdgeRow], body: Style) -> set[EdgeRow]:
    """Plain rows far out on neighbouring pages, such as headers that alternate or never repeat."""
    found = set()
    for at_top in (True, False):
        plain = [
            row
            for row in outermost
            if row.at_top == at_top
            and row.depth <= OUTER_MARGIN
            and 1.5 <= row.clearance < row.page.height / row.lines[0].size
            and not ends_sentence(row.text)
            and not any(_is_emphatic(line, body) or is_caption(line.text) for line in row.lines)
        ]
        for one, other in pairwise(plain):
            if other.page.number == one.page.number + 1 and abs(one.depth - other.depth) < 0.003:
                found |= {one, other}
    return found


def _is_running_on_its_own(row: EdgeRow, body: Style) -> bool:
    """Whether a row is a page number, stands beside one, or is spread along the very edge."""
    if CONTINUED.fullmatch(row.text):
        return True
    is_spread = all(-a.overlap_x(b) > 3 * a.size for a, b in pairwise(row.lines))
    stands_apart = len(row.lines) > 1 and is_spread and row.clearance >= 1.5
    is_small = is_smaller(row.lines[0].size, body.size) and len(row.lines) > 1
    if (stands_apart or (is_spread and is_small)) and row.depth <= OUTER_MARGIN / 2:
        return True
    ends = (row.lines[0], row.lines[-1])
    numbers = [line.text for line in ends if PAGE_NUMBER.fullmatch(line.text)]
    if not numbers or any(line.size > 1.3 * body.size for line in row.lines):
        return False
    if len(row.lines) == 1 or not numbers[0].isalnum():
        return True
    return stands_apart and row.depth <= OUTER_MARGIN
