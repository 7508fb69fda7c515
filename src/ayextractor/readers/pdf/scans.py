"""Which pages of a PDF have to be read by OCR."""

import unicodedata

from ayextractor.readers.pdf.page import Page
from ayextractor.readers.pdf.text_patterns import is_caption
from ayextractor.readers.pdf.words import UNKNOWN

SMALLEST_SCAN = 0.03
"""The share of an otherwise empty page that a picture must cover to be worth reading."""
STAMP_LETTERS = ((0.85, 250), (0.5, 100))
"""For pictures that cover a share of the page, the most letters that are only a stamp on them."""
OUTLINED_LETTERS = 40
"""So many small curves on a page with no text are letters turned into paths."""
GARBAGE = 0.3


def needs_ocr(page: Page, repeated: set[int]) -> bool:
    """Whether a page, less its running text, shows more than its text layer holds."""
    if page.tables:
        return False
    text = "".join(line.text for line in page.lines).replace(" ", "")
    pictures = page.drawings.pictures
    area = page.width * page.height
    cover = sum(picture.area for picture in pictures if picture.checksum not in repeated) / area
    if not text:
        is_outlined = sum(curve.height < 40 for curve in page.drawings.curves) >= OUTLINED_LETTERS
        is_filled = any(picture.area > area / 4 for picture in pictures)
        return cover >= SMALLEST_SCAN or is_filled or is_outlined
    if _is_garbage(text):
        return True
    if any(is_caption(line.text) for line in page.lines):
        return False
    return any(cover >= share and len(text) <= letters for share, letters in STAMP_LETTERS)


def _is_garbage(text: str) -> bool:
    """A font with no map to Unicode gives control codes, private characters or bare symbols."""
    sample = text[:2000]
    unknown = sum(char == UNKNOWN or unicodedata.category(char) in ("Co", "Cn") for char in sample)
    symbols = sum(char in "!\"#$%&'*+/;<=>?@[\\]^`{|}~" for char in sample)
    letters = sum(map(str.isalpha, sample))
    is_noise = len(sample) > 40 and symbols > 1.5 * letters and symbols > GARBAGE * len(sample)
    return unknown > GARBAGE * len(sample) or is_noise
