"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.sheets.sheet import CellBudget, Sheet

SEPARATORS = "\t;|,"
"""The comma comes last, since it also stands inside numbers and names."""
SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 200

_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*\r?\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')


def delimited_sheets(content: bytes, options: ReadOptions) -> Iterator[Sheet]:
    text = decode_text(content).replace("\0", "").removesuffix("\x1a")
    csv.field_size_limit(len(text) + 1)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda mark: _fit(text[:SAMPLE_CHARACTERS], mark))
    # Programs write semicolons where the comma is the decimal mark.
    mark = "," if separator == ";" and re.search(r"\d,\d", text) else None
    sheet = Sheet("", CellBudget(options), decimal_mark=mark)
    for row, texts in enumerate(_rows(text, separator, sheet.budget), 1):
        for column, cell in enumerate(texts, 1):
            kept = cell[:1] == "=" and _KEPT_AS_TEXT.fullmatch(cell)
            sheet.put(row, column, kept[1] if kept else cell)
    yield sheet


def _fit(sample: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, SAMPLE_ROWS) if any(row))
    single = widths.pop(1, 0)
    return max(widths.values(), default=0) + widths.total() if widths.total() * 3 > single else 0


def _rows(text: str, separator: str, budget: CellBudget) -> list[list[str]]:
    """A stray quotation mark must not swallow the rows after it."""

    def read(*, quotes: bool = True, strict: bool = False) -> Iterator[list[str]]:
        cells = 0
        for row in csv.reader(
            io.StringIO(text, newline=""),
            delimiter=separator,
            skipinitialspace=True,
            strict=strict,
            quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        ):
            budget.check(cells := cells + len(row) - row.count(""))
            yield row

    sound: list[list[str]] = []
    with suppress(csv.Error):
        sound.extend(read(strict=True))
        return sound
    rows = list(read(quotes=separator != "\t"))
    if any("\n" in cell and separator in cell for cell in rows[len(sound)]):
        raise UnreadableDocument(
            f"row {len(sound) + 1} has a quotation mark that is not closed",
            fix='close it, or write it as "" inside a quoted cell',
        )
    return rows
