"""A PDF's page as a picture, and where on it some of the document's words stand."""

import ctypes
import io
import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from difflib import SequenceMatcher

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pydantic import BaseModel, SecretStr

from ayextractor.core.errors import UnreadableDocument
from ayextractor.library.lookup import NotInLibrary
from ayextractor.readers.pdf.opening import open_pdf
from ayextractor.readers.reading import ReadOptions
from ayextractor.server.views.documents import OpenDocument

PICTURE_PIXELS = 2_400_000
GRID = 10_000
"""PDFium maps a point to whole pixels, so it is given a screen of this size."""
SHORTEST_RUN = 8
"""In letters. Where a quote is found only in pieces, shorter ones may well be chance."""
MAX_LETTERS = 3000


class PageBox(BaseModel):
    """In shares of the page's width and height, from its top left corner."""

    left: float
    top: float
    width: float
    height: float


class PageMarks(BaseModel):
    page: int
    page_count: int
    aspect: float
    """The page's width over its height."""
    boxes: list[PageBox]
    """One for each line of the words. A scan has none."""


def page_picture(document: OpenDocument, number: int, passwords: Sequence[str] = ()) -> bytes:
    with _page(document, number, passwords) as (_, page):
        width, height = page.get_size()
        bitmap = page.render(scale=math.sqrt(PICTURE_PIXELS / (width * height)))
        picture = bitmap.to_pil().convert("RGB")
    stream = io.BytesIO()
    picture.save(stream, "PNG", compress_level=2)
    return stream.getvalue()


def page_marks(
    document: OpenDocument, number: int, start: int, end: int, passwords: Sequence[str] = ()
) -> PageMarks:
    """Find on the page that part of the text from `start` to `end` which was read from it.

    A page has several spans where a footnote was moved to its mark.
    """
    text = document.text.enriched_text
    spans = [span for span in document.text.pages if span.number == number]
    with _page(document, number, passwords) as (pdf, page), closing(page.get_textpage()) as layer:
        boxes, before = [], ""
        for span in spans:
            if (since := max(start, span.start)) < (until := min(end, span.end)):
                words = text[since:until]
                for first, last in _find(layer, before + text[span.start : since], words):
                    count = layer.count_rects(first, last - first + 1)
                    boxes += [_box(page, layer.get_rect(position)) for position in range(count)]
            before += text[span.start : span.end]
        width, height = page.get_size()
        return PageMarks(
            page=number, page_count=len(pdf), aspect=width / height, boxes=_by_line(boxes)
        )


@contextmanager
def _page(
    document: OpenDocument, number: int, passwords: Sequence[str]
) -> Iterator[tuple[pdfium.PdfDocument, pdfium.PdfPage]]:
    if document.pdf is None:
        raise NotInLibrary(f"{document.filename} has no pages to show")
    with ExitStack() as stack:
        for password in [None, *map(SecretStr, passwords)]:
            with suppress(UnreadableDocument):
                pdf = stack.enter_context(open_pdf(document.pdf(), ReadOptions(password=password)))
                break
        else:
            raise UnreadableDocument(
                "the pages are protected by a password", fix="start `kgl ui` with --password"
            )
        if not 1 <= number <= len(pdf):
            raise NotInLibrary(f"{document.filename} has no page {number}")
        with closing(pdf[number - 1]) as page:
            yield pdf, page


def _find(layer: pdfium.PdfTextPage, before: str, words: str) -> list[tuple[int, int]]:
    """The first and last character of each run of the words in a page's text layer.

    Only letters and digits are compared, as reading changes spaces, hyphens and ligatures.
    """
    codes = (raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars()))
    letters = [
        (letter, at)
        for at, code in enumerate(codes)
        for letter in _letters(chr(min(code, 0x10FFFF)))
    ]
    page, wanted = "".join(letter for letter, _ in letters), _letters(words)[:MAX_LETTERS]
    if not wanted:
        return []
    found = page.find(wanted)
    for _ in range(_letters(before).count(wanted)):
        found = max(found, page.find(wanted, found + 1))
    runs = [(found, len(wanted))] if found >= 0 else _pieces(page, wanted)
    return [(letters[at][1], letters[at + size - 1][1]) for at, size in runs]


def _pieces(page: str, wanted: str) -> list[tuple[int, int]]:
    """The runs of a quote that a footnote's mark, a table or a column has broken up."""

    def shingles(text: str) -> list[str]:
        return [text[at : at + SHORTEST_RUN] for at in range(len(text) - SHORTEST_RUN + 1)]

    matcher = SequenceMatcher(a=shingles(wanted), b=shingles(page))
    runs = [(at, size + SHORTEST_RUN - 1) for _, at, size in matcher.get_matching_blocks() if size]
    return runs if 2 * sum(size for _, size in runs) >= len(wanted) else []


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _box(page: pdfium.PdfPage, edges: tuple[float, float, float, float]) -> PageBox:
    """PDFium does the mapping, so that a turned or cropped page comes out as it is drawn."""

    def on_screen(x: float, y: float) -> tuple[float, float]:
        column, row = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, GRID, GRID, 0, x, y, column, row)
        return column.value / GRID, row.value / GRID

    (left, right), (top, bottom) = map(
        sorted, zip(on_screen(*edges[:2]), on_screen(*edges[2:]), strict=True)
    )
    return PageBox(left=left, top=top, width=right - left, height=bottom - top)


def _by_line(boxes: list[PageBox]) -> list[PageBox]:
    """PDFium starts a new box at each change of font, and in some files at each word."""
    lines: list[PageBox] = []
    for box in boxes:
        if not lines or not _continues(lines[-1], box):
            lines.append(box)
            continue
        line = lines[-1]
        top = min(line.top, box.top)
        lines[-1] = PageBox(
            left=line.left,
            top=top,
            width=box.left + box.width - line.left,
            height=max(line.top + line.height, box.top + box.height) - top,
        )
    return lines


def _continues(line: PageBox, box: PageBox) -> bool:
    overlaps = box.top < line.top + line.height and line.top < box.top + box.height
    return overlaps and line.left <= box.left <= line.left + line.width + 3 * line.height
