"""CSV in which a spreadsheet finds nothing to run."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = (*"=+-@", *"＝＋－＠")


def inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    is_live = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if is_live else text


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8. Text is always quoted, so that no spreadsheet
    starts a new cell at a semicolon or a tab in it."""
    out = io.StringIO()
    cells = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    return out.getvalue().encode("utf-8-sig", errors="replace")
