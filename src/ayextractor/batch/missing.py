"""Finding the documents whose files have left a batch's folder."""

from collections.abc import Collection
from pathlib import Path

from ayextractor.batch.models import SetAside
from ayextractor.config.settings import Settings
from ayextractor.core.paths import path_of, printable
from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.locations import is_gone, note_batch, read_locations
from ayextractor.readers.containers import outer_file


def why_unwanted(path: Path, folder: Path, settings: Settings) -> str | None:
    """Why the settings keep a document of the folder out of its batch."""
    file = outer_file(path)
    if not settings.batch_scan_recursive and folder not in (file, file.parent):
        return "it lies in a subfolder, and BATCH_SCAN_RECURSIVE is off"
    formats = {f".{name.lstrip('.')}" for name in settings.batch_scan_formats}
    pages = path.iterdir() if path.is_dir() else [path, file]
    if formats and not any(page.suffix.lower() in formats for page in pages):
        return "BATCH_SCAN_FORMATS leaves its format out"
    return None


class FolderHistory:
    """What earlier batches added from a folder. It is made before a batch changes anything."""

    def __init__(self, library: Path, folder: Path) -> None:
        self._library, self._folder = library, folder.resolve()
        batches = read_locations(library).batches
        # A batch of a folder above this one has added from this one too.
        above = (printable(folder) for folder in (self._folder, *self._folder.parents))
        records = self._records({id for folder in above for id in batches.get(folder, ())})
        self._earlier = {record.document_id for record in records}
        places = (place for record in records for place in (record.path, *record.copies))
        self._any_left = any(self._holds(place) and not is_gone(place) for place in places)

    def gone(self, settings: Settings) -> list[SetAside]:
        """Call it after the batch, which by then has recognised the renamed files.

        A folder with none of its earlier files is an inbox or an unmounted drive.
        """
        return [
            SetAside(document_id=record.document_id, file_path=path, filename=record.filename)
            for record in self._records(self._earlier if self._any_left else ())
            if (path := record.path)
            and all(map(is_gone, (path, *record.copies)))
            and not why_unwanted(path_of(path), self._folder, settings)
        ]

    def note(self, added: Collection[str]) -> None:
        """Record the batch. A folder with only new files is an inbox, whose old ones are kept."""
        if not added:
            return
        with index.opened(self._library, write=True):
            dropped = () if self._any_left else self._earlier
            note_batch(self._library, dropped, self._folder, added)

    def _records(self, ids: Collection[str]) -> list[DocumentRecord]:
        if not ids:
            return []
        with index.opened(self._library) as db:
            records = (index.record_of(db, id) for id in sorted(ids))
            return [record for record in records if record and self._holds(record.path)]

    def _holds(self, path: str | None) -> bool:
        return path is not None and path_of(path).is_relative_to(self._folder)
