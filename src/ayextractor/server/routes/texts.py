"""The words behind a citation, and the page that they stand on."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from ayextractor.core.errors import AyExtractorError
from ayextractor.server.routes.common import Offset
from ayextractor.server.views.documents import OpenDocument, Stretch, open_document, stretch_of
from ayextractor.server.views.pdf_pages import PageMarks, page_marks, page_picture
from ayextractor.server.workspace import Here

router = APIRouter(prefix="/documents/{document_id}", tags=["texts"])


def _opened(here: Here, document_id: str, run: str | None = None) -> OpenDocument:
    if run is None:
        return open_document(here.library.path, document_id)
    return here.values_of(run).document(document_id)


Opened = Annotated[OpenDocument, Depends(_opened)]


@router.get("/text")
def get_text(
    here: Here, document: Opened, start: Offset = 0, end: Offset = 10_000, q: str = ""
) -> Stretch:
    """Up to 60,000 characters, widened to whole blocks. With `run`, as that run read them."""
    stretch = stretch_of(document, start, end, q)
    with suppress(AyExtractorError):  # a run may have read a file that is not in the library
        latest = open_document(here.library.path, document.id)
        stretch.is_outdated = latest.text.enriched_text != document.text.enriched_text
    return stretch


@router.get(
    "/pages/{page}", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
def get_page(here: Here, document: Opened, page: int) -> Response:
    """A PDF's page as a picture."""
    return Response(page_picture(document, page, here.passwords), media_type="image/png")


@router.get("/pages/{page}/marks")
def get_page_marks(
    here: Here, document: Opened, page: int, start: Offset = 0, end: Offset = 0
) -> PageMarks:
    """Where on that picture a span of the text stands."""
    return page_marks(document, page, start, end, here.passwords)
