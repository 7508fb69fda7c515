"""Erasing a removed document's words from the library and the cache."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic_core import to_json

from ayextractor.core.errors import StorageError
from ayextractor.core.files import writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.journal import Event, salvage_events
from ayextractor.engine.stored_run import JOURNAL, MANIFEST
from ayextractor.library import database, findings, index, layout
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.library.notes import read_notes


def purge(document: DocumentFolder, cache_root: Path) -> list[str]:
    """Return what other analyses still hold of it, since a finished run never changes.

    The journals go last, so a purge that is cut short can be run again.
    """
    root, quoting = document.root, list(_analyses_quoting(document))
    with index.opened(root, write=True) as db:
        findings.erase(db)  # a topic may be named after words of this document
    with database.connect(root / layout.INDEX) as db:
        db.execute("VACUUM")  # a page that is in use keeps stale bytes in its gaps
    # An earlier report may quote this document, or name a topic after it.
    _delete([*root.glob(f"{layout.CONSOLIDATIONS}/*"), *root.glob(layout.DRAFTS)])
    for journal in sorted(document.path.glob(f"runs/*/{JOURNAL}")):
        delete_cached(salvage_events(journal), cache_root)
    with writing(document.path):
        for part in ("blobs", "source", "runs", "."):
            with suppress(FileNotFoundError):
                shutil.rmtree(document.path / part)
    index.refresh(document)
    return quoting


def delete_cached(events: Iterable[Event], cache_root: Path) -> None:
    """Delete the files that a run read from the cache or put there."""
    cache_root = cache_root.resolve()
    names = {name for event in events if event["event"] == "cache_entry" for name in event["files"]}
    files = [(cache_root / name).resolve() for name in names]
    # An imported journal may name any path.
    _delete(file for file in files if file.is_relative_to(cache_root))


def marks_of(document: DocumentFolder, field: str) -> set[bytes]:
    """How a recorded value names the document: by its id, or by this field of any of its files."""
    values = {getattr(source, field) for source in _sources_of(document)}
    pairs = [("document_id", document.id), *((field, value) for value in values)]
    return {to_json({name: value})[1:-1] for name, value in pairs}


def holds_any(blobs: Blobs, digest: str, marks: Collection[bytes]) -> bool:
    try:
        content = blobs.get(digest)
    except BlobLost:
        return False
    return any(mark in content for mark in marks)


def _sources_of(document: DocumentFolder) -> Iterator[RunSource]:
    yield from (manifest.source for manifest in _readable_manifests(document))
    with suppress(FileDamaged):
        notes = read_notes(document)
        yield from filter(None, [*notes.copies, notes.moved])


def _readable_manifests(document: DocumentFolder) -> Iterator[RunManifest]:
    for path in sorted(document.path.glob(f"runs/*/{MANIFEST}")):
        with suppress(StorageError):
            yield RunManifest.read(path)


def _analyses_quoting(document: DocumentFolder) -> Iterator[str]:
    marks = marks_of(document, "filename")
    for other in layout.documents_in(document.root):
        runs = [run for run in _readable_manifests(other) if run.settings.get("rag_enabled")]
        events = (e for run in runs for e in salvage_events(other.run(run.run_id).journal))
        answers = {e["blob"] for e in events if e.get("kind") == "library" and "blob" in e}
        if other != document and any(holds_any(other.blobs, blob, marks) for blob in answers):
            yield (
                f"the analysis of {runs[-1].source.filename} consulted the library (RAG_ENABLED) "
                f"and quotes this document; purge {other.id} too, and analyse its file again"
            )


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        with writing(file):
            file.unlink(missing_ok=True)
