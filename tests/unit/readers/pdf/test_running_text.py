import pytest

from tests.unit.readers.pdf.sheets import Sheet, prose, text_of, texts, wrapped

FOOTERS = {
    "bare": lambda page, count: f"{page + 40}",
    "dashes": lambda page, count: f"- {page} -",
    "of": lambda page, count: f"Page {page} of {count}",
    "roman": lambda page, count: ["i", "ii", "iii", "iv", "v", "vi", "vii"][page - 1],
    "worded": lambda page, count: f"Orchard Society | 2031 | sheet {page}",
}


def paged(count, decorate, top=90, lines_per_page=50):
    lines = wrapped(prose(70 * count), 470)[: lines_per_page * count]
    sheet = Sheet()
    for page in range(1, count + 1):
        decorate(sheet, page)
        sheet.put_lines(60, top, lines[(page - 1) * lines_per_page : page * lines_per_page])
        sheet.showPage()
    return " ".join(lines), sheet.read()


@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize("footer", FOOTERS)
def test_headers_footers_and_page_numbers_are_dropped(count, footer):
    def decorate(sheet, page):
        sheet.put(60, 55, "The Orchard Society Yearbook", size=9)
        sheet.put(280, 790, FOOTERS[footer](page, count), size=9)

    text, reading = paged(count, decorate, lines_per_page=12)

    assert text_of(reading) == text


@pytest.mark.parametrize("count", [2, 4, 5])
def test_headers_that_alternate_are_dropped(count):
    def decorate(sheet, page):
        sheet.put(*((60, 45, "Mara Lindqvist") if page % 2 else (400, 45, "A Year of Pears")))

    text, reading = paged(count, decorate, lines_per_page=12)

    assert text_of(reading) == text


def test_a_header_of_two_lines_and_a_footer_that_is_a_sentence_are_dropped():
    def decorate(sheet, page):
        sheet.put_lines(60, 40, ["Orchard Society", f"Report 12, part {page}"], "Helvetica-Bold")
        sheet.put(60, 770, "This copy may not be passed on.", size=8)

    text, reading = paged(3, decorate)

    assert text_of(reading) == text


def test_a_header_close_over_the_text_is_dropped():
    text, reading = paged(3, lambda sheet, _: sheet.put(60, 74, "Orchard Yearbook", size=8))

    assert text_of(reading) == text


def test_a_header_that_names_each_section_goes_with_its_page_number():
    def decorate(sheet, page):
        sheet.put(60, 70, ["Pears", "Plums", "Walnuts"][page - 1], size=9)
        sheet.put(520, 70, str(page), size=9)

    text, reading = paged(3, decorate, top=110, lines_per_page=12)

    assert text_of(reading) == text


def test_numbered_headings_at_the_top_of_each_page_are_kept():
    def decorate(sheet, page):
        sheet.put(60, 70, f"Chapter {page}", "Helvetica-Bold", 13)

    _, reading = paged(3, decorate, top=100, lines_per_page=6)

    assert texts(reading, "heading") == ["Chapter 1", "Chapter 2", "Chapter 3"]


def test_a_title_stays_although_later_pages_repeat_it_as_their_header():
    def decorate(sheet, page):
        sheet.put(60, 55, "A Year of Pears", size=18 if page == 1 else 9)

    text, reading = paged(3, decorate, lines_per_page=6)

    assert text_of(reading) == f"A Year of Pears {text}"


@pytest.mark.parametrize("line", ["Page {} tells of the harvest.", "Harvest notes, part {}"])
@pytest.mark.parametrize("top", [45, 72])
def test_the_only_line_of_each_page_is_kept(line, top):
    sheet = Sheet()
    for page in (1, 2, 3):
        sheet.put(60, top, line.format(page))
        sheet.showPage()

    assert text_of(sheet.read()) == " ".join(line.format(page) for page in (1, 2, 3))


@pytest.mark.parametrize("count", [1, 3])
def test_what_a_browser_prints_hard_by_the_text_is_dropped(count):
    def decorate(sheet, page):
        sheet.put(24, 23, "3/14/31, 9:05 AM", size=8)
        sheet.put(330, 23, "Orchard notes", size=8)

    text, reading = paged(count, decorate, top=36)

    assert text_of(reading) == text
