import csv
import io

import openpyxl
import pytest

from ayextractor.core.models import Citation
from ayextractor.review.columns import ReviewColumn
from ayextractor.review.export import exported
from ayextractor.review.rows import Cell, ReviewRow, ReviewTable


def table_of(words):
    cited = Citation(document_id="a", filename=words, page=3, start=0, end=1, quote=f"{words}\x02")
    cell = Cell(question=words, status="read", short_answer=words, answered=True, citations=[cited])
    closest = Cell(question="Who?", status="read", citations=[cited])
    columns = [ReviewColumn(question=words), ReviewColumn(question="Who?")]
    row = ReviewRow(document_id="a", filename=words, cells=[cell, closest])
    return ReviewTable(columns=columns, rows=[row], pending=0)


@pytest.mark.parametrize("words", ["=1+1", "+44 20", "-5", "@SUM(A1)", "#N/A"])
def test_text_never_becomes_a_formula(words):
    book = openpyxl.load_workbook(io.BytesIO(exported(table_of(words), "xlsx")))
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells if cell.value != 3} == {"s"}
    assert [cell.value for cell in book["Table"][2]] == [words, words, "Not found"]
    rows = csv.reader(io.StringIO(exported(table_of(words), "csv").decode("utf-8-sig")))
    assert not any(value.startswith(tuple("=+-@")) for row in rows for value in row)


def test_an_answer_has_its_quote_and_page_and_a_blank_has_none():
    book = openpyxl.load_workbook(io.BytesIO(exported(table_of("Leeds"), "xlsx")))
    assert list(book["Sources"].values)[1:] == [
        ("Leeds", "Leeds", "Leeds", "Leeds ", 3, None, "unchecked"),
        ("Leeds", "Who?", None, None, None, None, "unchecked"),
    ]
    (row,) = csv.DictReader(io.StringIO(exported(table_of("Leeds"), "csv").decode("utf-8-sig")))
    assert (row["Leeds: page"], row["Who?"], row["Who?: quote"]) == ("3", "Not found", "")
