"""A sheet's filled cells, as every spreadsheet format gives them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ayextractor.core.errors import DocumentTooLarge
from ayextractor.readers.archives import MEGABYTE
from ayextractor.readers.cleaning import clean_line
from ayextractor.readers.equations import lowered, raised
from ayextractor.readers.reading import ReadOptions

CELLS_PER_TOKEN = 5

Exact = float | date | None
"""What a cell holds, where that is more than it shows."""


class MergedRange(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class TextRun(NamedTuple):
    """A part of a cell's text that has a format of its own."""

    text: str
    place: str | None = None
    """Starts with `super` or `sub` if it is off the line."""
    is_struck: bool = False


def text_of_runs(runs: Iterable[TextRun]) -> str:
    """So that a note's mark, or a figure that is struck out, does not join a number."""
    line = ""
    for text, place, is_struck in runs:
        if place and place.startswith(("super", "sub")):
            text = (raised if place.startswith("super") else lowered)(line, text)
        line += "" if is_struck else text
    return line


class CellBudget:
    """What a workbook may still hold. A few bytes can stand for a million repeated cells."""

    def __init__(self, options: ReadOptions) -> None:
        self.max_cells = CELLS_PER_TOKEN * options.max_tokens
        self._max_mb = options.max_size_mb
        self._cells = self._characters = 0

    def spend(self, cells: int, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        self.check(0)
        if self._characters > self._max_mb * MEGABYTE:
            raise DocumentTooLarge(
                f"the sheets hold more than the limit of {self._max_mb:g} MB of text",
                fix="raise MAX_DOCUMENT_SIZE_MB or split the file",
            )

    def check(self, cells_to_come: int) -> None:
        if self._cells + cells_to_come > self.max_cells:
            raise DocumentTooLarge(
                f"the sheets hold more than the limit of {self.max_cells:,} cells",
                fix=f"split the file, or raise MAX_DOCUMENT_TOKENS, which allows {CELLS_PER_TOKEN}"
                " cells for each token",
            )


@dataclass(slots=True)
class Sheet:
    """Rows and columns count from 1."""

    name: str
    budget: CellBudget
    is_hidden: bool = False
    decimal_mark: str | None = None
    cells: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By row and column."""
    exact: dict[int, dict[int, float | date]] = field(default_factory=lambda: defaultdict(dict))
    """By column and row."""
    merges: list[MergedRange] = field(default_factory=list)
    unsaved_formulas: int = 0
    struck_cells: int = 0

    @property
    def warnings(self) -> Iterator[str]:
        if self.unsaved_formulas:
            yield (
                f"{self.unsaved_formulas:,} of the formulas on the sheet {self.name!r} were saved "
                "without a value and are read as empty; open the file in a spreadsheet program and "
                "save it again"
            )
        if self.struck_cells:
            yield f"{self.struck_cells:,} struck-out cells on the sheet {self.name!r} are left out"

    def put(self, row: int, column: int, text: str, exact: Exact = None) -> None:
        is_plain = text.isascii() and text.isprintable() and "  " not in text
        if text := text.strip() if is_plain else clean_line(text):
            self.budget.spend(1, len(text))
            self.cells[row][column] = text
            if exact is not None:
                self.exact[column][row] = exact
