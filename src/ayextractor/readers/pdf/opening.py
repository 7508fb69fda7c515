"""Opening a PDF, and saying why one cannot be opened."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ayextractor.core.errors import UnreadableDocument
from ayextractor.readers.reading import ReadOptions

END_MARKS = (b"trailer", b"startxref", b"%%EOF")
DAMAGED_FIX = "download or export it again"

# PDFium allows one call at a time in a process, even on different documents.
_PDFIUM = threading.RLock()


@contextmanager
def open_pdf(content: bytes, options: ReadOptions) -> Iterator[pdfium.PdfDocument]:
    """Yield the open document. Whatever PDFium refuses meanwhile is an `UnreadableDocument`."""
    with _PDFIUM, closing(_load(content, options)) as document:
        try:
            yield document
        except pdfium.PdfiumError as error:
            raise UnreadableDocument(f"the PDF is damaged ({error})", fix=DAMAGED_FIX) from error


def _is_cut_short(content: bytes) -> bool:
    """Whether objects follow the last mark of a file's end, as when a download stops part-way."""
    return max(map(content.rfind, END_MARKS)) <= content.rfind(b"endobj")


def _load(content: bytes, options: ReadOptions) -> pdfium.PdfDocument:
    # PDFium opens some truncated files, and shows their lost pages as blank.
    if _is_cut_short(content):
        raise UnreadableDocument("the PDF is damaged: it is truncated", fix=DAMAGED_FIX)
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise _refusal(error) from error
        if options.password is None:
            raise UnreadableDocument(
                "the PDF is protected by a password", fix="pass it with --password"
            ) from error
    try:
        return pdfium.PdfDocument(content, password=options.password.get_secret_value())
    except pdfium.PdfiumError as error:
        raise _refusal(error) from error


def _refusal(error: pdfium.PdfiumError) -> UnreadableDocument:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return UnreadableDocument(
            "the password does not open this PDF", fix="pass the right one with --password"
        )
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return UnreadableDocument(
            "the PDF is encrypted with a certificate or DRM", fix="use an unprotected copy"
        )
    return UnreadableDocument("the PDF is damaged or has no pages", fix=DAMAGED_FIX)
