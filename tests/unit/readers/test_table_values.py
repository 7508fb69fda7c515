import io

import pytest
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from ayextractor.core.models import Claim, Evidence
from ayextractor.nlp.quantities import read_quantity
from ayextractor.readers.decimal_marks import with_decimal_mark
from ayextractor.readers.table_claims import table_claims
from ayextractor.readers.tables import tables_in
from tests.documents import document, docx
from tests.unit.readers.pdf.sheets import BODY

CROPS = [["Region", "Crop", "Tonnes"], ["North", "Barley", "410"], ["", "Oats", "275"]]
CROPS += [["", "Peas", "75"], ["South", "Wheat", "630"], ["", "Rye", "198"]]
REGIONS = ["North", "North", "North", "South", "South"]


def markdown(*rows):
    lines = [f"| {row.replace(';', ' | ')} |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count(";") + 1) + "|", *lines[1:]])


def values(text):
    found = (claim.value for claim in table_claims(document(text, "a.md")))
    return [value and (value.number, value.unit) for value in found]


def numbers(text):
    return [number for number, _ in values(text)]


def pdf(*flowables):
    SimpleDocTemplate(file := io.BytesIO(), invariant=True).build(list(flowables))
    return document(file.getvalue(), "a.pdf")


def labels(result):
    (table,) = tables_in(result, result.blocks)
    return [table.label(row) for row in table.rows]


def test_a_column_settles_its_decimal_mark():
    assert numbers(markdown("Boat;Price", "Tern;1.250,50", "Gull;98.000")) == [1250.5, 98000]
    assert numbers(markdown("Boat;Length", "Tern;12,5", "Gull;8,125")) == [12.5, 8.125]
    assert numbers(markdown("Boat;Length", "Tern;12.5", "Gull;8.125")) == [12.5, 8.125]


def test_the_table_or_the_document_settles_what_a_column_does_not():
    assert numbers(markdown("Boat;Price;Length", "Gull;98.000;9,75")) == [98000, 9.75]
    table = markdown("Boat;Price", "Gull;98.000")
    assert numbers(f"The dues rose by 2,5 % and are now € 14,50 a day.\n\n{table}") == [98000]


@pytest.mark.parametrize(
    ("others", "written", "number"),
    [
        ("It is 12,5 m long.", "98.000", 98_000),
        ("It is 12.5 m long.", "98.000", 98),
        ("It rose 2,5 % to €1,200, €1,300, €1,400 and €1,500.", "4,870", 4870),
    ],
)
def test_prose_follows_the_decimal_mark_of_its_document(others, written, number):
    result = document(f"The boat costs {written} euros. {others}", language="en")
    value = read_quantity(f"{written} euros", "cost", "en")
    parts = {"subject": "The boat", "predicate": "costs", "object": value.text, "confidence": 1}
    claim = Claim.create(**parts, value=value, evidence=Evidence.of(result, 0, 20))
    assert with_decimal_mark([claim], result)[0].value.number == number


def test_lists_of_references_are_no_decimal_commas():
    table = markdown("Boat;Notes;Dues", "Gull;1,2;4,870")
    text = f"As shown before [1,2] and in notes 3,4.\n\n{table}"
    assert numbers(text)[1] == 4870


@pytest.mark.parametrize(
    "text",
    [
        "(in millions of dollars)\n\n{}",
        "## Results, in millions of dollars\n\n{}",
        "Table 2: Results (dollars in millions)\n\n{}",
        "{}\n\nNote: figures are in millions of dollars.",
        "All amounts are in millions of dollars.\n\n## Results\n\nIt was a good year.\n\n{}",
    ],
)
def test_a_note_on_units_scales_the_values(text):
    table = markdown("Item;2024", "Revenue;4,870", "Loss;(300)")
    assert values(text.format(table)) == [(4870e6, "dollars"), (-300e6, "dollars")]


def test_a_scaled_claim_says_so():
    (claim,) = table_claims(document(markdown("(€000);2024", "Revenue;4,870"), "a.md"))
    assert (claim.sentence, claim.value.number) == ("Revenue 2024 4,870 thousand EUR", 4870e3)


def test_rates_counts_and_amounts_per_share_are_not_scaled():
    rows = ["Revenue;$ 48", "Margin;12%", "Employees;310", "Earnings per share:;", "Basic;$ 1.25"]
    found = values(f"(in millions, except per share data)\n\n{markdown('Item;2024', *rows)}")
    assert found == [(48e6, "USD"), (12, "%"), (310, None), (1.25, "USD")]


def test_millions_in_a_sentence_or_over_another_table_scale_nothing():
    table = markdown("Item;2024", "Revenue;48")
    assert numbers(f"The kettle is used in millions of homes.\n\n{table}") == [48]
    assert numbers(f"(in millions)\n\n{table}\n\nOther boats\n\n{table}") == [48e6, 48]


def test_signs_in_cells_of_their_own_join_their_number():
    page = (
        "<table><tr><th>Item<th colspan=3>2024<tr><td>Revenue<td>$<td>48<td>"
        "<tr><td>Loss<td colspan=2>(3<td>)</table>"
    )
    assert [claim.value.number for claim in table_claims(document(page, "a.html"))] == [48, -3]


def test_blank_labels_take_the_one_above_but_a_missing_value_does_not():
    assert labels(document(markdown(*map(";".join, CROPS)), "a.md")) == REGIONS
    rows = [f"{region};Rye;5" for region in ("North", "North", "", "South", "East", "North")]
    assert labels(document(markdown("Region;Crop;Tonnes", *rows), "a.md"))[2] == ""


def test_a_label_merged_in_word_stands_in_each_row():
    def cell(text, column):
        merge = '<w:vMerge w:val="restart"/>' if text else "<w:vMerge/>"
        words = f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"
        return f"<w:tc><w:tcPr>{'' if column else merge}</w:tcPr>{words}</w:tc>"

    rows = ("".join(cell(text, at) for at, text in enumerate(row)) for row in CROPS)
    body = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    assert (
        "| South | Rye | 198 |" in document(docx(f"<w:tbl>{body}</w:tbl>"), "a.docx").enriched_text
    )


@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_label_merged_in_a_pdf_stands_in_each_row_wherever_it_is_printed(place):
    whole = (0, 0), (-1, -1)
    spans = [("SPAN", (0, 1), (0, 3)), ("SPAN", (0, 4), (0, 5))]
    style = [("GRID", *whole, 0.5, "black"), ("VALIGN", *whole, place), *spans]
    assert labels(pdf(Table(CROPS, style=style))) == REGIONS


def test_accounts_with_underlined_figures_keep_their_labels_heads_and_scale():
    rows = [["", "", "2024", "", "2023"], ["Net sales", "$", "4,870", "$", "4,120"]]
    rows += [
        ["Cost of sales", "", "(3,000)", "", "(2,700)"],
        ["Gross profit", "", "1,870", "", "1,420"],
    ]
    rules = [("LINEBELOW", (1, row), (-1, row), 0.5, "black") for row in (0, 2)]
    style = [("ALIGN", (2, 0), (-1, -1), "RIGHT"), *rules]
    result = pdf(Paragraph("(in millions)", BODY), Table(rows, [200, 20, 70, 20, 70], style=style))
    found = {(c.subject, c.predicate): (c.value.number, c.value.unit) for c in table_claims(result)}
    assert found["Cost of sales", "2023"] == (-2700e6, "USD")


def test_a_table_that_goes_on_over_a_page_is_one_table():
    grid = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
    parts = ([["Boat", "Dues"], *([name, "7"] for name in names)] for names in ("ABC", "DEF"))
    first, second = (Table(rows, style=grid) for rows in parts)
    assert labels(pdf(first, PageBreak(), second)) == list("ABCDEF")


@pytest.mark.parametrize(("rows", "columns"), [(5, 200), (200, 5)])
def test_claims_grow_no_faster_than_the_table(rows, columns):
    def size(height, width):
        heads = ";".join(f"Gauge {n}" for n in range(width))
        body = [f"Site {n};" + ";".join(["123"] * (width - 1)) for n in range(height)]
        found = table_claims(document(markdown(heads, *body), "a.md"))
        assert len(found) == height * (width - 1)
        return sum(len(claim.model_dump_json()) for claim in found)

    grown = size(rows * 3, columns) if rows > columns else size(rows, columns * 3)
    assert grown < 3.2 * size(rows, columns)
