import pytest
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.platypus import ListFlowable, Paragraph, Preformatted

from tests.places import AWKWARD
from tests.unit.readers.pdf.sheets import (
    BODY,
    HEIGHT,
    Sheet,
    kinds,
    prose,
    read,
    read_story,
    text_of,
    texts,
    wrapped,
)

STYLES = getSampleStyleSheet()


def levels(reading):
    return [(e.level, e.text) for e in reading.elements if e.kind == "heading"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["They met the horti-", "cultural society."], "the horticultural society"),
        (["It was sold by Lindqvist-", "Okonkwo in May."], "Lindqvist-Okonkwo in"),
        (["A cold-frame stood by the cold-", "frame of last year."], "the cold-frame of"),
        (["Cold-frame glass broke in a cold-", "frame of last year."], "a cold-frame of"),
        (["It is an up-to-date list, as up-to-", "date as can be."], "as up-to-date as"),
        (["The trees are some 20-", "year veterans."], "20-year veterans"),
        (["The report covers pre-", "and post-harvest work."], "pre- and post-harvest"),
        (["NO ENTRY TO THE HORTI-", "CULTURAL STATION."], "HORTICULTURAL STATION"),
        (["The yield was poor -", "worse than ever."], "poor - worse"),
        (["See https://example.org/pear-", "trees for more."], "example.org/pear-trees for"),
    ],
)
@pytest.mark.parametrize("across_pages", [False, True])
def test_a_hyphen_at_a_line_end_goes_only_where_it_splits_a_word(lines, expected, across_pages):
    sheet = Sheet()
    sheet.put(60, 300, lines[0])
    if across_pages:
        sheet.showPage()
    sheet.put(60, 313, lines[1])

    assert expected in text_of(sheet.read())


def test_ligatures_come_out_as_letters():
    assert "The fishing fleet flew five flags." in text_of(
        read((AWKWARD / "fleet.pdf").read_bytes())
    )


def test_an_accent_printed_over_its_letter_is_put_on_it():
    sheet = Sheet()
    x = sheet.put(60, 200, "The caf")
    sheet.put(x + 1, 200, "´")
    sheet.put(x, 200, "e is shut.")

    assert text_of(sheet.read()) == "The café is shut."


def test_text_printed_twice_to_look_bold_is_read_once():
    sheet = Sheet()
    sheet.put(60, 200, "Mind the wasps")
    sheet.put_lines(60, 300, wrapped(prose(12), 450))
    sheet.put(60.4, 200, "Mind the wasps")

    assert text_of(sheet.read()).count("wasps") == 1


def test_a_drop_capital_rejoins_its_word():
    text, sheet = "Winter came early. " + prose(6), Sheet()
    lines = wrapped(text[1:], 400)
    x = sheet.put(60, 226, "W", size=42)
    sheet.put_lines(x + 3, 200, lines[:3])
    sheet.put_lines(60, 239, lines[3:])

    assert texts(sheet.read()) == [text]


def test_the_type_gives_the_title_and_the_levels_of_headings():
    story = [Paragraph("A Year of Pears", STYLES["Title"])]
    for name, style in [("Spring", 2), ("Grafting", 3), ("Pests", 3), ("Autumn", 2)]:
        story += [Paragraph(name, STYLES[f"Heading{style}"]), Paragraph(prose(4), BODY)]

    reading = read_story(*story)

    assert reading.title == "A Year of Pears"
    assert levels(reading) == [
        (1, "A Year of Pears"),
        (2, "Spring"),
        (3, "Grafting"),
        (3, "Pests"),
        (2, "Autumn"),
    ]


def test_numbers_give_the_levels_of_headings_that_look_alike():
    bold = ParagraphStyle("bold", BODY, fontName="Helvetica-Bold", spaceAfter=0)
    story = []
    for name in ("1 Spring", "1.1 Grafting", "1.1.1 Knives", "2 Autumn"):
        story += [Paragraph(name, bold), Paragraph(prose(4), BODY)]

    assert [level for level, _ in levels(read_story(*story))] == [1, 2, 3, 1]


def test_the_outline_names_headings_that_the_type_does_not_show():
    sheet = Sheet()
    for index, (name, level) in enumerate([("Spring", 0), ("Grafting", 1), ("Autumn", 0)]):
        sheet.put(60, 150 + index * 120, name)
        sheet.put_lines(60, 175 + index * 120, wrapped(prose(4, index), 450))
        sheet.bookmarkPage(name)
        sheet.addOutlineEntry(name, name, level)

    assert levels(sheet.read()) == [(1, "Spring"), (2, "Grafting"), (1, "Autumn")]


def test_a_template_s_title_in_the_properties_gives_way_to_the_printed_one():
    sheet = Sheet()
    sheet.setTitle("Standard company letter")
    sheet.put(60, 100, "A Year of Pears", size=20)
    sheet.put_lines(60, 140, wrapped(prose(5), 450))

    assert sheet.read().title == "A Year of Pears"


@pytest.mark.parametrize(
    ("options", "marks"),
    [({"bulletType": "bullet"}, ["", "", ""]), ({"bulletFormat": "%s."}, ["1. ", "2. ", "3. "])],
)
def test_list_items_are_apart_and_whole(options, marks):
    items = [prose(3, 1), prose(1, 2), prose(2, 3)]
    tight = ParagraphStyle("tight", BODY, spaceAfter=0)
    listed = ListFlowable([Paragraph(item, tight) for item in items], bulletFontSize=10, **options)

    reading = read_story(Paragraph("The work was as follows:", BODY), listed)

    assert texts(reading, "list_item") == [m + item for m, item in zip(marks, items, strict=True)]


