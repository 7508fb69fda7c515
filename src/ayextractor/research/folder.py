"""Where a library keeps its research runs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ayextractor.config.settings import Settings
from ayextractor.core.files import FOLDER_MODE, make_folder, writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.locks import is_held, lock_named
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.controls import WrongMoment
from ayextractor.engine.journal import Event
from ayextractor.engine.stored_run import StoredRun, no_such_run
from ayextractor.research.history import RunHistory
from ayextractor.research.manifest import YAML_VIEW, ResearchManifest

RUNS = "runs"
LOCK_WAIT_SECONDS = 1
RUN_ID = re.compile(r"r_\d{4}-\d\d-\d\d_\d{3,}")


@dataclass(frozen=True)
class ResearchFolder(StoredRun[ResearchManifest]):
    root: Path
    id: str

    @property
    def path(self) -> Path:
        return self.root / RUNS / self.id

    @property
    def blobs(self) -> Blobs:
        return research_blobs(self.root)

    def manifest(self) -> ResearchManifest:
        return ResearchManifest.in_folder(self.path)

    def recording(self, events: Sequence[Event] | None = None) -> RunHistory:
        return RunHistory(self.id, self.events() if events is None else events, self.blobs)

    def parent(self) -> "ResearchFolder | None":
        """The run that it is a fork of, if this library has it, under whatever id."""
        own = self.manifest()
        if own.forked_from is None:
            return None
        named = ResearchFolder(self.root, own.forked_from)
        if not own.imported:
            return named
        for run in research_in(self.root):
            with suppress(FileDamaged):
                other = run.manifest()
                if other.created_at == own.parent_created_at or (
                    # Format 1 names only the id.
                    (own.parent_created_at, run, other.title) == (None, named, own.title)
                    and other.imported
                    and run != self
                ):
                    return run
        return None

    def settings(self, machine: Settings, changes: Mapping[str, Any]) -> Settings:
        """With the lower of its own budget and this machine's."""
        budgets = {self.manifest().budget_usd, machine.llm_budget_usd}
        lowest = min((usd for usd in budgets if usd is not None), default=None)
        return super().settings(machine, {"llm_budget_usd": lowest, **changes})

    def lock(self) -> FileLock:
        return lock_named(self.root, f"library.{self.id}")

    def acquire(self, *, fix: str) -> FileLock:
        """Take its lock. This waits a moment, since `is_busy` holds the lock briefly."""
        lock = self.lock()
        with writing(self.root):
            try:
                lock.acquire(LOCK_WAIT_SECONDS)
            except Timeout:
                raise WrongMoment(f"another process is using run {self.id}", fix=fix) from None
        return lock

    def is_busy(self) -> bool:
        return is_held(self.lock())


def research_blobs(root: Path) -> Blobs:
    """Shared by all research runs, which often read the same text."""
    return Blobs(root / RUNS / "blobs")


def new_research(root: Path, wanted: str = "") -> ResearchFolder:
    """Making the folder claims its id, whichever processes ask at once."""
    prefix = f"r_{date.today()}_"
    with writing(root):
        make_folder(root / RUNS)
        if RUN_ID.fullmatch(wanted):
            with suppress(FileExistsError):
                (root / RUNS / wanted).mkdir(FOLDER_MODE)
                return ResearchFolder(root, wanted)
        taken = (path.name for path in (root / RUNS).glob(f"{prefix}*"))
        number = max((int(n.removeprefix(prefix)) for n in taken if RUN_ID.fullmatch(n)), default=0)
        while True:
            number += 1
            run = ResearchFolder(root, f"{prefix}{number:03}")
            with suppress(FileExistsError):
                run.path.mkdir(FOLDER_MODE)
                return run


def research_in(root: Path) -> Iterator[ResearchFolder]:
    for path in sorted(root.glob(f"{RUNS}/r_*/{YAML_VIEW}")):
        if RUN_ID.fullmatch(path.parent.name):
            yield ResearchFolder(root, path.parent.name)


def find_research(root: Path, run_id: str) -> ResearchFolder:
    run = ResearchFolder(root, run_id)
    if not (RUN_ID.fullmatch(run_id) and (run.path / YAML_VIEW).is_file()):
        raise no_such_run(root, run_id)
    return run
