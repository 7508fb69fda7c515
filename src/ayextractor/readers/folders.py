"""Finding the documents under a folder, and saying why each other file is skipped."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ayextractor.readers.archives import is_hidden, is_picture_name
from ayextractor.readers.formats import has_known_extension
from ayextractor.readers.source import explained_os_errors, path_order, pictures_shown_by


class Skipped(NamedTuple):
    path: Path
    reason: str


def find_documents(folder: Path, skip: Path) -> tuple[list[Path], list[Skipped]]:
    """Every file under the folder is in one of the lists, or lies in a folder that is.

    A folder of nothing but pictures is one document. `skip` is the library, which is passed over.
    """
    with explained_os_errors():
        next(folder.iterdir(), None)  # unlike `os.walk`, this fails on a folder that is not there
    skipped: list[Skipped] = []
    folders = dict(_walk(folder, skip.resolve(), skipped))
    pages = (file for listed in folders.values() for file in listed)
    shown = {picture: page for page in pages for picture in pictures_shown_by(page)}
    mixed = {path.parent for path in folders if path != folder}
    mixed |= {path.parent for path, _ in skipped if not is_hidden(path.name)}
    documents: list[Path] = []
    for path, listed in folders.items():
        parts = {file: page for file in listed if shown and (page := shown.get(file.resolve()))}
        is_album = len(listed) > 1 and all(is_picture_name(file.name) for file in listed)
        if is_album and not parts and path not in mixed:
            documents.append(path)
            continue
        for file in listed:
            if file in parts:
                skipped.append(Skipped(file, f"it is read as a picture of {parts[file].name}"))
            elif has_known_extension(file.name):
                documents.append(file)
            else:
                skipped.append(Skipped(file, "its extension is of no format that can be read"))
    return sorted(documents, key=path_order), sorted(skipped, key=lambda s: path_order(s.path))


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
        return "it is hidden, or belongs to the system"
    # Windows' junctions are no symbolic links, so the real path is what tells.
    if not Path(os.path.realpath(path)).is_relative_to(top):
        return "it is a link that leads out of the folder"
    with suppress(OSError):
        if path.is_symlink() and path.is_dir():
            return "it is a link to a folder whose files are read where they lie"
    return None
