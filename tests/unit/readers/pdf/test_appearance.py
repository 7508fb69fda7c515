"""What a page shows, where its text layer says something else."""

import io

import pypdfium2 as pdfium
import pytest
from reportlab.lib.colors import navy, white
from reportlab.pdfbase.pdfdoc import Annotation, PDFArray, PDFName
from reportlab.platypus import Paragraph

from tests.documents import document, texts
from tests.places import ROOT
from tests.unit.readers.pdf.sheets import BODY, HEIGHT, Sheet, lettering, prose, read_story, text_of

TRAPS = ROOT / "tests" / "data" / "traps"


def blocks(sheet):
    return texts(document(sheet.content(), "a.pdf"))


@pytest.fixture(scope="module")
def printed_page():
    return document((TRAPS / "printed-by-chromium.pdf").read_bytes(), "a.pdf").enriched_text


@pytest.mark.parametrize(
    "shown",
    [
        "The berth fee is $980 a season, payable by 15 April. The deposit is 25% of the fee. The "
        "owner must keep the mooring lines in good order. Notice is 6 weeks.\n\nThe marina opens "
        "at six in the morning",
        "The code is for the gate.",
        "White words on a blue gradient are visible.\n\nGradient letters are visible too.",
        "rope of 2 1/4 inch or 3/8 inch, and a bolt of 5/16 inch or 1 1/2 inch.",
        "40 m², and there are 2^n ways, 10⁻³ of them wet, with CO2 and ¾ cup.",
        "Shore power: ☐ Yes ☒ No\n\nHull: ☒ Wood ☐ Steel",
        "☐ The owner signed the waiver.\n\n☒ The owner paid the deposit.",
        "| Item | Price | Ordered |\n| --- | --- | --- |\n| Fender | 35 | ☒ |\n| Rope | 12 | ☐ |",
        "أعلنت شركة Blue Harbour Ltd عن زيادة بنسبة 12.5% في",
        "خلال عام 2019، ولا تزال الأسعار ثابتة.",
        "המעבורת יוצאת מהנמל בשעה 6 בכל בוקר, אם הים שקט.",
        "The sign at the gate reads مرحبا بكم في الميناء in white",
    ],
)
def test_a_page_printed_by_a_browser_reads_as_it_looks(printed_page, shown):
    assert shown in printed_page


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("The rent is <strike>900</strike> 750 euros.", "The rent is 750 euros."),
        ("The rent is <strike>900</strike>750 euros.", "The rent is 750 euros."),
        ("It is <strike>un</strike>lawful <strike>at night</strike>.", "It is lawful."),
        (f"Rent is due. <strike>{prose(6)}</strike> Pay by bank.", "Rent is due. Pay by bank."),
        ("The rent is <u>750 euros</u> a month.", "The rent is 750 euros a month."),
    ],
)
def test_struck_out_letters_are_left_out(markup, text):
    assert text_of(read_story(Paragraph(markup, BODY))).split() == text.split()


def test_a_reviewer_s_strike_out_counts_too():
    class StrikeOut(Annotation):
        permitted = (*Annotation.permitted, "QuadPoints")

        def Dict(self):
            corners = [left, top, right, top, left, top - 11, right, top - 11]
            return self.AnnotationDict(
                Subtype=PDFName("StrikeOut"),
                Rect=(left, top - 11, right, top),
                Contents="",
                QuadPoints=PDFArray(corners),
            )

    sheet, top = Sheet(), HEIGHT - 191
    left = sheet.put(70, 200, "The crew has ")
    right = sheet.put(left, 200, "twelve")
    sheet.put(right, 200, " nine hands.")
    sheet._addAnnotation(StrikeOut())

    assert blocks(sheet) == ["The crew has nine hands."]


