"""Adding files to the library."""

from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel

from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.server.guard import MEGABYTE
from ayextractor.server.routes.common import Body
from ayextractor.server.uploads import ShownUpload
from ayextractor.server.workspace import Here

router = APIRouter(tags=["uploads"])

Password = Annotated[str | None, Form()]
Paused = Annotated[bool, Form()]


class UploadAnswer(Body):
    replaces: str | None = None
    """One of its `namesakes`. Null keeps both."""
    password: str | None = None


class UploadedDocument(BaseModel):
    name: str
    run_id: str | None = None
    error: str | None = None
    """Why it has no run."""


class Uploaded(BaseModel):
    run_id: str
    """Of the file, or of the first document in it."""
    documents: list[UploadedDocument]
    """Each file in a zip file or a mailbox, or a message and its attachments."""


@router.get("/uploads")
def list_uploads(here: Here) -> list[ShownUpload]:
    """The uploads that are unfinished or have failed, and those that this server has finished."""
    return here.uploads.listed()


@router.post("/uploads", status_code=201)
def add_upload(
    here: Here,
    file: UploadFile,
    password: Password = None,
    paused: Paused = False,
    size: Annotated[int, Form(description="Of a file that is too large, and is sent empty.")] = 0,
) -> list[ShownUpload]:
    """Queue a file, or each document in it. One of a name that the library has is `asking`."""
    document, limit = _document(file), here.library.settings.max_document_size_mb
    try:
        if size > limit * MEGABYTE:
            raise DocumentTooLarge(
                f"the file has {size / MEGABYTE:,.1f} MB, and the limit is {limit:g} MB",
                fix="split it, or save it with smaller pictures",
            )
        return here.uploads.add(document, password, paused=paused)
    except UnreadableDocument as error:
        return [here.uploads.refuse(document.filename or "document", error)]


@router.post("/uploads/{upload_id}", status_code=204)
def answer_upload(here: Here, upload_id: str, body: UploadAnswer) -> None:
    """Let an upload go on that is asking, is paused or has failed."""
    here.uploads.answer(upload_id, body.replaces, body.password)


@router.delete("/uploads/{upload_id}", status_code=204)
def dismiss_upload(here: Here, upload_id: str) -> None:
    """Take an upload off the list, and stop its analysis. A document that it has become stays."""
    here.uploads.dismiss(upload_id)


@router.post("/analyses", status_code=201)
def analyze(
    here: Here, file: UploadFile, password: Password = None, paused: Paused = False
) -> Uploaded:
    """Start the analysis of a file. Content that the library has already gives its earlier run."""
    added = here.uploads.add(_document(file), password, paused=paused, at_once=True)
    if (run_id := next((each.run_id for each in added if each.run_id), None)) is None:
        raise UnreadableDocument(added[0].cause or "", fix=added[0].fix)
    documents = [
        UploadedDocument(
            name=each.name,
            run_id=each.run_id,
            error=each.cause and str(UnreadableDocument(each.cause, fix=each.fix)),
        )
        for each in added
    ]
    return Uploaded(run_id=run_id, documents=documents)


def _document(file: UploadFile) -> DocumentInput:
    name = PureWindowsPath(file.filename or "").name  # knows both kinds of slash
    return DocumentInput(content=file.file.read(), filename=name or None)
