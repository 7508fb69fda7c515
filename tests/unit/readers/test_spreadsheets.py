import csv
import io
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.readers import read_file
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.sheets.number_formats import shown
from ayextractor.readers.sheets.reader import read_spreadsheet
from ayextractor.readers.table_claims import table_claims
from ayextractor.readers.tables import tables_in
from tests.documents import document, outline, texts, zipped
from tests.office_files import compound_file, odf

ROWS = [["Vessel", "Port", "Dues"], ["Tern", "Bexley, North", "1250.5"], ["Gull", "Corrin", "7"]]


def workbook(merges=(), formats=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(row)
    for area in merges:
        sheet.merge_cells(area)
    for cell, code in (formats or {}).items():
        sheet[cell].number_format = code
    book.save(file := io.BytesIO())
    return file.getvalue()


def grids(result):
    found = tables_in(result, result.blocks)
    return [[table.heads, *(row.texts for row in table.rows)] for table in found]


def places(result):
    sheets = [table.sheet for table in result.tables]
    return [sheet.address((0, 0), (-1, -1)) for sheet in sheets]


def address_at(result, offset):
    for table in tables_in(result, result.blocks):
        for row in table.rows:
            for column, cell in enumerate(row.line.cells):
                if cell.start <= offset < cell.end:
                    return table.sheet.address((row.position, column), (row.position, column))
    return None


def numbers(result, column):
    (table,) = tables_in(result, result.blocks)
    return [table.value(row, column).number for row in table.rows]


def ods_cell(text="", **attributes):
    said = "".join(
        f' {k.replace("_", ":", 1).replace("_", "-")}="{v}"' for k, v in attributes.items()
    )
    return f"<table:table-cell{said}><text:p>{text}</text:p></table:table-cell>"


def ods(*rows, members=None, repeats=1):
    opening = f'<table:table-row table:number-rows-repeated="{repeats}">'
    body = "".join(f"{opening}{''.join(row)}</table:table-row>" for row in rows)
    return odf("spreadsheet", f'<table:table table:name="Dues">{body}</table:table>', "", members)


def test_every_sheet_is_a_section_and_a_span_names_its_cells():
    result = document(
        workbook(Boats=ROWS, Empty=[], Last_year=[[], [None, *ROWS[0]], [None, *ROWS[2]]]), "a.xlsx"
    )
    assert outline(result) == [(1, "Boats"), (1, "Last year")]
    assert places(result) == ["Boats!A1:C3", "'Last year'!B2:D3"]
    at = result.enriched_text.rindex("Corrin")
    assert address_at(result, at) == "'Last year'!C3"
    assert address_at(result, 0) is None


def test_titles_and_notes_stand_apart_from_the_table():
    rows = [["Harbour dues"], ["Printed:", "4 March"], [], *ROWS, ["Source: the harbour office"]]
    result = document(workbook(Dues=rows), "a.xlsx")
    assert grids(result) == [ROWS]
    assert texts(result, kind="caption") == ["Harbour dues", "Printed: 4 March"]
    assert texts(result, kind="paragraph") == ["Source: the harbour office"]


def test_tables_beside_and_under_each_other_are_told_apart():
    rows = [["Boat", "Crew", None, "Port", "Dues"], ["Tern", 4, None, "Corrin", 7], ["Gull", 5], []]
    rows += [["Item", "2023", "2024"], ["Rope", 1.5, 2.5]]
    assert places(document(workbook(S=rows), "a.xlsx")) == ["S!A1:B3", "S!D1:E2", "S!A5:C6"]


def test_empty_rows_and_margins_do_not_end_a_table():
    rows = [
        ["Item", None, 2023, None, 2024],
        [],
        ["Rope", None, 15, None, 25],
        [],
        ["Tar", None, 3, None, 4],
    ]
    result = document(workbook(S=rows), "a.xlsx")
    assert grids(result) == [[["Item", "2023", "2024"], ["Rope", "15", "25"], ["Tar", "3", "4"]]]
    at = result.enriched_text.index("4 |\n<<<")
    assert address_at(result, at) == "S!E5"


def test_merged_heads_name_their_columns_and_merged_labels_their_rows():
    rows = [["Port", "Arrivals", None, None], [None, "day", "night", "Dues"]]
    rows += [["Corrin", 1, 2, 90], [None, 3, 4, None]]
    result = document(workbook(["A1:A2", "B1:C1", "A3:A4", "D3:D4"], S=rows), "a.xlsx")
    heads = ["Port", "Arrivals day", "Arrivals night", "Dues"]
    assert grids(result) == [[heads, ["Corrin", "1", "2", "90"], ["Corrin", "3", "4", ""]]]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (-3, "0;[Red]0", "-3"),
        (1234.5, "[$€-407] #,##0.00", "€ 1,234.50"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "0"),
        (12, '0" kg"', "12 kg"),
        (2134, "00000", "02134"),
        (123456789, "000-00-0000", "123-45-6789"),
        (1_250_000, '$0.0,,"M"', "$1.3M"),
        (1e21, "General", "1000000000000000000000"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 4), "mm-dd-yy", "2024-03-04"),
        (datetime(2024, 3, 4, 15, 7), "dd/mm/yyyy h:mm AM/PM", "04/03/2024 3:07 PM"),
        (date(2024, 3, 4), "[$-409]dddd, d mmm yy;@", "Monday, 4 Mar 24"),
        (time(9, 5), "hh:mm", "09:05"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_a_value_is_shown_as_its_format_says(value, code, text):
    assert shown(value, code)[0] == text


@given(st.floats(-1e30, 1e30) | st.datetimes(), st.text('0#?,.%;"\\[]$_*@dmyhsE+/ ', max_size=9))
def test_any_format_code_shows_something(value, code):
    assert isinstance(shown(value, code)[0], str)


def test_a_rounded_cell_keeps_its_whole_value():
    content = workbook(
        formats={"B2": "0", "B3": "0"}, S=[["Boat", "Dues"], ["Tern", 1.4], ["Gull", 2.4]]
    )
    result = document(content, "a.xlsx")
    assert "| Tern | 1 |" in result.enriched_text
    assert numbers(result, 1) == [1.4, 2.4]


def test_a_number_keeps_its_value_beside_texts_with_decimal_commas():
    rows = [["Boat", "Tonnes", "Length", "Dues"], ["Tern", 1.125, "12,5", "1.200"]]
    result = document(workbook(S=rows), "a.xlsx")
    assert [numbers(result, column) for column in (1, 2, 3)] == [[1.125], [12.5], [1200]]


def test_a_formula_gives_its_saved_value_and_is_never_run():
    content = workbook(S=[["Boat", "Dues", "Tax"], ["Tern", "=1+1", "=2+2"]])
    reading = read_spreadsheet(content, "xlsx", ReadOptions())
    assert "2 of the formulas on the sheet 'S' were saved without a value" in reading.warnings[0]
    with ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    members[name] = members[name].replace(b"1+1</f><v></v>", b"1+1</f><v>37</v>")
    members[name] = members[name].replace(b"1+1</f><v/>", b"1+1</f><v>37</v>")
    assert "| Tern | 37 |" in document(zipped(members), "a.xlsx").enriched_text


def test_a_struck_out_row_is_left_out():
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=ROWS)))
    for cell in book["S"][2]:
        cell.font = openpyxl.styles.Font(strike=True)
    book.save(file := io.BytesIO())
    assert grids(document(file.getvalue(), "a.xlsx")) == [[ROWS[0], ROWS[2]]]


