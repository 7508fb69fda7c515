"""Pictures of a PDF's pages and figures."""

import math
from collections.abc import Sequence
from contextlib import closing

import pypdfium2 as pdfium

from ayextractor.readers.images import FIGURE_PIXELS, PAGE_PIXELS, encode_png
from ayextractor.readers.pdf.opening import open_pdf
from ayextractor.readers.pdf.page import Figure, Page
from ayextractor.readers.reading import ReadOptions

SCAN_SCALE = 300 / 72
FIGURE_SCALE = 120 / 72


def render_page(content: bytes, number: int, options: ReadOptions) -> bytes:
    with open_pdf(content, options) as document, closing(document[number - 1]) as page:
        width, height = page.get_size()
        scale = min(SCAN_SCALE, math.sqrt(PAGE_PIXELS / (width * height)))
        return _as_png(page.render(scale=scale))


def render_figures(document: pdfium.PdfDocument, page: Page, figures: Sequence[Figure]) -> None:
    """Give each figure its picture, drawn as the page shows it, with its masks and labels."""
    with closing(document[page.number - 1]) as stored:
        stored.set_rotation(page.turn * 90)
        for figure in figures:
            scale = min(FIGURE_SCALE, math.sqrt(FIGURE_PIXELS / figure.area))
            cut = (figure.left, page.height - figure.bottom, page.width - figure.right, figure.top)
            crop = tuple(max(0.0, edge - 1) for edge in cut)
            figure.png = _as_png(stored.render(scale=scale, crop=crop))


def _as_png(bitmap: pdfium.PdfBitmap) -> bytes:
    """In grey if it has no colour, which is a third of the work and of the bytes."""
    picture = bitmap.to_pil().convert("RGB")
    colours = picture.getcolors(256)
    is_grey = colours is not None and all(len(set(colour)) == 1 for _, colour in colours)
    return encode_png(picture.convert("L") if is_grey else picture)
