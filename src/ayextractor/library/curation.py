"""Changes that are no analysis: tags, copies, decisions, removal and purging.

Each is written to a file first and to the index second, in one turn at the index's lock.
"""

import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ayextractor.core.errors import ConfigurationError, StorageError
from ayextractor.core.files import writing
from ayextractor.core.models import DocumentFingerprint
from ayextractor.engine.journal import read_events
from ayextractor.library import database, findings, index, layout
from ayextractor.library.database import Database
from ayextractor.library.decisions import Decision, read_decisions, record_decision
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.linking import Linker
from ayextractor.library.manifest import RunSource
from ayextractor.library.notes import Copy, Move, Notes, content_of, read_notes, write_notes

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
    copy = Copy(**source.model_dump(), content_hash=content_of(content))

    def with_copy(notes: Notes) -> dict[str, object]:
        place = copy.path, copy.filename
        others = [c for c in notes.copies_of(content) if (c.path, c.filename) != place]
        return {"copies": [*others, copy]}

    if copy not in read_notes(document).copies:
        _amend(document, with_copy)


def note_move(run: RunFolder, source: RunSource) -> None:
    def with_move(notes: Notes) -> dict[str, object]:
        copies = [copy for copy in notes.copies if copy.path != source.path]
        return {"moved": Move(**source.model_dump(), run_id=run.id), "copies": copies}

    _amend(run.document, with_move)


def remove(document: DocumentFolder) -> str:
    """Take a document out of the index for good, but keep its runs. Return its file's name."""
    with index.opened(document.root, write=True) as db:
        notes = read_notes(document).model_copy(update={"removed_at": datetime.now(UTC)})
        write_notes(document, notes)
        index.withdraw(db, document)
    with suppress(StorageError, IndexError):
        return notes.renamed(document.latest() or document.manifests()[-1]).source.filename
    return document.id


def withdraw_report(root: Path) -> bool:
    """Delete the library's report, which quotes its documents, and tell whether it had one."""
    path = root / layout.LIBRARY_REPORT
    with writing(path), suppress(FileNotFoundError):
        path.unlink()
        return True
    return False


def restore(document: DocumentFolder) -> None:
    if read_notes(document).removed_at:
        _amend(document, lambda notes: {"removed_at": None})


def purge(document: DocumentFolder, cache_root: Path) -> None:
    """Erase a removed document's words from the library and the cache.

    The journals go last, so a purge that is cut short can be run again.
    """
    root = document.root
    with index.opened(root, write=True) as db:
        findings.store(db, [])  # a topic may be named after words of this document
    with database.connect(root / layout.INDEX) as db:
        db.execute("VACUUM")  # a page that is in use keeps stale bytes in its gaps
    # An earlier report may quote this document, or name a topic after it.
    reports = [*root.glob(f"{layout.CONSOLIDATIONS}/*"), *root.glob(".*.tmp")]
    for file in (*reports, *_cached_replies(document, cache_root)):
        with writing(file):
            file.unlink(missing_ok=True)
    with writing(document.path):
        for part in ("blobs", "source", "runs", "."):
            with suppress(FileNotFoundError):
                shutil.rmtree(document.path / part)
    index.refresh(document)


def decide(root: Path, decision: Callable[[Database], Decision]) -> None:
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


def _cached_replies(document: DocumentFolder, cache_root: Path) -> Iterator[Path]:
    """The files that any run of any version of the document read from the cache or put there."""
    cache_root = cache_root.resolve()
    for journal in sorted(document.path.glob(f"runs/*/{layout.JOURNAL}")):
        for event in read_events(journal):
            for name in event["files"] if event["event"] == "cache_entry" else ():
                file = (cache_root / name).resolve()
                if not file.is_relative_to(cache_root):
                    raise StorageError(f"{journal} names {name}, which is outside CACHE_ROOT")
                yield file
