"""Finding the documents in a folder or a container, and saying why each other file is skipped."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.archives import check_expansion, check_time, is_hidden, is_picture_name
from ayextractor.readers.containers import Container, files_around, open_container
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.formats import CONTAINER_EXTENSIONS, has_known_extension
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import explained_os_errors, path_order, pictures_shown_by

DEFAULT_OPTIONS = ReadOptions()
_HIDDEN = "it is hidden, or belongs to the system"


class Skipped(NamedTuple):
    path: Path
    reason: str


def find_documents(
    folder: Path, skip: Path, options: ReadOptions = DEFAULT_OPTIONS
) -> tuple[list[Path], list[Skipped]]:
    """Every file under the folder is in one of the lists, or lies in a folder that is.

    A folder of nothing but pictures is one document. `skip` is the library, which is passed over.
    """
    with explained_os_errors():
        next(folder.iterdir(), None)  # unlike `os.walk`, this fails on a folder that is not there
    finder = _Finder(options)
    finder.add_folders(dict(_walk(folder, skip.resolve(), finder.skipped)), DISK)
    return finder.found()


def files_under(folder: Path, skip: Path) -> Iterator[Path]:
    """The files that `find_documents` would look at. None is opened."""
    return (file for _, files in _walk(folder, skip.resolve(), []) for file in files)


def documents_in_file(
    path: Path, options: ReadOptions, files: Files = DISK
) -> tuple[list[Path], list[Skipped]]:
    """A zip file's or a mailbox's documents, a message and its attachments, or just the file."""
    finder = _Finder(options)
    with suppress(OSError, UnreadableDocument):
        files = files_around(path, options, files)
    finder.add_container(path, files)
    return finder.found()


class _Finder:
    def __init__(self, options: ReadOptions) -> None:
        self.documents: list[Path] = []
        self.skipped: list[Skipped] = []
        self._options = options
        self._unpacked = self._members = 0
        """Of the outermost container that is open, with all those in it."""
        self._started: float | None = None

    def found(self) -> tuple[list[Path], list[Skipped]]:
        skipped = sorted(self.skipped, key=lambda each: path_order(each.path))
        return sorted(self.documents, key=path_order), skipped

    def add_folders(self, folders: dict[Path, list[Path]], files: Files) -> None:
        shown: dict[Path, Path] = {}
        for page in (file for listed in folders.values() for file in listed):
            shown |= dict.fromkeys(pictures_shown_by(page, files, self._options), page)
            self._check_time()
        mixed = {path.parent for path in folders if path != path.parent}
        if isinstance(files, Container):
            mixed.add(files.path)
        else:
            mixed |= {path.parent for path, _ in self.skipped if not is_hidden(path.name)}
        for path, listed in folders.items():
            parts = {f: by for f in listed if shown and (by := shown.get(files.resolved(f)))}
            is_album = len(listed) > 1 and all(is_picture_name(file.name) for file in listed)
            if is_album and not parts and path not in mixed:
                self.documents.append(path)
                continue
            for file in listed:
                self._add_file(file, files, parts.get(file))

    def _add_file(self, file: Path, files: Files, page: Path | None) -> None:
        if page:
            self.skipped.append(Skipped(file, f"it is read as a picture of {page.name}"))
        elif file.name.lower().endswith(CONTAINER_EXTENSIONS):
            self.add_container(file, files)
        elif has_known_extension(file.name):
            self.documents.append(file)
        else:
            self.skipped.append(Skipped(file, "its extension is of no format that can be read"))

    def add_container(self, path: Path, files: Files) -> None:
        """Archives that are each within the limits may multiply each other, so they share them."""
        if self._started is not None:
            self._add_members(path, files)
            return
        self._unpacked, self._members, self._started = 0, 0, time.thread_time()
        documents, skipped = len(self.documents), len(self.skipped)
        try:
            self._add_members(path, files)
        except DocumentTooLarge as error:
            del self.documents[documents:], self.skipped[skipped:]
            self.skipped.append(Skipped(path, f"with all that is in it, {error}"))
        self._started = None

    def _add_members(self, path: Path, files: Files) -> None:
        """One that cannot be opened is listed as a document, whose loading says why."""
        try:
            container = open_container(path, files, self._options)
        except (OSError, UnreadableDocument):
            container = None
        if container is None or container.is_document:
            self.documents.append(path)
        self._check_time()
        if container is None:
            return
        if not container.is_document:  # A message is no smaller than its attachments.
            self._unpacked += sum(member.size for member in container.members.values())
        self._members += len(container.members)
        check_expansion(self._unpacked, self._members, self._options)
        folders: dict[Path, list[Path]] = {}
        for member in container.members:
            if is_hidden(member.relative_to(path).as_posix()):
                self.skipped.append(Skipped(member, _HIDDEN))
            else:
                folders.setdefault(member.parent, []).append(member)
        self.add_folders(folders, container)

    def _check_time(self) -> None:
        if self._started is not None:
            check_time(self._started, self._options)


def _walk(folder: Path, skip: Path, skipped: list[Skipped]) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder with the files that may be read. The rest is added to `skipped`."""
    top = folder.resolve()

    def is_open(path: Path) -> bool:
        if reason := _why_closed(path, top):
            skipped.append(Skipped(path, reason))
        return not reason

    def unlisted(error: OSError) -> None:
        reason = f"the folder cannot be listed ({(error.strerror or str(error)).lower()})"
        skipped.append(Skipped(Path(error.filename), reason))

    for parent, folders, files in os.walk(folder, onerror=unlisted):
        path = Path(parent)
        others = [name for name in folders if Path(os.path.realpath(path / name)) != skip]
        folders[:] = [name for name in others if is_open(path / name)]
        yield path, [path / name for name in files if is_open(path / name)]


def _why_closed(path: Path, top: Path) -> str | None:
    if is_hidden(path.name):
        return _HIDDEN
    # Windows' junctions are no symbolic links, so the real path is what tells.
    if not Path(os.path.realpath(path)).is_relative_to(top):
        return "it is a link that leads out of the folder"
    with suppress(OSError):
        if path.is_symlink() and path.is_dir():
            return "it is a link to a folder whose files are read where they lie"
    return None
