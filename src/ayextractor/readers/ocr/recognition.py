"""OCR of one page: render it, turn it upright, and choose its language."""

import io
import re
from pathlib import Path
from statistics import median

from PIL import Image

from ayextractor.core.errors import ModelUnavailable
from ayextractor.readers.images import encode_png, picture_of_page
from ayextractor.readers.language import detect_language
from ayextractor.readers.ocr.hocr import OcrPage, parse_hocr
from ayextractor.readers.ocr.ruling_lines import without_rules
from ayextractor.readers.ocr.tesseract import ENGLISH, LANGUAGES, Tesseract
from ayextractor.readers.pdf.rendering import render_page
from ayextractor.readers.reading import ReadOptions

LEGIBLE = 0.6
"""With this share of sure letters, a page is the right way up and in the right script."""
MIN_SURE_LETTERS = 8
LARGE_TYPE, BEST_TYPE = 150, 50
"""In pixels. The letters of a photographed sign are read better once they are scaled down."""
SMALL_PICTURE = 1500
"""A picture with no longer side is doubled, as Tesseract misreads letters under 20 pixels."""


def page_picture(format: str, parts: list[bytes], page: int, options: ReadOptions) -> bytes:
    """One scanned page of a PDF or of a list of pictures, as upright PNG of bounded size."""
    if format == "pdf":
        return render_page(parts[0], page, options)
    return picture_of_page(parts, page, options)


def recognize(picture: bytes, language: str | None, models_dir: Path, timeout: float) -> OcrPage:
    """Read a page, whichever way up it lies. This blocks, and keeps to one core.

    With no language, the page is read as English, and again if it then looks like another.
    """
    tesseract = Tesseract(models_dir, timeout)
    hinted = LANGUAGES.get(re.split("[-_]", language or "")[0].lower())
    scan, page = _read_upright(tesseract, _prepared(picture), hinted)
    if page.lines and (size := median(line.size for line in page.lines)) > LARGE_TYPE:
        scan = scan.reduce(round(size / BEST_TYPE))
        page = _read_again(tesseract, scan, page.language, page)
    detected = hinted or LANGUAGES.get(detect_language(page.text), page.language)
    if detected == page.language or not _is_legible(page):
        return page
    return _read_again(tesseract, scan, detected, page)


def _prepared(picture: bytes) -> Image.Image:
    scan = Image.open(io.BytesIO(picture)).convert("L")
    if max(scan.size) > SMALL_PICTURE:
        return scan
    return scan.resize((scan.width * 2, scan.height * 2), Image.Resampling.LANCZOS)


def _read_upright(
    tesseract: Tesseract, scan: Image.Image, hinted: str | None
) -> tuple[Image.Image, OcrPage]:
    """Read the page as it lies; if that fails, turn it, the likeliest way first."""
    language = hinted or ENGLISH
    best = scan, _read(tesseract, scan, language)
    if _is_legible(best[1]):
        return best
    likeliest, of_script = tesseract.orientation(encode_png(scan))
    for turn in dict.fromkeys((likeliest, 90, 270, 180)):
        turned = scan.rotate(-turn, expand=True)
        page = _read(tesseract, turned, language) if turn else best[1]
        if turn == likeliest and of_script and not hinted and not _is_legible(page):
            page = _read_again(tesseract, turned, of_script, page)
        if _is_legible(page):
            return turned, page
        if page.sure_letters >= best[1].sure_letters and (not turn or page.sure_letters):
            best = turned, page
    return best


def _read_again(
    tesseract: Tesseract, scan: Image.Image, language: str, earlier: OcrPage
) -> OcrPage:
    """Read a page again in another language or size, and keep that unless it is illegible."""
    try:
        page = _read(tesseract, scan, language)
    except ModelUnavailable as error:
        warning = f"OCR has no data for the language '{language}', so letters are misread: {error}"
        return earlier.model_copy(update={"warnings": [warning]})
    return page if _is_legible(page) or page.legibility >= earlier.legibility else earlier


def _read(tesseract: Tesseract, scan: Image.Image, language: str) -> OcrPage:
    cleaned, rules = without_rules(scan)
    return parse_hocr(tesseract.hocr(encode_png(cleaned), language), scan.size, language, rules)


def _is_legible(page: OcrPage) -> bool:
    return page.sure_letters >= MIN_SURE_LETTERS and page.legibility >= LEGIBLE
