"""A table as a spreadsheet, in which no text is a formula."""

import io
from collections.abc import Iterator

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.spreadsheets import csv_file
from ayextractor.review.rows import Cell, ReviewTable

FORMATS = ("xlsx", "csv")
DETAILS = ("Document", "Question", "Answer", "Quote", "Page", "Section", "Status")
DETAIL_WIDTHS, ANSWER_WIDTH = (32, 40, 28, 80, 8, 28, 24), 36
LONGEST_TEXT = 32_767
"""What a cell of Excel holds."""


def export_format(format: str) -> str:
    if format.lower() not in FORMATS:
        raise ConfigurationError(
            f"a table cannot be written as {format!r}", fix="name a file that ends in .xlsx or .csv"
        )
    return format.lower()


def exported(table: ReviewTable, format: str) -> bytes:
    if export_format(format) == "xlsx":
        return _workbook(table)
    parts = ("", ": quote", ": page", ": status")
    heads = [f"{c.heading or c.question}{part}" for c in table.columns for part in parts]
    rows = (
        [row.filename, *(v for c in row.cells for v in (_shown(c), *_source(c)[:2], _status(c)))]
        for row in table.rows
    )
    return csv_file([["Document", *heads], *rows])


def _workbook(table: ReviewTable) -> bytes:
    """One sheet to read across, and one with a line for each cell and its source."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font, PatternFill

    heads = ["Document", *(column.heading or column.question for column in table.columns)]
    grid = [[row.filename, *map(_shown, row.cells)] for row in table.rows]
    book = Workbook()
    book.remove(book.active)
    for title, rows, widths in (
        ("Table", [heads, *grid], [ANSWER_WIDTH] * len(heads)),
        ("Sources", [DETAILS, *_details(table)], DETAIL_WIDTHS),
    ):
        sheet = book.create_sheet(title)
        for down, row in enumerate(rows, 1):
            for across, value in enumerate(row, 1):
                cell = sheet.cell(down, across, None if isinstance(value, str) else value)
                if isinstance(value, str) and value:
                    cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)[:LONGEST_TEXT]
                    cell.data_type, cell.quotePrefix = "s", True  # also once it is edited
                cell.alignment = Alignment(wrap_text=True, vertical="top")
        for head, width in zip(sheet[1], widths, strict=True):
            head.font, head.fill = Font(bold=True), PatternFill("solid", fgColor="E8ECEF")
            sheet.column_dimensions[head.column_letter].width = width
        sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    book.save(out := io.BytesIO())
    return out.getvalue()


def _details(table: ReviewTable) -> Iterator[list[object]]:
    for row in table.rows:
        for cell in row.cells:
            yield [row.filename, cell.question, cell.short_answer, *_source(cell), _status(cell)]


def _shown(cell: Cell) -> str:
    if cell.short_answer or cell.status == "pending":
        return cell.short_answer or ""
    return f"“{cell.citations[0].quote}”" if cell.answered and cell.citations else "Not found"


def _source(cell: Cell) -> tuple[str, int | str, str]:
    """The quotes, their pages and their sections."""
    cited = cell.citations if cell.answered else []
    pages = [*dict.fromkeys(each.page for each in cited if each.page)]
    sections = dict.fromkeys(each.cells or each.section for each in cited)
    return (
        "\n\n".join(each.quote for each in cited),
        pages[0] if len(pages) == 1 else ", ".join(map(str, pages)),
        "; ".join(filter(None, sections)),
    )


def _status(cell: Cell) -> str:
    status = {"pending": "not read yet", "read": "unchecked"}.get(cell.status, cell.status)
    if old := cell.outdated:
        return (
            f"{status}; an earlier version was {old.kind}: {old.short_answer or 'no short answer'}"
        )
    return status
