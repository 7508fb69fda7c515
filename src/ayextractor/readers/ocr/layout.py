"""The words that OCR found, laid out as elements in the same way as a PDF's text."""

import math
from statistics import median

from ayextractor.readers.ocr.hocr import SURE, OcrLine, OcrPage
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.layout import Flow
from ayextractor.readers.pdf.lines import make_lines
from ayextractor.readers.pdf.page import Box, Drawings, Page, Style, Word, word_at
from ayextractor.readers.pdf.text_patterns import ends_sentence, is_wide
from ayextractor.readers.reading import Element, PageBreak, RawDocument

BODY_SIZE = 10.0
"""Each page is scaled to this size of type, since photographs of one book differ in scale."""
EM_PER_HEIGHT = 1.07
SIZE_NOISE = 1.22
"""Tesseract's measure of one size of type varies this much from line to line."""
STROKES = ("|", "||", "_")
MISREAD_BULLETS = ("=", "#", "¢", "°", "®", "■")
NOISE = 45
"""A line read with less confidence is a speck, a logo or part of a picture."""


def fill_scans(reading: RawDocument, pages: dict[int, OcrPage]) -> RawDocument:
    """Replace each scan by the elements of its page, or by a warning if it has no legible text."""
    numbers = [e.page for e in reading.elements if e.kind == "scan" and e.page is not None]
    if not numbers:
        return reading
    seen = {number: pages[number] for number in numbers if number in pages}
    laid_out = [_page(n, page, lines) for n, page in seen.items() if (lines := _legible(page))]
    legible = {page.number for page in laid_out}
    unread = set(range(1, max(numbers))) - legible
    scanned, title = Flow(laid_out).read(laid_out, unread)
    typed = [element for element in reading.elements if element.kind != "scan"]
    warnings = [
        *reading.warnings,
        *(warning for page in seen.values() for warning in page.warnings),
        *(f"page {number} has no legible text" for number in numbers if number not in legible),
    ]
    return reading.model_copy(
        update={
            "elements": _interleaved(typed, scanned, legible),
            "title": reading.title or title,
            "warnings": list(dict.fromkeys(warnings)),
        }
    )


def _legible(page: OcrPage) -> list[OcrLine]:
    def is_text(line: OcrLine) -> bool:
        words = [word for word in line.words if any(map(str.isalnum, word.text))]
        least = NOISE if sum(len(word.text) for word in words) > 3 else SURE
        return bool(words) and line.size > 0 and median(w.confidence for w in words) >= least

    return list(filter(is_text, page.lines))


def _page(number: int, seen: OcrPage, lines: list[OcrLine]) -> Page:
    height = median(line.size for line in lines for _ in line.words)
    pitch = median(_pitch(line) for line in lines for _ in line.words)
    scale = BODY_SIZE / (height * EM_PER_HEIGHT)
    words = []
    for line in lines:
        style = Style(_size(line.size / height, _pitch(line) / pitch))
        words += _words(line, style, scale)
    rules = [Box(*(edge * scale for edge in rule)) for rule in seen.rules]
    return Page(number, seen.width * scale, seen.height * scale, make_lines(words), Drawings(rules))


def _pitch(line: OcrLine) -> float:
    """The mean width of a line's letters."""
    width = sum(word.right - word.left for word in line.words)
    return max(width, 1) / sum(len(word.text) for word in line.words)


def _size(taller: float, wider: float) -> float:
    """Type differs from the body only if its letters do so both in height and in width."""
    if min(taller, wider) > SIZE_NOISE:
        return BODY_SIZE * SIZE_NOISE ** round(math.log(min(taller, wider), SIZE_NOISE))
    return BODY_SIZE / SIZE_NOISE if max(taller, wider) < 1 / SIZE_NOISE else BODY_SIZE


def _words(line: OcrLine, style: Style, scale: float) -> list[Word]:
    """The words of a line, less the strokes of a frame, and with a misread bullet put right."""
    words = [word for word in line.words if word.text not in STROKES]
    has_bullet = words[0].text in MISREAD_BULLETS or (
        words[0].text == "«" and words[0].confidence < SURE
    )
    return [
        word_at(
            "•" if has_bullet and word is words[0] else word.text,
            word.left * scale,
            word.right * scale,
            line.baseline * scale,
            style,
            spaced=not is_wide(word.text[0]),
        )
        for word in words
    ]


def _interleaved(typed: list[Element], scanned: list[Element], scans: set[int]) -> list[Element]:
    """Both in page order, with a sentence mended where it runs between a scan and typed text."""
    spelling = Spelling(element.text for element in (*typed, *scanned))
    elements: list[Element] = []
    for element in sorted((*typed, *scanned), key=lambda element: element.page or 0):
        if elements and _runs_into(elements[-1], element, scans):
            elements[-1] = _joined(elements[-1], element, spelling)
        else:
            elements.append(element)
    return elements


def _runs_into(start: Element, rest: Element, scans: set[int]) -> bool:
    last_page = start.page_breaks[-1].page if start.page_breaks else start.page or 0
    return (
        start.kind == rest.kind == "paragraph"
        and rest.page == last_page + 1
        and (rest.page in scans) != (last_page in scans)
        and not ends_sentence(start.text)
        and rest.text[:1].islower()
    )


def _joined(start: Element, rest: Element, spelling: Spelling) -> Element:
    head = spelling.before(start.text, rest.text)
    pages = [(0, rest.page or 0), *((mark.offset, mark.page) for mark in rest.page_breaks)]
    breaks = [PageBreak(offset=len(head) + offset, page=page) for offset, page in pages]
    return start.model_copy(
        update={
            "text": head + rest.text,
            "page_breaks": start.page_breaks + breaks,
            "note_calls": start.note_calls + [call.moved(len(head)) for call in rest.note_calls],
        }
    )
