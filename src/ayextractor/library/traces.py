"""How to recognise a document wherever it has been recorded, whatever the record's shape."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ayextractor.core.errors import StorageError
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.stored_run import MANIFEST
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.library.notes import read_notes
from ayextractor.library.run_reader import RunReader

RUN_ID_START = r"\d{8}_"


class Traces:
    """The ids, hashes, paths and names of all the readable versions of a document."""

    def __init__(self, document: DocumentFolder) -> None:
        self.document = document
        manifests = readable_manifests(document)
        self._runs = [RunReader(document.run(manifest.run_id)) for manifest in manifests]
        self.sources: list[RunSource] = [manifest.source for manifest in manifests]
        with suppress(StorageError):
            notes = read_notes(document)
            self.sources += filter(None, [*notes.copies, notes.moved])

    def are_in(self, content: bytes) -> bool:
        """Whether JSON names it by id, hash or path.

        A question pins each of the library's documents to a run, which is not yet to read it.
        """
        return self._marks.search(content) is not None

    def are_in_blob(self, blobs: Blobs, digest: str, more: Iterable[bytes] = ()) -> bool:
        with suppress(BlobLost):
            content = blobs.get(digest)
            return self.are_in(content) or any(mark in content for mark in more)
        return False

    @property
    def in_log(self) -> list[str]:
        """The strings that identify its log entries. A bare id could be a common word."""
        files = (name for source in self.sources for name in (source.filename, source.path) if name)
        return [f'document_id": "{self.document.id}', f"document_id={self.document.id}", *files]

    def is_at(self, path: str) -> bool:
        return any(source.path == path for source in self.sources)

    def has(self, quote: str) -> bool:
        return any(quote in text for text in self._texts)

    def names_outside(self, text: str) -> re.Pattern[str]:
        """A pattern for the document's names and file names that `text` does not contain."""
        folded = text.casefold()
        names = sorted((n for n in self._names if n.casefold() not in folded), key=len)
        either = "|".join(map(re.escape, reversed(names))) or "(?!)"
        return re.compile(rf"(?<!\w)(?:{either})(?!\w)")

    @cached_property
    def _marks(self) -> re.Pattern[bytes]:
        def as_json(value: str) -> str:
            forms = {json.dumps(value, ensure_ascii=is_ascii)[:-1] for is_ascii in (True, False)}
            return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"

        by_id = rf'{as_json(self.document.id)}(?=["\\:])(?!\\*": ?\\*"{RUN_ID_START})'
        values = {value for source in self.sources for value in (source.sha256, source.path)}
        by_file = (rf'{as_json(value)}["\\]' for value in values if value)
        return re.compile("|".join([by_id, *by_file]).encode())

    @cached_property
    def _texts(self) -> list[str]:
        texts = []
        for run in self._runs:
            with suppress(StorageError):
                texts.append(run.text())
        return texts

    @cached_property
    def _names(self) -> set[str]:
        names = {source.filename for source in self.sources}
        for run in self._runs:
            with suppress(StorageError):
                names |= {mention.name for mention in run.mentions() if mention.proper}
                names.add(run.outline().title)
        return names - {""}


def readable_manifests(document: DocumentFolder) -> list[RunManifest]:
    manifests = []
    for path in sorted(document.path.glob(f"runs/*/{MANIFEST}")):
        with suppress(StorageError):
            manifests.append(RunManifest.read(path))
    return manifests
