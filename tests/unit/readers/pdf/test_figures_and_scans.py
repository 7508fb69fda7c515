import io

import pytest
from PIL import Image
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.platypus import Paragraph

from ayextractor.core.errors import DocumentTooLarge
from tests.unit.readers.pdf.sheets import (
    BODY,
    HEIGHT,
    WIDTH,
    Sheet,
    kinds,
    lettering,
    prose,
    read_story,
    texts,
    wrapped,
)


def photo(colour="red"):
    return Image.new("RGB", (200, 100), colour)


def scan(page=1):
    return lettering([f"Scanned sheet {page}"], size=(300, 420))


def figures(reading):
    return [element for element in reading.elements if element.kind == "image"]


def illustrated(colours):
    sheet = Sheet()
    for seed, colour in enumerate(colours):
        sheet.put_lines(60, 100, wrapped(prose(5, seed), 450))
        sheet.put_picture(photo(colour), 100, 200, 300, 150)
        sheet.showPage()
    return sheet


def test_a_figure_has_its_picture_and_caption_and_leaves_the_sentence_whole():
    text, sheet = prose(10), Sheet()
    lines = wrapped(text, 450)
    sheet.put_lines(60, 100, lines[:3])
    sheet.put_picture(photo(), 100, 150, 300, 150)
    sheet.put(100, 318, "Figure 1. The north wall in May.", size=9)
    sheet.put_lines(60, 350, lines[3:])

    reading = sheet.read()

    assert texts(reading, "paragraph") == [text]
    (figure,) = figures(reading)
    assert figure.caption == "Figure 1. The north wall in May."
    picture = Image.open(io.BytesIO(figure.image))
    assert picture.width == pytest.approx(2 * picture.height, rel=0.03)
    assert picture.getpixel((10, 10)) == (255, 0, 0)


def test_the_labels_of_a_chart_stay_out_of_the_prose():
    chart = VerticalBarChart()
    chart.data, chart.categoryAxis.categoryNames = [(10, 30, 20)], ["Pears", "Plums", "Quinces"]
    chart.valueAxis.valueMin, chart.valueAxis.visibleGrid = 0, True
    before, after = prose(4, 1), prose(4, 2)

    reading = read_story(
        Paragraph(before, BODY),
        Drawing(300, 130, chart),
        Paragraph("Figure 2: Yield by crop.", BODY),
        Paragraph(after, BODY),
    )

    assert texts(reading, "paragraph") == [before, after]
    assert kinds(reading) == ["paragraph", "image", "caption", "paragraph"]
    assert "Quinces" in figures(reading)[0].text


def test_logos_icons_and_backgrounds_are_not_figures():
    sheet = Sheet()
    for page in range(3):
        sheet.put_picture(photo("ivory"), 0, 0, WIDTH, HEIGHT)
        sheet.put_picture(photo("blue"), 300, 500, 200, 100)
        sheet.put_picture(photo((page, 0, 0)), 60, 400, 16, 16)
        sheet.put_lines(60, 200, wrapped(prose(2, page), 450))
        sheet.showPage()

    assert set(kinds(sheet.read())) == {"paragraph"}


def test_a_picture_over_the_pixel_limit_is_not_decoded():
    reading = illustrated(["red"]).read(max_image_pixels=10_000)

    assert [figure.image for figure in figures(reading)] == [None]
    assert "MAX_IMAGE_PIXELS" in reading.warnings[0]


def test_figures_past_the_limit_keep_no_picture():
    reading = illustrated(["red", "green", "blue"]).read(max_figures=2)

    assert [figure.image is not None for figure in figures(reading)] == [True, True, False]
    assert "first 2 of 3 figures" in reading.warnings[0]


def test_only_the_scanned_pages_of_a_mixed_file_need_ocr():
    sheet = Sheet()
    sheet.put_lines(60, 100, wrapped(prose(5), 450))
    sheet.showPage()
    sheet.put_picture(scan(2), 0, 0, WIDTH, HEIGHT)
    sheet.showPage()
    sheet.showPage()
    sheet.put_picture(scan(4), 0, 0, WIDTH, HEIGHT)
    sheet.put(200, 400, "Certified copy, Fenwick record office")
    sheet.put(300, 810, "4")

    found = [(element.kind, element.page) for element in sheet.read().elements]

    assert found == [("paragraph", 1), ("scan", 2), ("scan", 4)]


def test_the_same_scan_on_every_page_is_not_taken_for_a_background():
    sheet = Sheet()
    for _ in range(3):
        sheet.put_picture(scan(), 0, 0, WIDTH, HEIGHT)
        sheet.showPage()

    assert kinds(sheet.read()) == ["scan"] * 3


def test_a_scan_with_a_good_text_layer_is_read_from_that_layer():
    text, sheet = prose(10), Sheet()
    sheet.put_picture(scan(), 0, 0, WIDTH, HEIGHT)
    sheet.put_lines(60, 100, wrapped(text, 450))

    assert texts(sheet.read()) == [text]


def test_a_text_layer_of_garbage_is_replaced_by_ocr():
    sheet = Sheet()
    sheet.put_lines(60, 200, ['!"#$ %&\'# ()*+ $#"! ;<=> &%$#@ !!"# $%&'] * 6)

    assert kinds(sheet.read()) == ["scan"]


def test_a_scan_over_the_pixel_limit_is_refused():
    sheet = Sheet()
    sheet.put_picture(scan(), 0, 0, WIDTH, HEIGHT)

    with pytest.raises(DocumentTooLarge, match="MAX_IMAGE_PIXELS"):
        sheet.read(max_image_pixels=10_000)
