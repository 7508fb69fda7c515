"""Changes that are no analysis: tags, copies, decisions and removal.

Each is written to a file first and to the index second, in one turn at the index's lock.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ayextractor.core.errors import ConfigurationError, StorageError
from ayextractor.core.files import writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library import index, layout
from ayextractor.library.database import Database, column
from ayextractor.library.decisions import EntityDecision, read_decisions, record_decision
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.linking import Linker
from ayextractor.library.locations import note_batch
from ayextractor.library.manifest import RunSource
from ayextractor.library.notes import (
    Copy,
    MovedFile,
    Notes,
    content_of,
    current_manifest,
    read_notes,
    write_notes,
)

MAX_TAG_LENGTH = 80


def checked_tags(tags: Collection[str]) -> set[str]:
    cleaned = {" ".join(tag.split()) for tag in ([tags] if isinstance(tags, str) else tags)}
    for tag in sorted(cleaned):
        if not 0 < len(tag) <= MAX_TAG_LENGTH or not tag.isprintable():
            raise ConfigurationError(
                f"{tag!r} cannot be a tag", fix=f"use 1 to {MAX_TAG_LENGTH} printable characters"
            )
    return cleaned


def retag(document: DocumentFolder, add: Collection[str], drop: Collection[str] = ()) -> list[str]:
    def tags(notes: Notes) -> list[str]:
        return sorted({*notes.tags, *add} - {*drop})

    notes = read_notes(document)
    if tags(notes) != notes.tags:
        _amend(document, lambda current: {"tags": tags(current)})
    return tags(notes)


def note_copy(document: DocumentFolder, source: RunSource, content: DocumentFingerprint) -> None:
    copy = Copy(**source.model_dump(), content_hash=content_of(content), same_text=True)

    def with_copy(notes: Notes) -> dict[str, object]:
        place = copy.path, copy.filename
        others = [c for c in notes.copies_of(content) if (c.path, c.filename) != place]
        return {"copies": [*others, copy]}

    if copy not in read_notes(document).copies:
        _amend(document, with_copy)


def forget_copies(document: DocumentFolder, places: Collection[str]) -> None:
    """Forget copies of a document, given by path, or by name where they have no path."""

    def without(notes: Notes) -> dict[str, object]:
        return {"copies": [c for c in notes.copies if (c.path or c.filename) not in places]}

    _amend(document, without)


def forget_place(document: DocumentFolder, path: str) -> None:
    """Forget a file that holds a document. If it is the original, a copy becomes that."""
    forget_copies(document, [path])
    run, copies = current_manifest(document), read_notes(document).copies
    if run and run.source.path == path and copies:
        heir = min(copies, key=lambda copy: copy.sha256 != run.source.sha256)
        names = heir.model_dump(include={"path", "filename"})
        note_move(document.run(run.run_id), run.source.model_copy(update=names))


def note_original(document: DocumentFolder, path: str | None) -> None:
    """Record that a file is this document's source, and no longer a copy of another."""
    query = "SELECT document_id FROM sources WHERE path = ? AND is_copy"
    with index.opened(document.root) as db:
        others = column(db, query, path)
    for other in others:
        forget_copies(DocumentFolder(document.root, other), [path or ""])


def note_move(run: RunFolder, source: RunSource) -> None:
    def with_move(notes: Notes) -> dict[str, object]:
        copies = [copy for copy in notes.copies if copy.path != source.path]
        return {"moved": MovedFile(**source.model_dump() | {"run_id": run.id}), "copies": copies}

    _amend(run.document, with_move)


def remove(document: DocumentFolder, *, set_aside: bool = False) -> str:
    """Take a document out of the index for good, but keep its runs. Return its file's name."""
    with index.opened(document.root, write=True) as db:
        tombstone = {"removed_at": datetime.now(UTC), "set_aside": set_aside}
        notes = read_notes(document).model_copy(update=tombstone)
        write_notes(document, notes)
        index.withdraw(db, document)
    with suppress(StorageError, IndexError):
        return notes.renamed(document.latest() or document.manifests()[-1]).source.filename
    return document.id


def earlier_versions(document: DocumentFolder) -> list[DocumentFolder]:
    """Removed documents that were read from the same path."""
    query = (
        "SELECT DISTINCT other.document_id FROM sources own JOIN sources other USING (path)"
        " WHERE own.document_id = ?1 AND other.document_id != ?1 AND NOT own.is_copy"
        " AND other.document_id NOT IN (SELECT document_id FROM documents)"
    )
    with index.opened(document.root) as db:
        return [DocumentFolder(document.root, id) for id in column(db, query, document.id)]


def withdraw_report(root: Path) -> bool:
    """Delete the library's report, which quotes its documents, and tell whether it had one."""
    path = root / layout.LIBRARY_REPORT
    with writing(path), suppress(FileNotFoundError):
        path.unlink()
        return True
    return False


def restore(document: DocumentFolder) -> None:
    if read_notes(document).removed_at:
        with index.opened(document.root, write=True):
            note_batch(document.root, [document.id])  # or the next batch would set it aside again
        _amend(document, lambda notes: {"removed_at": None, "set_aside": False})


def set_aside_in(root: Path) -> Iterator[DocumentFolder]:
    for document in layout.documents_in(root):
        with suppress(FileDamaged):
            if read_notes(document).set_aside:
                yield document


def decide(root: Path, decision: Callable[[Database], EntityDecision]) -> None:
    with index.opened(root, write=True) as db:
        record_decision(root, decision(db))
        linker = Linker(db)
        linker.follow(read_decisions(root))
        linker.finish()


def _amend(document: DocumentFolder, change: Callable[[Notes], dict[str, object]]) -> None:
    with index.opened(document.root, write=True) as db:
        notes = read_notes(document)
        write_notes(document, notes.model_copy(update=change(notes)))
        index.update(db, document)
