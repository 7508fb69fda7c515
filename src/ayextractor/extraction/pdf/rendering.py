"""Pictures of a PDF's pages and figures."""

import math
from contextlib import closing

import pypdfium2 as pdfium

from ayextractor.extraction.pdf.opening import open_pdf
from ayextractor.extraction.pictures import PAGE_PIXELS, encode_png
from ayextractor.extraction.reading import ReadOptions

SCAN_SCALE = 300 / 72


def render_page(content: bytes, number: int, options: ReadOptions) -> bytes:
    with open_pdf(content, options) as document, closing(document[number - 1]) as page:
        width, height = page.get_size()
        scale = min(SCAN_SCALE, math.sqrt(PAGE_PIXELS / (width * height)))
        picture = page.render(scale=scale).to_pil().convert("RGB")
    return encode_png(picture)
