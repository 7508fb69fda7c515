import pytest
from reportlab.platypus import Paragraph, Spacer, Table

from tests.unit.readers.pdf.sheets import (
    BODY,
    HEIGHT,
    Sheet,
    kinds,
    prose,
    read_story,
    texts,
    wrapped,
)

ROWS = [
    ["Variety", "Use", "Trees", "Price"],
    ["Grey Warden", "Baked slowly in cider or kept in straw until March", "120", "3.50"],
    ["Fenwick Gold", "Dessert", "8", "12.00"],
    ["Miller's Thumb", "", "1,450", "0.75"],
    ["Long Green", "Perry", "36", "4.10"],
]
STYLES = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "inner grid": [("INNERGRID", (0, 0), (-1, -1), 0.5, "black")],
    "rows": [
        ("LINEABOVE", (0, 0), (-1, 0), 1, "black"),
        ("LINEBELOW", (0, 0), (-1, -1), 1, "grey"),
    ],
    "three rules": [
        ("LINEABOVE", (0, 0), (-1, 1), 1, "black"),
        ("LINEBELOW", (0, -1), (-1, -1), 1, "black"),
    ],
    "frame": [("BOX", (0, 0), (-1, -1), 1, "black")],
    "shaded": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", "white"])],
    "unruled": [],
}


def tables(reading):
    return [element.rows for element in reading.elements if element.kind == "table"]


def between_prose(*flowables):
    return read_story(
        Paragraph(prose(4, 1), BODY), *flowables, Spacer(0, 8), Paragraph(prose(4), BODY)
    )


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("numbers", ["LEFT", "RIGHT"])
def test_a_table_is_read_row_by_row_with_wrapped_cells_whole(style, numbers):
    cells = [[row[0], Paragraph(row[1], BODY), *row[2:]] for row in ROWS]
    layout = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("ALIGN", (2, 0), (-1, -1), numbers)]

    reading = between_prose(Table(cells, [100, 130, 60, 60], style=STYLES[style] + layout))

    assert tables(reading) == [ROWS]
    assert kinds(reading) == ["paragraph", "table", "paragraph"]


@pytest.mark.parametrize("style", ["grid", "rows"])
@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
def test_cells_of_running_text_stay_in_their_rows(style, place):
    rows = [["Morning", "Evening"], *([prose(2, n), prose(1 + n, n + 9)] for n in range(3))]
    cells = [[Paragraph(cell, BODY) for cell in row] for row in rows]
    layout = [("VALIGN", (0, 0), (-1, -1), place)]

    assert tables(between_prose(Table(cells, [210, 210], style=STYLES[style] + layout))) == [rows]


@pytest.mark.parametrize("style", STYLES)
def test_a_table_of_two_columns_of_words_is_not_taken_for_page_columns(style):
    rows = [["Field", "Keeper"], ["North wall", "Mara Lindqvist"], ["Pond", "Piet Okonkwo"]]

    assert tables(between_prose(Table(rows, [150, 150], style=STYLES[style]))) == [rows]


@pytest.mark.parametrize("strokes", ["lines", "boxes", "bars"])
def test_a_grid_stored_by_column_is_read_by_row_however_it_is_drawn(strokes):
    rows = [["Field", "Crop"], ["North wall", "Pears and\nlate plums"], ["Pond", "Quince"]]
    sheet = Sheet()
    for column in range(2):
        for index, row in enumerate(rows):
            x, y = 60 + column * 120, 60 + index * 36
            sheet.put_lines(x + 4, y + 14, row[column].split("\n"))
            sides = [(x, y, 120, 0), (x, y + 36, 120, 0), (x, y, 0, 36), (x + 120, y, 0, 36)]
            for left, top, width, height in sides:
                if strokes == "lines":
                    sheet.line(left, HEIGHT - top, left + width, HEIGHT - top - height)
                elif strokes == "bars":
                    sheet.rect(left, HEIGHT - top, width + 0.5, -height - 0.5, stroke=0, fill=1)
            if strokes == "boxes":
                sheet.rect(x, HEIGHT - y, 120, -36)

    assert tables(sheet.read()) == [[[cell.replace("\n", " ") for cell in row] for row in rows]]


