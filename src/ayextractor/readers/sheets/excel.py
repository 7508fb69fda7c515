"""Excel workbooks. A formula gives the value that was saved with it, and nothing is run."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

from ayextractor.readers.archives import Package, protected
from ayextractor.readers.markup.trees import parse_xml
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.sheets.number_formats import Held, shown
from ayextractor.readers.sheets.sheet import CellBudget, MergedRange, Sheet, TextRun, text_of_runs

LAST_DAY = 2_957_003
"""The last serial number that is a date in both of Excel's calendars."""
EMPTY_CELLS_PER_CELL = 20
"""Empty cells before a row's last one take time to pass over, so they count for a little."""

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell [^>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_RUN = re.compile(rb"<(?:\w+:)?(?:strike|vertAlign)\b")
_INLINE_RUNS = re.compile(rb'<c r="(\w+)"[^<>]*>(<is><r>(?:[^<]++|<(?!/is>|c ))*+</is>)')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_RESULT = re.compile(rb't="str"[^<]*<f[^<]*</f>(?:<v ?/>|<v></v>)</c>')


def xlsx_sheets(content: bytes, options: ReadOptions) -> Iterator[Sheet]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    package = Package(content, options)
    may_be_struck = b"strike" in (package.read("xl/styles.xml") or b"")
    has_runs = bool(_RUN.search(package.read("xl/sharedStrings.xml") or b""))
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(
            io.BytesIO(content),
            read_only=True,
            data_only=True,
            keep_links=False,
            rich_text=has_runs,
        )
    budget = CellBudget(options)
    for source in book.worksheets:
        sheet = Sheet(source.title, budget, source.sheet_state != "visible", decimal_mark=".")
        inline = _look_over(source, sheet)
        source.reset_dimensions()  # Some programs declare a wrong size.
        for cells in source.iter_rows():
            budget.spend(len(cells) // EMPTY_CELLS_PER_CELL)
            for cell in cells:
                if (value := cell.value) is None:
                    continue
                if isinstance(
                    runs := inline.get(cell.coordinate, value) if inline else value, list
                ):
                    value = text_of_runs(_run(part, cell.font) for part in runs)
                elif may_be_struck and cell.font.strike:
                    sheet.struck_cells += 1
                    continue
                if isinstance(value, str):  # A line break from Windows is stored as _x000D_.
                    sheet.put(cell.row, cell.column, unescape(value))
                else:
                    sheet.put(cell.row, cell.column, *shown(value, cell.number_format))
        yield sheet


def _run(part: Any, cell_font: Any) -> TextRun:
    font = getattr(part, "font", cell_font)
    return TextRun(str(part), font.vertAlign, bool(font.strike))


def _look_over(source: Any, sheet: Sheet) -> dict[str, object]:
    """Take from a sheet's XML what openpyxl does not stream. Return the cells that have runs."""
    from openpyxl.cell.rich_text import CellRichText
    from openpyxl.utils import range_boundaries

    with source._get_source() as stream:
        xml = stream.read()
    sheet.budget.check(xml.count(b"<v>") + xml.count(b"<is>"))
    for area in _MERGE.findall(xml, max(xml.rfind(b"sheetData>"), 0)):
        left, top, right, bottom = range_boundaries(area.decode())
        sheet.merges.append(MergedRange(top, left, bottom, right))
    if b"</f>" in xml:
        sheet.unsaved_formulas = len(_NO_RESULT.findall(xml)) - len(_EMPTY_RESULT.findall(xml))
    inline = _INLINE_RUNS.findall(xml) if b"<is><r>" in xml else []
    return {at.decode(): CellRichText.from_tree(parse_xml(runs, "a cell")) for at, runs in inline}


def xls_sheets(content: bytes, options: ReadOptions) -> Iterator[Sheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise protected() from error
        raise
    formats = (book.format_map.get(style.format_key) for style in book.xf_list)
    codes = [(found and found.format_str) or "General" for found in formats]
    fonts = [book.font_list[style.font_index] for style in book.xf_list]
    budget = CellBudget(options)
    for source in book.sheets():
        sheet = Sheet(source.name, budget, bool(source.visibility), decimal_mark=".")
        for top, bottom, left, right in source.merged_cells:
            sheet.merges.append(MergedRange(top + 1, left + 1, bottom, right))
        for row in range(source.nrows):
            for column, cell in enumerate(source.row(row), 1):
                if changes := source.rich_text_runlist_map.get((row, column - 1)):
                    starts = {0: fonts[cell.xf_index]} | {
                        at: book.font_list[n] for at, n in changes
                    }
                    sheet.put(row + 1, column, text_of_runs(_old_runs(cell.value, starts)))
                elif cell.value != "" and fonts[cell.xf_index].struck_out:
                    sheet.struck_cells += 1
                else:
                    code = codes[cell.xf_index]
                    sheet.put(row + 1, column, *shown(_held(cell, code, book.datemode), code))
        yield sheet


def _old_runs(text: str, fonts: dict[int, Any]) -> Iterator[TextRun]:
    for start, end in pairwise([*fonts, len(text)]):
        place = {1: "super", 2: "sub"}.get(fonts[start].escapement)
        yield TextRun(text[start:end], place, fonts[start].struck_out)


def _held(cell: Any, code: str, date_mode: int) -> Held:
    import xlrd

    held: Held = cell.value
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value <= LAST_DAY:
        is_elapsed = "[h" in code.lower()
        held = timedelta(cell.value) if is_elapsed else xlrd.xldate_as_datetime(held, date_mode)
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        held = bool(held)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        held = xlrd.error_text_from_code.get(held, "#N/A")
    return held
