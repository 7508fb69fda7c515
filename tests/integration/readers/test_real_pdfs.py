"""Published PDFs, checked against what their pages show."""

import pytest

from ayextractor.core.errors import UnreadableDocument
from tests.unit.readers.pdf.sheets import read, text_of, texts


@pytest.fixture
def reading_of(real_documents):
    return lambda name: read((real_documents / f"{name}.pdf").read_bytes())


def tables(reading):
    return [element for element in reading.elements if element.kind == "table"]


def test_three_columns_with_footnotes_and_printer_s_marks(reading_of):
    reading = reading_of("federal-register")

    text = text_of(reading)
    assert "after takeoff from Soekarno-Hatta International Airport in Jakarta" in text
    assert not any(mark in text for mark in ("VerDate", "DSKJLSW7X2PROD", "/ Proposed Rules"))
    notes = [element.note_id for element in reading.elements if element.kind == "footnote"]
    calls = [call.note_id for element in reading.elements for call in element.note_calls]
    assert notes == calls == [str(number) for number in range(1, 16)]
    assert tables(reading)[0].caption == "ESTIMATED COSTS"
    assert tables(reading)[1].rows[2][:2] == [
        "AOA sensor system test",
        "40 work-hours × $85 per hour = $3,400.",
    ]


def test_two_columns_with_numbered_sections(reading_of):
    reading = reading_of("heart-failure-study")

    assert reading.title == "Patient Experiences of Structured Heart Failure Programmes"
    assert texts(reading, "heading")[1:4] == ["1. Introduction", "2. Methods", "3. Results"]
    assert "demanding on the patient. Structured cardiac rehabilitation plays" in text_of(reading)
    assert "the importance of formal" in text_of(reading)
    assert "Broström" in text_of(reading)


def test_references_in_two_columns_keep_their_numbers(reading_of):
    entries = texts(reading_of("thrombosis-review"), "list_item")

    assert [entry.split(".")[0] for entry in entries[:79]] == [
        str(number) for number in range(1, 80)
    ]


def test_a_side_bar_figures_and_sideways_tables(reading_of):
    reading = reading_of("evolution-software-paper")

    body = " ".join(element.text for element in reading.elements if element.zone is None)
    assert "Academic editor" in text_of(reading) and "Academic editor" not in body
    assert [e.caption[:8] for e in reading.elements if e.image] == ["Figure 1", "Figure 2"]
    assert [(table.page, len(table.rows), len(table.rows[0])) for table in tables(reading)] == [
        (3, 6, 4),
        (8, 9, 10),
        (9, 6, 10),
        (10, 2, 10),
        (11, 19, 5),
    ]


def test_every_row_of_a_dense_table_adds_up_to_its_total(reading_of):
    (table,) = tables(reading_of("background-checks-table"))

    header, *rows = table.rows
    assert (header[0], header[7], len(rows)) == ("State / Territory", "Pre-Pawn Handgun", 56)
    for row in rows:
        *counts, total = (int(cell.replace(",", "").replace(" ", "") or 0) for cell in row[1:])
        assert sum(counts) == total


def test_half_of_a_download_is_refused(real_documents):
    content = (real_documents / "federal-register.pdf").read_bytes()

    with pytest.raises(UnreadableDocument, match="truncated"):
        read(content[: len(content) // 2])
