"""OpenDocument spreadsheets, which keep beside each value the text that shows it."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from math import isclose

from lxml import etree

from ayextractor.core.errors import UnreadableDocument
from ayextractor.nlp.quantities import is_ambiguous, read_amount
from ayextractor.readers.archives import Package, refuse_encrypted_odf
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.sheets.sheet import (
    CellBudget,
    Exact,
    MergedRange,
    Sheet,
    TextRun,
    text_of_runs,
)

TAG_ALLOWANCE = 3
"""A cell takes four tags, and is dropped as soon as it is read."""

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")

_PLAIN = TextRun("")

Node = etree._Element
Looks = dict[str | None, TextRun]
"""By the name of their style, without a text."""


def ods_sheets(content: bytes, options: ReadOptions) -> Iterator[Sheet]:
    roomy = options.model_copy(update={"max_tokens": TAG_ALLOWANCE * options.max_tokens})
    package = Package(content, roomy)
    refuse_encrypted_odf(package)
    if not (xml := package.read("content.xml")):
        raise UnreadableDocument("the file has no sheets", fix="save or download it again")
    budget = CellBudget(options)
    hidden: set[str] = set()
    looks: Looks = {}
    sheet, row = Sheet("", budget), 1
    tags = (f"{_TABLE}table", f"{_TABLE}table-row", f"{_STYLE}style")
    for _, node in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        if node.tag == f"{_TABLE}table-row":
            repeats = int(node.get(f"{_TABLE}number-rows-repeated", 1))
            _read_row(node, range(row, row + repeats), sheet, looks)
            row += repeats
        elif node.tag == f"{_TABLE}table":
            sheet.name = node.get(f"{_TABLE}name", "")
            sheet.is_hidden = node.get(f"{_TABLE}style-name") in hidden
            yield sheet
            sheet, row = Sheet("", budget), 1
        elif any(part.get(f"{_TABLE}display") == "false" for part in node):
            hidden.add(node.get(f"{_STYLE}name", ""))
        elif (font := node.find(f"{_STYLE}text-properties")) is not None:
            shift, line = (
                font.get(f"{_STYLE}text-{n}") for n in ("position", "line-through-style")
            )
            place = "sub" if (shift := shift or "0").startswith(("sub", "-")) else "super"
            looks[node.get(f"{_STYLE}name")] = TextRun(
                "", place * (shift[0] != "0"), (line or "none") != "none"
            )
        node.clear()


def _read_row(node: Node, rows: range, sheet: Sheet, looks: Looks) -> None:
    column = 1
    for cell in node:
        repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        text = _text(cell, looks) if cell.tag == f"{_TABLE}table-cell" else ""
        if text and looks.get(cell.get(f"{_TABLE}style-name"), _PLAIN).is_struck:
            sheet.struck_cells += len(rows) * repeats
        elif text:
            sheet.budget.check(len(rows) * repeats)
            exact = _exact(cell, text)
            for row in rows:
                for at in range(column, column + repeats):
                    sheet.put(row, at, text, exact)
            down = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
            across = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
            if down * across > 1:
                sheet.merges.append(
                    MergedRange(rows[0], column, rows[0] + down - 1, column + across - 1)
                )
        column += repeats


def _text(cell: Node, looks: Looks) -> str:
    """A comment's paragraphs stand one level deeper, and are left out."""
    paragraphs = []
    for paragraph in cell.iterchildren(f"{_TEXT}p"):
        for space in paragraph.iter(*_SPACES) if len(paragraph) else ():
            space.text = " "
        runs = [TextRun(paragraph.text or "")]
        for span in paragraph:
            look = looks.get(span.get(f"{_TEXT}style-name"), _PLAIN)
            runs += look._replace(text="".join(span.itertext())), TextRun(span.tail or "")
        paragraphs.append(text_of_runs(runs))
    held = cell.get(f"{_OFFICE}value") or cell.get(f"{_OFFICE}date-value") or ""
    return " ".join(paragraphs).strip() or held


def _exact(cell: Node, text: str) -> Exact:
    with suppress(ValueError):
        if day := cell.get(f"{_OFFICE}date-value", "")[:10]:
            return None if text.startswith(day) else date.fromisoformat(day)
        if (held := cell.get(f"{_OFFICE}value")) and (held != text or is_ambiguous(text)):
            number = float(held) * (100 if "%" in text else 1)
            amount = None if is_ambiguous(text) else read_amount(text, "en")
            return None if amount and isclose(amount.number, number) else number
    return None
