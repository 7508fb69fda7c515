from ayextractor.readers.ocr.hocr import OcrLine, OcrPage, OcrWord
from ayextractor.readers.ocr.layout import fill_scans
from ayextractor.readers.reading import Element, RawDocument
from tests.unit.readers.pdf.sheets import text_of, texts


def line(text, baseline, left=100, size=30, confidence=95):
    words = []
    for word in text.split():
        right = left + len(word) * size // 2
        words.append(OcrWord(text=word, left=left, right=right, confidence=confidence))
        left = right + size // 3
    return OcrLine(words=words, baseline=baseline, size=size)


def page(*lines):
    return OcrPage(width=1600, height=2200, language="eng", lines=list(lines))


def scans(*numbers):
    return [Element(kind="scan", page=number) for number in numbers]


def filled(elements, pages):
    return fill_scans(RawDocument(format="pdf", elements=elements), pages)


def test_scans_become_headings_and_paragraphs_without_their_running_text():
    def furniture(number):
        return line("Orchard Yearbook", 100), line(str(number), 2100, left=800)

    first = page(
        *furniture(1),
        line("Grafting", 400, size=50),
        line("The keeper cut the scions in winter and", 480),
        line("stored them in sand until the horti-", 520),
    )
    second = page(*furniture(2), line("cultural show had come and gone.", 400))

    heading, paragraph = filled(scans(1, 2), {1: first, 2: second}).elements

    assert (heading.kind, heading.text) == ("heading", "Grafting")
    assert paragraph.text.endswith("sand until the horticultural show had come and gone.")
    assert [page_break.page for page_break in paragraph.page_breaks] == [2]


def test_a_sentence_runs_from_a_typed_page_through_a_scan_and_back():
    typed = [
        Element(kind="paragraph", text="The keeper went to", page=1),
        Element(kind="paragraph", text="last of the pears.", page=3),
    ]
    scan = page(line("the north wall and picked the", 400))

    (paragraph,) = filled([typed[0], *scans(2), typed[1]], {2: scan}).elements

    assert paragraph.text == "The keeper went to the north wall and picked the last of the pears."
    starts = [(paragraph.text[mark.offset :][:4], mark.page) for mark in paragraph.page_breaks]
    assert starts == [("the ", 2), ("last", 3)]


def test_a_page_of_specks_gives_a_warning_and_no_text():
    pages = {1: page(line("Pears for sale", 400)), 2: page(line("wv ee", 400, confidence=20))}

    reading = filled(scans(1, 2, 3), pages)

    assert texts(reading) == ["Pears for sale"]
    assert reading.warnings == ["page 2 has no legible text", "page 3 has no legible text"]


def test_a_recorded_page_gives_the_same_reading():
    seen = page(line("Pears for sale", 400), line("by the pond gate.", 440))

    recorded = OcrPage.model_validate_json(seen.model_dump_json())

    assert text_of(filled(scans(1), {1: recorded})) == "Pears for sale by the pond gate."