def test_a_head_over_several_columns_is_named_in_each():
    rows = [["Field", "Pears", "", "Plums", ""], ["", "2030", "2031", "Early", "Late"]]
    rows += [["Pond", "1", "2", "3", "4"], ["Wall", "5", "6", "7", "8"]]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("SPAN", (0, 0), (0, 1))]

    (table,) = tables(between_prose(Table(rows, 60, style=STYLES["grid"] + spans)))

    assert table == [["Field", "Pears 2030", "Pears 2031", "Plums Early", "Plums Late"], *rows[2:]]


def test_each_table_gets_its_own_caption():
    captions = ["Table 1: Varieties grown.", "Table 2: Varieties lost."]
    story = []
    for caption in captions:
        story += [Paragraph(caption, BODY), Table(ROWS, style=STYLES["three rules"]), Spacer(0, 20)]

    reading = between_prose(*story)

    assert [element.caption for element in reading.elements if element.rows] == captions
    assert texts(reading, "caption") == captions


@pytest.mark.parametrize("style", ["grid", "unruled"])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_long_table_has_its_header_and_all_its_rows_on_every_page(style, repeated):
    header = ["Tree", "Field", "Yield"]
    body = [[f"Pear {n}", "North wall", f"{n * 7 % 50}"] for n in range(100)]

    parts = tables(
        read_story(Table([header, *body], 110, repeatRows=repeated, style=STYLES[style]))
    )

    assert [part[0] for part in parts] == [header] * 3
    assert [row for part in parts for row in part[1:]] == body


def test_columns_of_prose_between_rules_are_not_a_table():
    left, right, sheet = prose(8, 1), prose(8, 2), Sheet()
    sheet.put_lines(50, 120, wrapped(left, 235))
    sheet.put_lines(310, 120, wrapped(right, 235))
    sheet.grid([45, 297, 550], [HEIGHT - 100, HEIGHT - 400])

    assert " ".join(texts(sheet.read(), "paragraph")) == f"{left} {right}"


def test_a_table_in_one_of_two_columns_stays_in_it():
    left, right, sheet = prose(12, 1), prose(5, 2), Sheet()
    rows = [["Field", "Trees"], ["Pond", "12"], ["Wall", "7"], ["Mill", "30"]]
    sheet.put_lines(50, 120, wrapped(left, 235))
    y = sheet.put_lines(310, 120, wrapped(right, 235)) + 13
    for x, column in zip((320, 440), zip(*rows, strict=True), strict=True):
        sheet.put_lines(x, y, column)

    reading = sheet.read()

    assert " ".join(texts(reading, "paragraph")) == f"{left} {right}"
    assert tables(reading) == [rows]


def test_a_grid_of_one_record_with_a_long_wrapped_cell_is_a_table():
    cell = "Baked slowly in cider or else kept in dry straw until the first warm days of March"
    sheet = Sheet()
    sheet.grid([60, 200, 360], [HEIGHT - y for y in (100, 120, 175)])
    sheet.put_lines(66, 114, ["Variety", "Warden"], leading=33)
    sheet.put(206, 114, "Use")
    sheet.put_lines(206, 134, wrapped(cell, 140))

    assert [e.rows for e in sheet.read().elements] == [[["Variety", "Use"], ["Warden", cell]]]


def test_the_sideways_head_of_a_column_in_the_margin_is_no_stamp():
    sheet = Sheet()
    heads = ["Pears", "Plums", "Quinces", "Walnuts"]
    for column, head in enumerate(heads):
        sheet.saveState()
        sheet.translate(200 + column * 115, HEIGHT - 240)
        sheet.rotate(90)
        sheet.drawString(0, 0, head)
        sheet.restoreState()
        sheet.put_lines(190 + column * 115, 260, ["12", "30", "45"], leading=16)
    sheet.put_lines(40, 244, ["Field", "North", "South", "West"], leading=16)

    assert sheet.read().elements[0].rows[0] == ["Field", *heads]


def test_dotted_lines_to_write_on_are_no_table():
    sheet = Sheet()
    for _ in range(2):
        for x in (60, 200, 400):
            sheet.put_lines(x, 300, ["." * 30] * 4, leading=18)
        sheet.showPage()

    assert "table" not in kinds(sheet.read())
