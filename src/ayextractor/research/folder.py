"""Where a library keeps its research runs."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from filelock import FileLock

from ayextractor.core.files import writing
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.journal import read_events
from ayextractor.engine.recording import Recording, blobs_named
from ayextractor.library.layout import JOURNAL, is_held, lock_named, no_such_run
from ayextractor.research.manifest import ResearchManifest

RUNS = "runs"
MANIFEST = "manifest.yaml"
RUN_ID = re.compile(r"r_\d{4}-\d\d-\d\d_\d{3,}")


@dataclass(frozen=True)
class ResearchFolder:
    root: Path
    id: str

    @property
    def path(self) -> Path:
        return self.root / RUNS / self.id

    @property
    def journal(self) -> Path:
        return self.path / JOURNAL

    @property
    def blobs(self) -> Blobs:
        """Shared by all research runs, which often read the same text."""
        return Blobs(self.root / RUNS / "blobs")

    def manifest(self) -> ResearchManifest:
        return ResearchManifest.read(self.path / MANIFEST)

    def save(self, manifest: ResearchManifest) -> None:
        manifest.write(self.path / MANIFEST)

    def recording(self) -> Recording:
        return Recording.load(self.id, self.journal)

    def lock(self) -> FileLock:
        return lock_named(self.root, f"library.{self.id}")

    def is_busy(self) -> bool:
        return is_held(self.lock())


def new_research(root: Path, wanted: str = "") -> ResearchFolder:
    """Making the folder claims its id, whichever processes ask at once."""
    prefix = f"r_{date.today()}_"
    with writing(root):
        (root / RUNS).mkdir(parents=True, exist_ok=True)
        if RUN_ID.fullmatch(wanted):
            with suppress(FileExistsError):
                (root / RUNS / wanted).mkdir()
                return ResearchFolder(root, wanted)
        taken = (path.name for path in (root / RUNS).glob(f"{prefix}*"))
        number = max((int(n.removeprefix(prefix)) for n in taken if RUN_ID.fullmatch(n)), default=0)
        while True:
            number += 1
            run = ResearchFolder(root, f"{prefix}{number:03}")
            with suppress(FileExistsError):
                run.path.mkdir()
                return run


def research_in(root: Path) -> Iterator[ResearchFolder]:
    for path in sorted(root.glob(f"{RUNS}/r_*/{MANIFEST}")):
        if RUN_ID.fullmatch(path.parent.name):
            yield ResearchFolder(root, path.parent.name)


def find_research(root: Path, run_id: str) -> ResearchFolder:
    run = ResearchFolder(root, run_id)
    if not (RUN_ID.fullmatch(run_id) and (run.path / MANIFEST).is_file()):
        raise no_such_run(root, run_id)
    return run


def erase_runs_quoting(root: Path, document_id: str) -> list[str]:
    """Delete the research runs that found words of a document, and the values only they need."""
    runs = {run: read_events(run.journal) for run in research_in(root)}

    @cache
    def quotes(blobs: Blobs, digest: str) -> bool:
        try:
            return f'"document_id":"{document_id}"'.encode() in blobs.get(digest)
        except BlobLost:
            return False

    doomed = [
        run
        for run, events in runs.items()
        if any(quotes(run.blobs, e["blob"]) for e in events if e["event"] == "step_finished")
    ]
    kept = {blob for run in runs.keys() - doomed for blob in blobs_named(runs[run])}
    for run in doomed:
        with writing(run.path):
            for digest in blobs_named(runs[run]) - kept:
                run.blobs.delete(digest)
            shutil.rmtree(run.path)
    return [run.id for run in doomed]
