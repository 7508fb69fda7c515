"""Deleting the research runs that read a document which is purged."""

import shutil
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from ayextractor.core.files import writing
from ayextractor.engine.journal import salvage_events
from ayextractor.engine.recording import blobs_named
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.purging import delete_cached, holds_any, marks_of
from ayextractor.research.folder import research_blobs, research_in


def erase_runs_quoting(document: DocumentFolder, cache_root: Path) -> list[str]:
    """Delete them, with their cached replies and the values that only they need.

    A run that was given the file as a source may know it by another id, but has its hash.
    """
    runs = {run: salvage_events(run.journal) for run in research_in(document.root)}
    needs = {run: blobs_named(events) for run, events in runs.items()}
    marks = marks_of(document, "sha256")
    quotes = cache(partial(holds_any, research_blobs(document.root), marks=marks))
    doomed = [run for run in runs if any(map(quotes, needs[run]))]
    kept = {blob for run in runs.keys() - doomed for blob in needs[run]}
    with ExitStack() as held:
        for run in doomed:
            held.callback(run.taken(fix="stop it, and purge again").release)
        for run in doomed:
            events = salvage_events(run.journal)  # it may have gone on until it was taken
            delete_cached(events, cache_root)
            with writing(run.path):
                for digest in blobs_named(events) - kept:
                    run.blobs.delete(digest)
                shutil.rmtree(run.path)
    return [run.id for run in doomed]
