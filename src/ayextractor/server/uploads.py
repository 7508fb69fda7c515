"""Starting the analysis of an uploaded file, and of each document in it."""

from pydantic import BaseModel

from ayextractor.api.inputs import documents_in, name_of
from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.archives import is_hidden
from ayextractor.server.workspace import Workspace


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


def start_analyses(
    here: Workspace, upload: DocumentInput, password: str | None, paused: bool
) -> Uploaded:
    settings = here.library.settings
    documents, skipped = documents_in(upload, read_options(settings))
    if len(documents) > settings.source_max_files:
        raise DocumentTooLarge(
            f"the file holds {len(documents):,} documents, over SOURCE_MAX_FILES "
            f"({settings.source_max_files:,})",
            fix="add it with `ayextractor batch`",
        )
    started, failures = [], []
    for document in documents:
        try:
            run = here.debugger.analyze(document, password=password or here.password, paused=paused)
        except UnreadableDocument as error:
            failures.append(error)
            started.append(UploadedDocument(name=name_of(document), error=str(error)))
        else:
            here.run_passwords[run] = password
            started.append(UploadedDocument(name=name_of(document), run_id=run.id))
    if (first := next((each.run_id for each in started if each.run_id), None)) is None:
        raise failures[0]
    others = [
        UploadedDocument(name=str(path), error=f"it was skipped, as {reason}")
        for path, reason in skipped
        if not is_hidden(path.as_posix())
    ]
    return Uploaded(run_id=first, documents=started + others)
