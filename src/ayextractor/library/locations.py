"""Where a library and its documents' files are, and following them when they move together."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from ayextractor.config.logs import NOTICE
from ayextractor.core.format_version import FileDamaged, StoredFile
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import path_of, printable
from ayextractor.library.layout import DocumentFolder, documents_in
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.library.notes import MovedFile, Notes, read_notes, write_notes

log = logging.getLogger(__name__)

LOCATIONS = "library.locations.json"
PROJECT_DEPTH = 2
"""How far above a library that has no record of its place its files are looked for."""

File = TypeVar("File", bound=RunSource)
Moves = Mapping[Path, Path]
"""Folders, each with the place where it is now."""


class Locations(StoredFile):
    """`library.locations.json`. Write it only while holding the index's write lock."""

    library: str | None = None
    """Where the library was when its documents' paths were last right."""
    batches: dict[str, list[str]] = {}
    """For each folder, the documents that its batches have added."""


def read_locations(root: Path) -> Locations:
    """A damaged file counts as empty, which is safe: then nothing is set aside."""
    with suppress(FileDamaged):
        return Locations.read(root / LOCATIONS)
    return Locations()


def note_batch(
    root: Path, dropped: Collection[str], folder: Path | None = None, added: Collection[str] = ()
) -> None:
    """Record which documents a batch of this folder has added, and which belong to no folder."""
    known = read_locations(root)
    batches = {name: set(ids).difference(dropped) for name, ids in known.batches.items()}
    if folder:
        batches.setdefault(printable(folder), set()).update(added)
    kept = {name: sorted(ids) for name, ids in batches.items() if ids}
    if kept != known.batches:
        known.model_copy(update={"batches": kept}).write(root / LOCATIONS)


def is_gone(path: str | None) -> bool:
    """Whether a file is known to be gone. A URL or an unreadable path does not count."""
    from ayextractor.readers.containers import has_left, outer_file

    if path is None or not (file := path_of(path)).is_absolute():
        return False
    if outer_file(file) != file:
        return has_left(file)
    try:
        file.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def has_moved(root: Path) -> bool:
    return read_locations(root).library != printable(root.resolve())


def follow_move(root: Path) -> tuple[list[DocumentFolder], Locations]:
    """Note the new paths of the files that came along with the library.

    The caller brings the documents' rows up to date, and then writes the locations.
    """
    here, known, documents = root.resolve(), read_locations(root), list(_current(root))
    sources = [s for _, run, notes in documents for s in (run.source, *notes.copies)]
    files = {path_of(s.path): s.sha256 for s in sources if s.path and path_of(s.path).is_absolute()}
    if known.library:
        moves = _moves_since(path_of(known.library), here, list(files))
    else:
        moves = _likely_move(here, files)
    concerned, taken = [], set()
    for document, run, notes in sorted(documents, key=lambda d: d[1].last_active, reverse=True):
        source = _moved_file(run.source, moves)
        changes: dict[str, object] = {"copies": [_moved_file(c, moves) for c in notes.copies]}
        if source != run.source:
            changes["moved"] = MovedFile(**source.model_dump(), run_id=run.run_id)
            if (source.path, False) in taken and not notes.hides(run):
                log.log(NOTICE, "Document %s is an earlier version of %s", document.id, source.path)
                changes["removed_at"] = datetime.now(UTC)
        taken.add((source.path, source != run.source or notes.hides(run)))
        if (amended := notes.model_copy(update=changes)) != notes:
            write_notes(document, amended)
        if amended != notes or notes.moved:  # an attempt that was cut short may have noted it
            concerned.append(document)
    batches = {_moved(folder, moves): ids for folder, ids in known.batches.items()}
    return concerned, Locations(library=printable(here), batches=batches)


def _current(root: Path) -> Iterator[tuple[DocumentFolder, RunManifest, Notes]]:
    for document in documents_in(root):
        with suppress(FileDamaged):
            notes, latest = read_notes(document), document.latest()
            if latest:
                yield document, notes.renamed(latest), notes


def _moves_since(before: Path, here: Path, files: Sequence[Path]) -> Moves:
    """Work out which folder has moved, from the library's old and new paths."""
    beneath = defaultdict(list)
    for file in files:
        shared = next((folder for folder in before.parents if file.is_relative_to(folder)), None)
        beneath[shared].append(file)
    moves = {}
    for old, new in zip(before.parents, here.parents, strict=False):
        # Where the old library is still there, the folder was copied, with its files.
        came_along = sum(
            _exists(new / file.relative_to(old)) and (_exists(before) or not _exists(file))
            for file in beneath[old]
        )
        moves[old] = new if not _exists(old) or 2 * came_along > len(beneath[old]) else old
    return moves


def _likely_move(here: Path, files: Mapping[Path, str]) -> Moves:
    """A vanished folder whose files are found again beside the library.

    Names alone prove it only for a folder that was renamed where it stood.
    """
    votes: Counter[tuple[Path, Path]] = Counter()
    for file, sha256 in files.items():
        for old in (folder for folder in file.parents if not _exists(folder)):
            above = here.parents[:PROJECT_DEPTH]
            for new in (*above, *(folder / old.name for folder in above)):
                with suppress(OSError):
                    found = new / file.relative_to(old)
                    if found.is_file() and (
                        old.parent == new.parent or sha256_hex(found.read_bytes()) == sha256
                    ):
                        votes[old, new] += 1
    return dict(pair for pair, _ in votes.most_common(1))


def _moved_file(source: File, moves: Moves) -> File:
    return source.model_copy(update={"path": _moved(source.path, moves)}) if source.path else source


def _moved(stored: str, moves: Moves) -> str:
    path = path_of(stored)
    old = next((folder for folder in (path, *path.parents) if folder in moves), None)
    return printable(moves[old] / path.relative_to(old)) if old else stored


def _exists(path: Path) -> bool:
    from ayextractor.readers.containers import outer_file

    return os.access(outer_file(path), os.F_OK)
