"""Erasing a removed document's words from the library and the cache."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic_core import to_json

from ayextractor.core.files import writing
from ayextractor.engine.journal import Event, salvage_events
from ayextractor.engine.stored_run import JOURNAL
from ayextractor.library import database, findings, index, layout, passage_index
from ayextractor.library.corpus_reader import entities_named
from ayextractor.library.decisions import erase_names, read_decisions
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.linking import Linker
from ayextractor.library.locations import note_batch
from ayextractor.library.traces import Traces, readable_manifests
from ayextractor.library.uploads import UploadFolder


def purge(document: DocumentFolder, cache_root: Path) -> list[str]:
    """Return what other analyses still hold of it, since a finished run never changes.

    The journals go last, so a purge that is cut short can be run again.
    """
    root, traces = document.root, Traces(document)
    quoting = list(_analyses_quoting(traces))
    UploadFolder(root).forget(document.id, {source.sha256 for source in traces.sources})
    with index.opened(root, write=True) as db:

        def is_its_own(name: str) -> bool:
            is_in_it = traces.has(name) or traces.names_outside("").fullmatch(name)
            return bool(is_in_it) and not entities_named(db, name)

        erase_names(root, is_its_own)
        linker = Linker(db)
        linker.follow(read_decisions(root))
        linker.finish()
        findings.erase(db)  # a topic may be named after words of this document
        passage_index.forget_deleted(db)
        db.execute("DELETE FROM sources WHERE document_id = ?", (document.id,))
        note_batch(root, [document.id])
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


def _analyses_quoting(traces: Traces) -> Iterator[str]:
    """A consulted library names its documents by id, or only by their files' names."""
    names = [to_json({"filename": source.filename})[1:-1] for source in traces.sources]
    for other in layout.documents_in(traces.document.root):
        runs = [run for run in readable_manifests(other) if run.settings.get("rag_enabled")]
        events = (e for run in runs for e in salvage_events(other.run(run.run_id).journal))
        answers = {e["blob"] for e in events if e.get("kind") == "library" and "blob" in e}
        if other != traces.document and any(
            traces.are_in_blob(other.blobs, b, names) for b in answers
        ):
            yield (
                f"the analysis of {runs[-1].source.filename} consulted the library (RAG_ENABLED) "
                f"and quotes this document; purge {other.id} too, and analyse its file again"
            )


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        with writing(file):
            file.unlink(missing_ok=True)
