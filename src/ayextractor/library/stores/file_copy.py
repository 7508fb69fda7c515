"""A library's files in a bucket. Downloaded whole, the copy is a library again."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ayextractor.core.iteration import batches
from ayextractor.library import index, layout
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.notes import NOTES
from ayextractor.library.stores.ledger import UNSURE
from ayextractor.library.stores.mirrors import Mirror
from ayextractor.library.stores.output_writer import BaseOutputWriter

FILE_KEY = "library.file/"
AT_ONCE = 8
LIBRARY_FILES = (
    layout.DECISIONS,
    layout.LIBRARY_REPORT,
    f"{layout.CONSOLIDATIONS}/*",
    f"{layout.TABLES}/**/*",
    "runs/**/*",
)


class FileMirror(Mirror[BaseOutputWriter]):
    """The bucket may hold the only copy of another machine's work, so nothing is deleted there
    for being absent here, unless it came from here."""

    family = "output writer"

    async def update_library(self) -> None:
        wanted = await asyncio.to_thread(self._stamps)
        given = await asyncio.to_thread(self.ledger.versions)
        changed = [key for key, stamp in wanted.items() if given.get(key) != stamp]
        await asyncio.to_thread(self.ledger.note, dict.fromkeys(changed, UNSURE))
        for keys in batches(changed, AT_ONCE):
            await asyncio.gather(*(self._send(key.removeprefix(FILE_KEY)) for key in keys))
            await asyncio.to_thread(self.ledger.note, {key: wanted[key] for key in keys})
        for key in sorted(given.keys() - wanted.keys()):
            if key.startswith(FILE_KEY):
                await self.store.delete(key.removeprefix(FILE_KEY))
                await asyncio.to_thread(self.ledger.forget, [key])

    async def probe(self) -> None:
        await self.store.list_dir("library.probe")

    async def _put(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        if record is None:
            await self.store.delete(document.id)
            return
        parts = (part for part in document.path.iterdir() if part.name != "latest")
        files = _files(path for part in parts for path in (part, *part.rglob("*")))
        names = {file.relative_to(document.path).as_posix(): file for file in files}
        await self.store.upload(document.id, names)
        for name in await self.store.list_dir(f"{document.id}/source"):
            if f"source/{name}" not in names:
                await self.store.delete(f"{document.id}/source/{name}")
        # Last, so that whoever follows it finds a whole run.
        await self.store.create_symlink(f"runs/{record.run_id}", f"{document.id}/latest")

    async def _send(self, name: str) -> None:
        with suppress(FileNotFoundError):
            await self.store.write(name, await asyncio.to_thread((self.root / name).read_bytes))

    def _stamps(self) -> dict[str, str]:
        """Version stamps of the files that can change without an analysis."""
        shared = (path for pattern in LIBRARY_FILES for path in self.root.glob(pattern))
        notes = (self.root / document_id / NOTES for document_id in index.versions(self.root))
        stamps = {}
        for file in _files((*shared, *notes)):
            with suppress(FileNotFoundError):
                status = file.stat()
                key = FILE_KEY + file.relative_to(self.root).as_posix()
                stamps[key] = f"{status.st_size} {status.st_mtime_ns}"
        return stamps


def _files(paths: Iterable[Path]) -> list[Path]:
    """A folder's files, without temporary and lock files."""
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
