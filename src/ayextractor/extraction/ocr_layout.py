"""The words that OCR found, laid out as elements."""

from ayextractor.extraction.ocr_page import OcrPage
from ayextractor.extraction.reading import Element, Reading


def fill_scans(reading: Reading, pages: dict[int, OcrPage]) -> Reading:
    """Replace each scan by the text of its page."""
    elements, warnings = [], list(reading.warnings)
    for element in reading.elements:
        if element.kind != "scan":
            elements.append(element)
        elif (page := pages.get(element.page or 0)) and page.lines:
            text = " ".join(page.text.split())
            elements.append(Element(kind="paragraph", text=text, page=element.page))
        else:
            warnings.append(f"page {element.page} has no legible text")
    return reading.model_copy(update={"elements": elements, "warnings": warnings})
