"""Layouts that look like a table or a figure and are none, and text that is stored oddly."""

import pytest
from PIL import Image

from tests.documents import document
from tests.places import ROOT
from tests.unit.readers.pdf.sheets import HEIGHT, Sheet, kinds, prose, text_of, texts, wrapped


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("arabic", "بلغ عدد العمال في المصنع 240 عاملا في عام 2019 بحسب التقرير."),
        ("lam-alef", "استلم الموظف ثلاث رسائل خلال الأسبوع الأول من العمل"),
        ("hearing", "was opened before the district judge at ten in the morning and lasted two"),
        ("ledger", "| PELL, DUNCAN | SURVEYOR | 22,750.50 |\n|  | RASK, INGRID | CLERK |"),
        ("list-over-table", ">>>\n| Room | Seats | Floor |\n| ---"),
    ],
)
def test_a_stored_page_is_read_right(name, phrase):
    content = (ROOT / "tests" / "data" / "traps" / f"{name}.pdf").read_bytes()

    assert phrase in document(content, "a.pdf").enriched_text


@pytest.mark.parametrize(("first", "x", "leading"), [(1, 50, 24), (101, 50, 13), (1, 540, 24)])
def test_line_numbers_in_a_margin_are_dropped(first, x, leading):
    sheet, lines = Sheet(), wrapped(prose(22), 380)
    sheet.put_lines(100, 90, lines, leading=leading)
    sheet.put_lines(x, 90, [str(first + n) for n in range(28)], leading=leading)
    sheet.line(85, 0, 85, HEIGHT)

    assert text_of(sheet.read()) == prose(22)


def test_each_turn_of_a_transcript_is_a_paragraph():
    turns = [(speaker, prose(2 - n % 2, n)) for n, speaker in enumerate(["Q.", "A."] * 5)]
    sheet, y = Sheet(), 90
    sheet.put_lines(60, y, [f"{n:>2}" for n in range(1, 26)], "Courier", leading=26)
    for speaker, words in turns:
        opening, *rest = wrapped(f"{'_' * 11}{words}", 400, "Courier")
        lines = [f"     {speaker}    {opening.lstrip('_')}", *rest]
        y = sheet.put_lines(100, y, lines, "Courier", leading=26)

    assert texts(sheet.read()) == [" ".join(turn) for turn in turns]


def test_the_ranks_of_a_table_are_no_line_numbers():
    sheet = Sheet()
    rows = [["Rank", "Boat", "Points"]] + [[str(n), f"Tern {n}", str(90 - n)] for n in range(1, 26)]
    for x, cells in zip((70, 130, 260), zip(*rows, strict=True), strict=True):
        sheet.put_lines(x, 160, cells, leading=18)

    assert sheet.read().elements[0].rows == rows


@pytest.mark.parametrize("way", ["spacing", "kerning"])
def test_a_space_that_is_only_a_gap_within_a_string_parts_two_words(way):
    sheet = Sheet()
    sheet.put(70, 200, "A trunk holds the chalk that we would like to take.", "Times-Roman")
    spaced = "(A trun) Tj 3.3 Tc (kw) Tj 0 Tc [330 (ould)] TJ"
    kerned = "3.3 Tc [(A)-100(t)330(r)330(u)330(n)330(kw)330(o)330(u)330(l)330(d)] TJ 0 Tc"
    code = spaced if way == "spacing" else kerned
    sheet.addLiteral(f"BT 70 {HEIGHT - 213} Td {code} ( hold more.) Tj ET")

    assert text_of(sheet.read()).endswith("A trunk would hold more.")


@pytest.mark.parametrize("is_cropped", [True, False])
def test_a_column_beside_a_picture_stays_text(is_cropped):
    sheet, lines = Sheet(), wrapped(prose(40), 215)
    left = 90 if is_cropped else 150
    sheet.saveState()
    if is_cropped:
        frame = sheet.beginPath()
        frame.rect(310, HEIGHT - 300, 220, 200)
        sheet.clipPath(frame, stroke=False)
    # Uncropped, its white margin lies under the text.
    sheet.put_picture(Image.effect_noise((200, 100), 60), left, 100, 530 - left, 200)
    sheet.restoreState()
    sheet.put_lines(70, 110, lines[:45])
    sheet.put(310, 315, "Figure 1. The orchard.")
    sheet.put_lines(310, 345, lines[45:])

    reading = sheet.read()

    assert texts(reading, "paragraph") == [prose(40)]
    assert not any(texts(reading, "image"))


def table(head, rules):
    """`head` holds the place and the words of each of its lines."""
    sheet = Sheet()
    for x, y, words, *font in head:
        sheet.put(x, y, words, *font)
    for y, row in (
        (245, ("Larch", "12", "31")),
        (258, ("Rowan", "14", "45")),
        (271, ("Elm", "9", "8")),
    ):
        for x, cell in zip((80, 200, 290), row, strict=True):
            sheet.put(x, y, cell)
    for y in rules:
        sheet.line(75, HEIGHT - y, 350, HEIGHT - y)
    return sheet.read()


@pytest.mark.parametrize("rules", [(202, 233, 277), (233, 277), ()])
@pytest.mark.parametrize(
    ("head", "header"),
    [
        (
            [(80, 214, "Server"), (200, 214, "Read"), (290, 214, "Write"), (290, 227, "(ms)")],
            ["Server", "Read", "Write (ms)"],
        ),
        (
            [
                (80, 214, "Server"),
                (200, 214, "Read"),
                (290, 214, "Write"),
                (200, 227, "(ms)"),
                (290, 227, "(MB/s)"),
            ],
            ["Server", "Read (ms)", "Write (MB/s)"],
        ),
        (
            [
                (225, 214, "Latency (ms)"),
                (80, 227, "Server"),
                (200, 227, "Read"),
                (290, 227, "Write"),
            ],
            ["Server", "Latency (ms) Read", "Latency (ms) Write"],
        ),
    ],
)
def test_a_unit_in_a_table_s_head_stays_with_its_column(head, header, rules):
    reading = table(head, rules)

    assert kinds(reading) == ["table"]
    assert reading.elements[0].rows[:2] == [header, ["Larch", "12", "31"]]
