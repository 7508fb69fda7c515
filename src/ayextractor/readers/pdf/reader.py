"""The PDF reader."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pypdfium2 as pdfium

from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.embedded_images import figures_left_out
from ayextractor.readers.images import check_pixels
from ayextractor.readers.page_limit import choose_pages
from ayextractor.readers.pdf.figures import repeated_pictures, take_figures
from ayextractor.readers.pdf.headings import Bookmark
from ayextractor.readers.pdf.layout import Flow
from ayextractor.readers.pdf.loading import load_page
from ayextractor.readers.pdf.opening import DAMAGED_FIX, open_pdf
from ayextractor.readers.pdf.page import Page
from ayextractor.readers.pdf.rendering import render_figures
from ayextractor.readers.pdf.scans import needs_ocr
from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.standard_headings import title_key

MAX_BOOKMARKS = 10_000
PLACEHOLDER_TITLE = re.compile(r"untitled|anonymous|^microsoft |\.\w{2,4}$|^\S*$", re.IGNORECASE)


def read_pdf(content: bytes, options: ReadOptions) -> RawDocument:
    """The elements of a PDF in reading order. A page that needs OCR is one `scan` element."""
    with open_pdf(content, options) as document:
        chosen, skipped = choose_pages(len(document), options)
        pages, damaged = _load_pages(document, chosen)
        flow = Flow(pages)
        repeated = repeated_pictures(pages)
        scans = _scan_pages(pages, repeated, options)
        pages = [page for page in pages if page.number not in scans]
        for page in pages:
            take_figures(page, repeated, flow.body)
        warnings = [*_draw_figures(document, pages, options)]
        outline = list(_bookmarks(document))
        stated_title = _stated_title(document)
        page_count = len(document)
    elements, title = flow.read(pages, {*skipped, *damaged, *scans}, outline)
    elements += [Element(kind="scan", page=number) for number in sorted(scans)]
    if damaged and not elements:
        raise UnreadableDocument("the PDF is damaged: none of its text loads", fix=DAMAGED_FIX)
    warnings += [f"page {number} is damaged and was left out" for number in damaged]
    return RawDocument(
        format="pdf",
        elements=sorted(elements, key=lambda element: element.page or 0),
        title=_best_title(title, stated_title, elements),
        page_count=page_count,
        skipped_pages=skipped,
        warnings=warnings,
    )


def _load_pages(document: pdfium.PdfDocument, numbers: list[int]) -> tuple[list[Page], list[int]]:
    """The pages that load, and the numbers of those that do not."""
    pages, damaged = [], []
    for number in numbers:
        try:
            pages += load_page(document, number)
        except pdfium.PdfiumError:
            damaged.append(number)
    return pages, damaged


def _scan_pages(pages: list[Page], repeated: set[int], options: ReadOptions) -> set[int]:
    scans = [page for page in pages if needs_ocr(page, repeated)]
    for page in scans:
        for picture in page.drawings.pictures:
            check_pixels(picture.pixels, options)
    return {page.number for page in scans}


def _draw_figures(
    document: pdfium.PdfDocument, pages: list[Page], options: ReadOptions
) -> Iterator[str]:
    """Draw the figures that the limits allow, and say which are left without a picture."""
    count = 0
    for page in (page for page in pages if page.figures):
        sizes = (picture.pixels for picture in page.drawings.pictures)
        if any(width * height > options.max_image_pixels for width, height in sizes):
            yield f"page {page.number} has a picture over MAX_IMAGE_PIXELS, which was left out"
            continue
        if (room := options.max_figures - count) > 0:
            render_figures(document, page, page.figures[:room])
        count += len(page.figures)
    yield from figures_left_out(count, options)


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[Bookmark]:
    for entry in islice(document.get_toc(), MAX_BOOKMARKS):
        target = entry.get_dest()
        index = target.get_index() if target else None
        if index is not None:
            with suppress(UnicodeDecodeError):
                yield Bookmark(entry.get_title(), entry.level + 1, index + 1)


def _stated_title(document: pdfium.PdfDocument) -> str:
    try:
        return " ".join(document.get_metadata_value("Title").split())
    except UnicodeDecodeError:
        return ""


def _best_title(printed: str, stated: str, elements: list[Element]) -> str:
    """The title in a file's properties is often a template's, so the page has to bear it out."""
    if PLACEHOLDER_TITLE.search(stated) or title_key(stated) in title_key(printed):
        return printed
    opening = title_key(" ".join(element.text for element in elements if element.page == 1))
    return stated if not printed or title_key(stated) in opening else printed