def test_a_rule_that_runs_on_past_a_label_strikes_nothing():
    sheet = Sheet()
    sheet.put(250, 200, "High water")
    sheet.line(70, HEIGHT - 197, 500, HEIGHT - 197)

    assert blocks(sheet) == ["High water"]


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("way", ["white", "transparent", "undrawn", "tiny"])
@pytest.mark.parametrize("place", [(100, 201), (70, 300)])
def test_text_that_cannot_be_seen_is_left_out(way, place, turn):
    sheet = Sheet()
    sheet.put(70, 200, "The ferry leaves the north quay at six every morning.")
    hidden = sheet.beginText(place[0], HEIGHT - place[1])
    hidden.setFont("Helvetica", 1.2 if way == "tiny" else 10)
    hidden.setTextRenderMode(3 if way == "undrawn" else 0)
    hidden.setFillGray(way == "white")
    sheet.setFillAlpha(0 if way == "transparent" else 1)
    hidden.textLine("never on weekdays")
    sheet.drawText(hidden)
    turned, file = pdfium.PdfDocument(sheet.content()), io.BytesIO()
    turned[0].set_rotation(turn)
    turned.save(file)

    result = document(file.getvalue(), "a.pdf")

    assert texts(result) == ["The ferry leaves the north quay at six every morning."]


def test_white_text_on_a_colour_and_the_unseen_layer_of_a_scan_are_read():
    sheet = Sheet()
    sheet.setFillColor(navy)
    sheet.roundRect(60, HEIGHT - 215, 450, 30, 8, fill=True)
    sheet.setFillColor(white)
    sheet.put(70, 200, prose(1))
    sheet.put_picture(lettering([prose(1, 1)]), 60, 300, 400, 60)
    layer = sheet.beginText(70, HEIGHT - 330)
    layer.setTextRenderMode(3)
    layer.textLine(prose(1, 1))
    sheet.drawText(layer)

    assert text_of(sheet.read()) == f"{prose(1)} {prose(1, 1)}"


@pytest.mark.parametrize("mark", ["cross", "tick", "letter", "dingbat", "solid"])
def test_a_drawn_box_is_ticked_or_empty(mark):
    sheet, y = Sheet(), HEIGHT - 201
    sheet.put(70, 200, "Smoker:")
    for x, label in ((130, "Yes"), (200, "No")):
        sheet.rect(x, y, 10, 10, fill=mark == "solid" and label == "No")
        sheet.put(x + 15, 200, label)
    if mark == "cross":
        sheet.lines([(200, y, 210, y + 10), (200, y + 10, 210, y)])
    elif mark == "tick":
        sheet.lines([(201, y + 5, 204, y + 2), (204, y + 2, 211, y + 11)])
    elif mark != "solid":
        sheet.put(201.5, 199.5, *(("X",) if mark == "letter" else ("✔", "ZapfDingbats")), size=9)

    assert blocks(sheet) == ["Smoker: ☐ Yes ☒ No"]


@pytest.mark.parametrize("style", ["check", "cross", "circle"])
def test_a_form_s_check_boxes_are_read_as_they_were_filled_in(style):
    sheet = Sheet()
    for y, label in ((200, "The boiler was serviced."), (220, "The flue was swept.")):
        sheet.acroForm.checkbox(x=70, y=HEIGHT - y - 2, size=12, checked=y > 200, buttonStyle=style)
        sheet.put(88, y, label)

    assert blocks(sheet) == ["☐ The boiler was serviced.", "☒ The flue was swept."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Cut <super>1</super>⁄<sub>4</sub> inch off.", "Cut 1/4 inch off."),
        ("Cut 2<super>3</super>/<sub>16</sub> inch off.", "Cut 2 3/16 inch off."),
        ("It gives 40 W/m<super>2</super>/10 days.", "It gives 40 W/m²/10 days."),
    ],
)
def test_a_raised_numerator_is_no_note_s_mark(markup, text):
    assert text_of(read_story(Paragraph(markup, BODY))) == text


def test_a_sum_under_its_rule_is_no_fraction():
    sheet = Sheet()
    for y, label, amount in ((200, "Rope", "120"), (213, "Tar", "300"), (227, "Total", "420")):
        sheet.put(120, y, label)
        sheet.put(150, y, amount)
    sheet.line(150, HEIGHT - 217, 167, HEIGHT - 217)

    assert "/" not in " ".join(blocks(sheet))
