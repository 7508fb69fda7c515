import io
import random

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.enums import TA_JUSTIFY, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from tests.unit.readers.pdf.sheets import (
    BODY,
    HEIGHT,
    WIDTH,
    Sheet,
    prose,
    read,
    text_of,
    texts,
    wrapped,
)

TITLE = "Notes from the orchard and its keepers, season by season"


def in_columns(text, count, gutter, font="Helvetica", size=10, top=110):
    """The places of a text's lines, as x, y and line."""
    width = (WIDTH - 100 - gutter * (count - 1)) / count
    lines = wrapped(text, width, font, size)
    height = -(-len(lines) // count)
    return [
        (50 + index // height * (width + gutter), top + index % height * size * 1.3, line)
        for index, line in enumerate(lines)
    ]


@settings(max_examples=40)
@given(
    count=st.integers(1, 4),
    gutter=st.integers(10, 40),
    font=st.sampled_from(["Helvetica", "Times-Roman", "Courier"]),
    sentences=st.integers(8, 30),
    order=st.sampled_from(["by column", "by row", "backwards", "shuffled"]),
    seed=st.integers(0, 1000),
)
def test_columns_are_read_to_their_end_however_they_are_stored(
    count, gutter, font, sentences, order, seed
):
    text = prose(sentences, seed)
    places = in_columns(text, count, gutter + 6 * (font == "Courier"), font)
    if order == "by row":
        places.sort(key=lambda place: place[1])
    elif order == "backwards":
        places.reverse()
    elif order == "shuffled":
        random.Random(seed).shuffle(places)
    sheet = Sheet()
    for x, y, line in places:
        sheet.put(x, y, line, font)
    sheet.put(60, 80, TITLE, "Helvetica-Bold", 16)

    assert text_of(sheet.read()) == f"{TITLE} {text}"


def test_words_stored_one_by_one_in_any_order_make_the_same_lines():
    text, sheet, words = prose(12), Sheet(), []
    for x, y, line in in_columns(text, 2, 20):
        for word in line.split():
            words.append((x, y, word))
            x += sheet.stringWidth(f"{word} ", "Helvetica", 10)
    random.Random(1).shuffle(words)
    for place in words:
        sheet.put(*place)

    assert text_of(sheet.read()) == text


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("alignment", [TA_LEFT, TA_JUSTIFY])
@pytest.mark.parametrize("parting", [{"firstLineIndent": 14, "spaceAfter": 0}, {"spaceAfter": 8}])
def test_typeset_paragraphs_come_back_whole_across_columns_and_pages(count, alignment, parting):
    paragraphs = [prose(5 + seed % 4, seed) for seed in range(16)]
    style = ParagraphStyle("set", BODY, alignment=alignment, **parting)
    width, file = (WIDTH - 100) / count, io.BytesIO()
    frames = [Frame(50 + index * width, 70, width, HEIGHT - 140) for index in range(count)]
    template = BaseDocTemplate(file, pageTemplates=[PageTemplate(frames=frames)])
    template.build([Paragraph(text, style) for text in paragraphs])

    reading = read(file.getvalue())

    assert text_of(reading) == " ".join(paragraphs)
    # A full stop at the very foot of a column leaves no sign that its paragraph goes on.
    assert len(set(paragraphs) - set(texts(reading))) <= 1


def test_wide_text_between_two_sets_of_columns_keeps_its_place():
    upper, wide, lower = prose(10, 1), prose(4, 2), prose(10, 3)
    sheet = Sheet()
    for place in in_columns(lower, 3, 18, top=420) + in_columns(upper, 2, 18):
        sheet.put(*place)
    sheet.put(50, 290, "Winter", "Helvetica-Bold", 13)
    sheet.put_lines(50, 310, wrapped(wide, WIDTH - 100))

    assert text_of(sheet.read()) == f"{upper} Winter {wide} {lower}"


@pytest.mark.parametrize(("main_x", "side_x"), [(190, 50), (50, 430)])
@pytest.mark.parametrize("size", [8, 10])
def test_a_side_bar_does_not_interrupt_the_text_beside_it(main_x, side_x, size):
    text, aside = prose(20, 1), prose(3, 2)
    lines, sheet = wrapped(text, 350), Sheet()
    sheet.put_lines(side_x, 126, wrapped(aside, 115, size=size), size=size, leading=size * 1.3)
    sheet.put_lines(main_x, 100, lines[:15])
    sheet.showPage()
    sheet.put_lines(main_x, 100, lines[15:])

    assert texts(sheet.read()) == [text, aside]


def test_a_page_break_is_recorded_where_the_next_page_begins():
    lines, sheet = wrapped(prose(12), 450), Sheet()
    for part in (lines[:4], lines[4:]):
        sheet.put_lines(60, 100, part)
        sheet.showPage()

    (paragraph,) = sheet.read().elements

    (page_break,) = paragraph.page_breaks
    assert (paragraph.page, page_break.page) == (1, 2)
    assert paragraph.text[page_break.offset :] == " ".join(lines[4:])


@pytest.mark.parametrize("stored", [0, 90, 180, 270])
@pytest.mark.parametrize("shown", [0, 90, 180, 270])
def test_text_reads_the_same_whichever_way_it_and_its_page_are_turned(stored, shown):
    text, sheet = prose(10), Sheet()
    sheet.translate(WIDTH / 2, HEIGHT / 2)
    sheet.rotate(stored)
    sheet.translate(-WIDTH / 2, -HEIGHT / 2)
    for place in sorted(in_columns(text, 2, 20, top=300), key=lambda place: place[1]):
        sheet.put(*place)
    document, file = pdfium.PdfDocument(sheet.content()), io.BytesIO()
    document[0].set_rotation(shown)
    document.save(file)

    assert text_of(read(file.getvalue())) == text


def test_margin_stamps_watermarks_and_text_off_the_page_are_left_out():
    text, sheet = prose(8), Sheet()
    sheet.put_lines(80, 300, wrapped(text, 430))
    sheet.put(WIDTH + 40, 300, "Printer's slug")
    sheet.rotate(90)
    sheet.drawString(300, -25, "Downloaded from the orchard archive on Monday")
    sheet.rotate(-45)
    sheet.drawString(450, 100, "DRAFT COPY")

    assert text_of(sheet.read()) == text


def test_text_that_flows_round_a_box_stays_one_paragraph():
    text, aside, sheet = prose(14, 3), prose(2, 2), Sheet()
    narrow = wrapped(text, 300)[:6]
    y = sheet.put_lines(50, 100, narrow)
    sheet.put_lines(50, y, wrapped(text[len(" ".join(narrow)) + 1 :], 490))
    sheet.put_lines(390, 104, wrapped(aside, 140, size=9), size=9, leading=11)

    assert texts(sheet.read()) == [text, aside]


def test_a_double_spaced_passage_is_one_paragraph():
    single, double, sheet = prose(20, 1), prose(8, 2), Sheet()
    y = sheet.put_lines(60, 100, wrapped(single, 450))
    sheet.put_lines(60, y + 30, wrapped(double, 450), leading=24)

    assert texts(sheet.read()) == [single, double]


@pytest.mark.parametrize("overflow", [1, 2, 3])
def test_the_last_few_lines_of_a_text_are_a_column_of_their_own(overflow):
    text, sheet = prose(12), Sheet()
    lines = wrapped(text, 150)
    sheet.put_lines(50, 120, lines[:-overflow])
    sheet.put_lines(220, 120, lines[-overflow:])

    assert text_of(sheet.read()) == text


def test_a_wide_space_after_a_sentence_is_not_a_gutter():
    parts = [
        "The orchard keeper pruned the pear trees by the wall.",
        "However, nobody had the time to",
        "water the nine young quinces.",
    ]
    sheet = Sheet()
    sheet.put(sheet.put(60, 100, parts[0]) + 12, 100, parts[1])
    sheet.put(60, 113, parts[2])

    assert text_of(sheet.read()) == " ".join(parts)