def with_runs(kind):
    """Cells of 10³, and of 30 struck out before 60 days."""
    file = io.BytesIO()
    if kind == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("S")
        sheet.write_rich_text(0, 0, ["10", ("3", xlwt.easyfont("escapement superscript"))])
        sheet.write_rich_text(
            0, 1, [("30", xlwt.easyfont("struck_out on")), ("60 days", xlwt.Font())]
        )
        book.save(file)
        return file.getvalue()
    if kind == "ods":
        style = '<style:style style:name="{}"><style:text-properties style:text-{}/></style:style>'
        up, out = (
            style.format("a", 'position="33% 58%"'),
            style.format("b", 'line-through-style="solid"'),
        )
        span = '<text:span text:style-name="{}">{}</text:span>'
        row = ods_cell("10" + span.format("a", 3)) + ods_cell(span.format("b", 30) + "60 days")
        table = f"<table:table><table:table-row>{row}</table:table-row></table:table>"
        return odf("spreadsheet", table, up + out)
    cells = [
        '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>',
        "<r><rPr><strike/></rPr><t>30</t></r><r><t>60_x000D_days</t></r>",
    ]
    with ZipFile(io.BytesIO(workbook(S=[["A", "B"]]))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    return zipped(
        {n: p.replace("<t>A</t>", cells[0]).replace("<t>B</t>", cells[1]) for n, p in parts.items()}
    )


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_raised_and_struck_parts_of_a_cell_do_not_join_its_number(kind):
    assert texts(document(with_runs(kind), f"a.{kind}"))[-1] == "10³, 60 days"


def test_an_old_workbook_has_its_formats_and_merges():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Dues")
    for column, head in enumerate(["Port", "Paid", "Share"]):
        sheet.write(0, column, head)
    sheet.write_merge(1, 2, 0, 0, "Corrin")
    for row in (1, 2):
        sheet.write(row, 1, date(2024, 3, row), xlwt.easyxf(num_format_str="d mmm yyyy"))
        sheet.write(row, 2, row / 8, xlwt.easyxf(num_format_str="0.0%"))
    book.save(file := io.BytesIO())
    assert grids(document(file.getvalue(), "a.xls"))[0][2] == ["Corrin", "2 Mar 2024", "25.0%"]


def test_an_open_document_sheet_is_read_as_shown_and_valued_as_held():
    content = ods(
        [ods_cell("Port"), ods_cell("Dues")],
        [ods_cell("Corrin", table_number_rows_spanned=2), ods_cell("1.250", office_value=1250)],
        ["<table:covered-table-cell/>", ods_cell("3", office_value=3.25)],
    )
    result = document(content, "a.ods")
    assert grids(result) == [[["Port", "Dues"], ["Corrin", "1.250"], ["Corrin", "3"]]]
    assert numbers(result, 1) == [1250, 3.25]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "Dues, by vessel\n\n", "sep={}\n"])
