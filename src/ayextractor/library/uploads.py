"""`library.uploads/`: each file that the page was given and that is no document yet."""

import logging
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal

from ayextractor.core.files import write_atomically, writing
from ayextractor.core.format_version import FileDamaged, StoredFile
from ayextractor.core.paths import path_of
from ayextractor.readers.source import Source

log = logging.getLogger(__name__)

UPLOADS = "library.uploads"


class Upload(StoredFile):
    id: str
    name: str
    """With the path inside its zip file or mailbox."""
    path: str | None = None
    """That of its document, if it came in a container."""
    filename: str = ""
    added_at: datetime
    status: Literal["asking", "waiting", "running", "paused", "done", "failed"]
    """It is `asking` whether it replaces a document of its name."""
    sha256: str | None = None
    start_paused: bool = False
    document_id: str | None = None
    """The document that it becomes."""
    replaces: str | None = None
    """The document whose next version it is."""
    run_id: str | None = None
    cause: str | None = None
    fix: str | None = None


class UploadFolder:
    def __init__(self, root: Path) -> None:
        self._path = root / UPLOADS

    def __iter__(self) -> Iterator[Upload]:
        for file in self._path.glob("*.json"):
            try:
                yield Upload.read(file)
            except FileDamaged as error:
                log.warning("An upload is left out: %s", error.cause)

    def has(self, upload: Upload) -> bool:
        return self._record(upload).exists()

    def save(self, upload: Upload, source: Source | None = None) -> None:
        if source:
            write_atomically(self._source(upload), source.model_dump_json())
        upload.write(self._record(upload))

    def source(self, upload: Upload) -> Source:
        try:
            return Source.model_validate_json(self._source(upload).read_bytes())
        except (OSError, ValueError) as error:
            raise FileDamaged("the uploaded file is lost", fix="add it again") from error

    def delete(self, upload: Upload) -> None:
        self.delete_source(upload)
        with writing(self._path):
            self._record(upload).unlink(missing_ok=True)

    def delete_source(self, upload: Upload) -> None:
        with writing(self._path):
            self._source(upload).unlink(missing_ok=True)

    def forget(self, document_id: str, hashes: Collection[str]) -> None:
        """Delete the uploads that are a copy or a version of a purged document."""
        for upload in self:
            if upload.sha256 in hashes or document_id in (upload.document_id, upload.replaces):
                self.delete(upload)

    def forget_members(self, containers: set[Path]) -> None:
        for upload in self:
            if upload.path and not containers.isdisjoint(path_of(upload.path).parents):
                self.delete(upload)

    def _record(self, upload: Upload) -> Path:
        return self._path / f"{upload.id}.json"

    def _source(self, upload: Upload) -> Path:
        return self._path / f"{upload.id}.source"
