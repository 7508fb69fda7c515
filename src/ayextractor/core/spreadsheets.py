"""CSV in which a spreadsheet finds nothing to run."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from ayextractor.core.iteration import batches

FORMULA_STARTS = (*"=+-@", *"＝＋－＠")


def inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    is_live = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if is_live else text


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    return b"".join(csv_pieces(rows))


def csv_pieces(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """With the mark by which Excel knows UTF-8. Text is always quoted, so that no spreadsheet
    starts a new cell at a semicolon or a tab in it."""
    yield codecs.BOM_UTF8
    for some in batches(rows):
        out = io.StringIO()
        cells = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in some)
        csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
        yield out.getvalue().encode(errors="replace")
