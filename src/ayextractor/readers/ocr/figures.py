"""OCR of the pictures in a document that hold text, such as a pasted letter or table."""

import io
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, ImageChops

from ayextractor.core.errors import ModelUnavailable
from ayextractor.readers.figures import is_icon
from ayextractor.readers.ocr.hocr import OcrPage
from ayextractor.readers.ocr.layout import fill_scans
from ayextractor.readers.ocr.recognition import recognize
from ayextractor.readers.ocr.tesseract import has_tesseract
from ayextractor.readers.reading import Element, RawDocument, ReadOptions

NARROWEST = 300
PAPER = 0.6
"""The share of a picture of print that is background."""
INK = 60
"""How far from the background's grey a pixel must be to count as ink."""
STRIPS = 8
FEWEST_LINES = 3
LINE_PIXELS = range(6, 60)
LEGIBLE = 0.85
FEWEST_WORDS = 15
SMALL_WORDS = 0.08
"""The least share of words such as "of" and "the" in sentences."""


def pictures_of_print(reading: RawDocument) -> dict[int, bytes]:
    """The pictures that seem to hold text, by the index of their first element."""
    places: dict[bytes, int] = {}
    for at, element in enumerate(reading.elements):
        if element.image:
            places.setdefault(element.image, at)
    return {at: png for png, at in places.items() if _has_lines(png)}


def read_picture(png: bytes, options: ReadOptions, models_dir: Path) -> OcrPage:
    """OCR one picture, which blocks. Tesseract is not downloaded just for a figure."""
    if not has_tesseract(models_dir):
        raise ModelUnavailable("there is no Tesseract", fix="`ayextractor models --ocr` fetches it")
    return recognize(png, options.language, models_dir, options.timeout_seconds)


def with_print(reading: RawDocument, seen: Mapping[int, OcrPage]) -> RawDocument:
    """Put after each picture the sentences and tables that were read in it."""
    elements = []
    for at, element in enumerate(reading.elements):
        found = _elements(seen[at]) if at in seen else []
        elements += [element, *(each.model_copy(update={"page": element.page}) for each in found)]
    return reading.model_copy(update={"elements": elements})


def _has_lines(png: bytes) -> bool:
    """Whether, on a plain ground, low bands of ink run across much of it."""
    picture = Image.open(io.BytesIO(png)).convert("L")
    if picture.width < NARROWEST or is_icon(picture.size):
        return False
    counts = picture.histogram()
    ground = Image.new("L", picture.size, counts.index(max(counts)))
    ink = ImageChops.difference(picture, ground).point(lambda grey: 255 * (grey > INK))
    if ink.histogram()[0] < PAPER * picture.width * picture.height:
        return False
    rows = ink.resize((STRIPS, ink.height), Image.Resampling.BOX).tobytes()
    inked = (
        sum(15 < share < 200 for share in rows[at : at + STRIPS]) >= 3
        for at in range(0, len(rows), STRIPS)
    )
    return sum(len(band) in LINE_PIXELS for band in bytes(inked).split(b"\0")) >= FEWEST_LINES


def _elements(page: OcrPage) -> list[Element]:
    """Sentences, or a table of figures. The labels of a diagram give nothing."""
    if page.legibility < LEGIBLE:
        return []
    scan = RawDocument(format="image", elements=[Element(kind="scan", page=1)])
    found = fill_scans(scan, {1: page}).elements
    if not _is_prose(page.text.split()):
        return list(filter(_has_figures, found))
    # A title inside a picture opens no section of the document.
    return [
        each if each.kind in ("table", "list_item") else Element(kind="paragraph", text=each.text)
        for each in found
    ]


def _is_prose(words: list[str]) -> bool:
    small = sum(word.isalpha() and len(word) <= 3 and word == word.lower() for word in words)
    return len(words) >= FEWEST_WORDS and small >= SMALL_WORDS * len(words)


def _has_figures(element: Element) -> bool:
    cells = [cell for row in element.rows[1:] for cell in row[1:]]
    return bool(cells) and 2 * sum(any(map(str.isdigit, cell)) for cell in cells) >= len(cells)
