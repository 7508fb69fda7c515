"""`document.json`: what is known of a document apart from its runs."""

from collections.abc import Iterable
from datetime import date, datetime

from ayextractor.core.format_version import StoredFile
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.nlp.dates import date_at_start

NOTES = "document.json"
DATE_TAG = "published:"


class Copy(RunSource):
    """Another file with the document's content."""

    content_hash: str
    """The text that it had in common with the document, which a later version may not have."""
    same_text: bool = False
    """Format 1 compared only the words, so a file that it took for a copy may be none."""


class MovedFile(RunSource):
    """Where the file that a run read has gone since."""

    run_id: str


class Notes(StoredFile):
    tags: list[str] = []
    moved: MovedFile | None = None
    copies: list[Copy] = []
    removed_at: datetime | None = None
    """The tombstone: no run that finished before this counts."""
    set_aside: bool = False
    """Whether a batch removed it, as its file had left the folder."""

    def hides(self, run: RunManifest) -> bool:
        return self.removed_at is not None and run.last_active <= self.removed_at

    def renamed(self, run: RunManifest) -> RunManifest:
        """The manifest, with the name and path that its file has now."""
        if self.moved is None or self.moved.run_id != run.run_id:
            return run
        return run.model_copy(update={"source": RunSource(**self.moved.model_dump())})

    def copies_of(self, current: DocumentFingerprint) -> list[Copy]:
        """The recorded copies whose content still matches the document."""
        return [
            copy
            for copy in self.copies
            if copy.sha256 == current.exact_hash
            or (copy.same_text and copy.content_hash == content_of(current))
        ]


def tagged(tags: Iterable[str], prefix: str) -> str:
    """What follows the prefix in the first tag that has it."""
    return next((tag.removeprefix(prefix) for tag in tags if tag.startswith(prefix)), "")


def tagged_date(tags: Iterable[str]) -> date | None:
    """A tag such as published:2024-03-01 outranks the date that a document gives itself."""
    return date_at_start(tagged(tags, DATE_TAG))


def content_of(fingerprint: DocumentFingerprint) -> str:
    return fingerprint.content_hash or fingerprint.exact_hash


def read_notes(document: DocumentFolder) -> Notes:
    path = document.path / NOTES
    return Notes.read(path) if path.exists() else Notes()


def current_manifest(document: DocumentFolder) -> RunManifest | None:
    """The manifest of the run that finished last, with the file's present name."""
    latest = document.latest()
    return read_notes(document).renamed(latest) if latest else None


def write_notes(document: DocumentFolder, notes: Notes) -> None:
    notes.write(document.path / NOTES)