def test_any_separator_and_title_give_the_same_table(separator, above):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([*ROWS[:2], [], ROWS[2]])
    assert grids(document(above.format(separator) + file.getvalue(), "a.csv")) == [ROWS]


def test_a_comma_between_semicolons_is_a_decimal_mark():
    assert numbers(document("Boat;Tonnes\nTern;1,250\nGull;7\n", "a.csv"), 1) == [1.25, 7]
    assert numbers(document('Boat,Tonnes\nTern,"1,250"\nGull,7\n', "a.csv"), 1) == [1250, 7]


@given(
    st.lists(
        st.lists(st.sampled_from(["", "", "7", "2024", "Tern", "a|b", "-", "Note: x"]), max_size=5),
        max_size=7,
    )
)
def test_every_cell_is_read_and_cited_where_it_stands(rows):
    result = document(
        workbook(S=[*[[cell or None for cell in row] for row in rows], ["end"]]), "a.xlsx"
    )
    assert all(cell in result.enriched_text.replace("\\|", "|") for row in rows for cell in row)
    for table in tables_in(result, result.blocks):
        for row in (row for row in table.rows if row.position):
            for cell in (cell for cell in row.line.cells if cell.text):
                address = address_at(result, cell.start)
                held = rows[int(address[3:]) - 1 :][:1] or [["end"]]
                assert held[0][ord(address[2]) - ord("A")] == cell.text.replace("\\|", "|")


def test_a_long_sheet_is_data_and_passes_the_token_limit():
    text = "Boat,Dues\n" + "".join(f"Boat {n},{n}\n" for n in range(3000))
    result = document(text, "a.csv", max_tokens=2000)
    assert ([block.zone for block in result.blocks], table_claims(result)) == (["data"], [])
    assert sum(numbers(result, 1)) == sum(range(3000))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (compound_file({"EncryptedPackage": b"x", "EncryptionInfo": b"x"}), "a.xlsx", "protected"),
        (ods(members={"META-INF/manifest.xml": "<encryption-data/>"}), "a.ods", "password"),
        (workbook(S=ROWS)[:900], "a.xlsx", "damaged"),
        (b'Boat,Dues\n"Tern,4\nGull,5\n', "a.csv", "row 2 has a quotation mark"),
    ],
    ids=["protected xlsx", "protected ods", "cut short", "open quote"],
)
def test_a_protected_or_damaged_file_is_refused_with_the_cause(content, name, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        document(content, name)


def test_a_workbook_with_broken_insides_is_called_damaged(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(zipped({"xl/workbook.xml": "<workbook"}))
    with pytest.raises(UnreadableDocument, match="damaged"):
        read_file(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (ods([ods_cell("x", table_number_columns_repeated=16000)], repeats=10**6), "a.ods"),
        (workbook(S=[list(range(30))] * 30), "a.xlsx"),
        (b"1,2,3\n" * 300, "a.csv"),
    ],
    ids=["ods", "xlsx", "csv"],
)
def test_too_many_cells_are_refused(content, name):
    with pytest.raises(DocumentTooLarge, match="limit of 500 cells"):
        document(content, name, max_tokens=100)
