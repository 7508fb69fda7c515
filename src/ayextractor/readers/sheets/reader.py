"""A spreadsheet as a document: a section for each sheet, with its tables and loose text."""

from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.sheets.delimited import delimited_sheets
from ayextractor.readers.sheets.excel import xls_sheets, xlsx_sheets
from ayextractor.readers.sheets.layout import sheet_elements
from ayextractor.readers.sheets.ods import ods_sheets

_SHEETS = {"xlsx": xlsx_sheets, "xls": xls_sheets, "ods": ods_sheets, "csv": delimited_sheets}


def read_spreadsheet(content: bytes, format_name: str, options: ReadOptions) -> RawDocument:
    elements: list[Element] = []
    warnings: list[str] = []
    for sheet in _SHEETS[format_name](content, options):
        warnings += sheet.warnings
        if sheet.cells and sheet.name:
            name = f"{sheet.name} (hidden sheet)" if sheet.is_hidden else sheet.name
            elements.append(Element(kind="heading", text=name, level=1, zone="body"))
        if sheet.cells:
            elements += sheet_elements(sheet)
    return RawDocument(format=format_name, elements=elements, warnings=warnings)