def test_a_listing_keeps_its_lines_and_indents():
    listing = "for tree in rows:\n    prune(tree)      # gently\n    water(tree)      # daily"

    reading = read_story(Paragraph(prose(8), BODY), Preformatted(listing, STYLES["Code"]))

    assert texts(reading, "code") == [listing]


@pytest.mark.parametrize("raised_in_note", [True, False])
def test_a_footnote_is_taken_out_of_the_sentence_that_runs_past_it(raised_in_note):
    sheet = Sheet()
    x = sheet.put(60, 640, "The society counted the walnut trees again in 1998")
    x = sheet.put(x, 636, "1", size=7)
    sheet.put(x, 640, " and found that the oldest of them had been")
    x = sheet.put(60, 757 if raised_in_note else 760, "1", size=6 if raised_in_note else 8)
    sheet.put(x + 2, 760, "The first count was lost.", size=8)
    sheet.showPage()
    sheet.put(60, 100, "planted by the miller.")

    paragraph, note = sheet.read().elements

    assert paragraph.text.endswith(
        "1998 and found that the oldest of them had been planted by the miller."
    )
    assert (note.kind, note.text) == ("footnote", "The first count was lost.")
    (call,) = paragraph.note_calls
    assert call.note_id == note.note_id
    assert paragraph.text[: call.offset].endswith("1998")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Yields fell in 1998<super>12,13</super> and rose.", "1998 [12,13] and"),
        ("The plot is 40 m<super>2</super> in all.", "40 m² in"),
        ("The plot is 40 m² in all.", "40 m² in"),
        ("It holds 10<super>6</super> seeds.", "10⁶ seeds"),
        ("It opened on the 4<super>th</super> of May.", "4th of"),
        ("It gives off CO<sub>2</sub> at night.", "CO2 at"),
    ],
)
def test_raised_text_never_changes_the_number_or_word_before_it(marked, expected):
    assert expected in text_of(read_story(Paragraph(marked, BODY)))


def test_authors_and_licence_of_an_article_are_front_matter():
    small = ParagraphStyle("small", BODY, fontSize=8)
    reading = read_story(
        Paragraph("Grafting Pears on Quince", STYLES["Title"]),
        Paragraph("Mara Lindqvist and Piet Okonkwo", STYLES["Heading3"]),
        Paragraph("Department of Pomology, Fenwick University", small),
        Paragraph("Abstract", STYLES["Heading2"]),
        Paragraph(prose(8), BODY),
        Paragraph("Copyright 2031 the authors. Received 3 May 2031.", small),
    )

    assert [element.zone == "front_matter" for element in reading.elements] == [0, 1, 1, 0, 0, 1]
    assert kinds(reading).count("heading") == 2


def test_bullets_that_are_drawn_as_dots_make_list_items():
    items, sheet = ["pears", "late plums", "one quince"], Sheet()
    sheet.put_lines(80, 200, items)
    for index in range(3):
        sheet.circle(70, HEIGHT - 197 - index * 13, 1.8, stroke=0, fill=1)

    assert texts(sheet.read(), "list_item") == items


def test_a_space_written_as_the_spacing_of_two_letters_is_a_space():
    sheet = Sheet()
    x = sheet.put(60, 100, "The keeper pressed tw")
    sheet.drawString(x, HEIGHT - 100, "oc", charSpace=3)
    sheet.put(x + sheet.stringWidth("oc") + 3, 100, "rates of pears.")

    assert text_of(sheet.read()) == "The keeper pressed two crates of pears."


def test_an_official_notice_is_titled_by_its_subject_and_not_the_masthead():
    sheet = Sheet()
    sheet.put(60, 90, "Proposed Rules", "Helvetica-Bold", 24)
    sheet.put(60, 140, "Grading of Pears", "Helvetica-Bold")
    sheet.put(60, 165, "AGENCY: Orchard Inspection Service.")
    sheet.put_lines(60, 190, wrapped(prose(8), 450))

    assert sheet.read().title == "Grading of Pears"


def test_what_was_filled_into_a_form_is_read_beside_its_label():
    sheet = Sheet()
    sheet.put(60, 30, "Keeper:")
    sheet.acroForm.textfield(value="Mara Lindqvist", x=110, y=HEIGHT - 35, height=16, fontSize=10)

    assert texts(sheet.read()) == ["Keeper: Mara Lindqvist"]


def test_a_citation_raised_with_the_call_of_a_note_is_kept():
    sheet = Sheet()
    sheet.put_lines(60, 200, wrapped(prose(6), 450))
    x = sheet.put(sheet.put(60, 320, "The quinces ripened late"), 316, "1,7", size=6)
    sheet.put(x, 320, " in that year.")
    sheet.put(sheet.put(60, 696, "1", size=5) + 2, 700, "As the keeper noted.", size=8)

    sentence = sheet.read().elements[1]

    assert sentence.text == "The quinces ripened late [7] in that year."
    assert [call.note_id for call in sentence.note_calls] == ["1"]


def test_a_page_that_is_cropped_to_nothing_is_blank():
    sheet = Sheet()
    sheet.put(60, 200, "Mind the wasps.")
    sheet.showPage()
    sheet.setCropBox((1000, 1000, 1200, 1200))
    sheet.put(60, 200, "Out of sight.")

    assert texts(sheet.read()) == ["Mind the wasps."]
