"""Where things are in a library, and the ids that name them."""

import re
import uuid
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import writing
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.locks import is_held, lock_named, locked
from ayextractor.core.paths import FilePath
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.stored_run import JOURNAL, MANIFEST, StoredRun, no_such_run
from ayextractor.library.manifest import RunManifest, last_finished

DEFAULT_LIBRARY = Path("output")
INDEX = "library.sqlite"
DECISIONS = "library.decisions.json"
CONSOLIDATIONS = "library.consolidations"
TABLES = "library.tables"
LIBRARY_REPORT = "report.html"
DRAFTS = f".{'[0-9a-f]' * 12}.tmp"
CACHE_ENTRY = "00_metadata/cache_entry.json"
STRUCTURE = "00_metadata/document_structure.json"
FINGERPRINT = "00_metadata/fingerprint.json"
LANGUAGE = "00_metadata/language.txt"
ENRICHED_TEXT = "01_extraction/enriched_text.txt"
PASSAGES = "02_chunks/passages.jsonl"
DENSE_SUMMARY = "02_chunks/dense_summary.json"
CLAIMS = "03_concepts/claims.jsonl"
GRAPH = "04_synthesis/graph.json"
COMMUNITIES = "04_synthesis/communities.json"
COMMUNITY_SUMMARIES = "04_synthesis/community_summaries.json"
PROFILES = "04_synthesis/entity_profiles.json"
RELATION_PROFILES = "04_synthesis/relation_profiles.json"
FINAL_ANALYSIS = "04_synthesis/final_analysis.json"
AGENTS = "04_synthesis/agents"
STATS = "04_synthesis/execution_stats.json"
REPORT = "04_synthesis/report.html"

SAFE_ID = re.compile(r"\w(?:[\w. -]{0,78}[\w-])?")
# The library's own entries, and the names that Windows keeps for devices.
RESERVED_ID = re.compile(
    r"runs|report\.html|global_stats\.json|library\..*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?",
    re.IGNORECASE,
)


def new_document_id() -> str:
    return f"{datetime.now():%Y%m%d_%H%M%S}_{uuid.uuid4().hex[:8]}"


def check_document_id(document_id: str) -> str:
    if not SAFE_ID.fullmatch(document_id) or RESERVED_ID.fullmatch(document_id):
        raise ConfigurationError(
            f"the document_id {document_id!r} cannot name a folder of the library",
            fix="use up to 80 letters, digits, dots, hyphens and underscores, starting with a "
            "letter or digit, and no reserved name such as runs",
        )
    return document_id


@dataclass(frozen=True)
class RunFolder(StoredRun[RunManifest]):
    document: "DocumentFolder"
    id: str

    @property
    def path(self) -> Path:
        return self.document.path / "runs" / self.id

    @property
    def blobs(self) -> Blobs:
        return self.document.blobs

    def manifest(self) -> RunManifest:
        return RunManifest.read(self.path / MANIFEST)

    def is_busy(self) -> bool:
        return self.document.is_busy() and self.document.manifests()[-1].run_id == self.id

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn a file of the run that is absent or makes no sense into `FileDamaged`."""
        try:
            yield
        except (OSError, ValueError, KeyError) as error:
            raise FileDamaged(
                f"the files of {self.path} are damaged",
                fix="analyse the document again with --force",
            ) from error


@dataclass(frozen=True)
class DocumentFolder:
    root: Path
    id: str

    @property
    def path(self) -> Path:
        return self.root / self.id

    @property
    def blobs(self) -> Blobs:
        """Shared by the document's runs and by nothing else, so they go when it goes."""
        return Blobs(self.path / "blobs")

    def is_ours(self) -> bool:
        """Whether the program made this folder. Only then may it be deleted whole."""
        marks = (f"runs/*/{MANIFEST}", f"runs/*/{JOURNAL}", "blobs/**/*.gz")
        return any(any(self.path.glob(mark)) for mark in marks)

    def check_is_ours(self) -> None:
        """Refuse a folder of the user's own. What a run that died at its start left is ours."""
        if self.is_ours() or not self.path.exists():
            return
        files = (path for path in self.path.rglob("*") if not path.is_dir())
        has_other_files = not self.path.is_dir() or any(not file.match(DRAFTS) for file in files)
        # Another process may have started its run since the first look, and these are its files.
        if has_other_files and not self.is_busy() and not self.is_ours():
            raise ConfigurationError(
                f"the document_id names {self.path}, which is no document of the library",
                fix="choose another id or another --output",
            )

    def originals(self) -> list[Path]:
        """The file of its current version, and during an update that of the one before."""
        return list(self.path.glob("source/original_document.*"))

    def run(self, run_id: str) -> RunFolder:
        return RunFolder(self, run_id)

    def new_run(self) -> RunFolder:
        while True:
            run = self.run(f"{datetime.now():%Y%m%d_%H%M}_{uuid.uuid4().hex[:5]}")
            if not run.path.exists():
                return run

    def manifests(self) -> list[RunManifest]:
        """The manifests of all its runs, the oldest first."""
        found = [RunManifest.read(path) for path in self.path.glob(f"runs/*/{MANIFEST}")]
        return sorted(found, key=lambda run: (run.last_active, run.run_id))

    def latest(self) -> RunManifest | None:
        """The manifest of the run that finished last. The `latest` link only mirrors this."""
        return last_finished(self.manifests())

    def locked(self) -> AbstractAsyncContextManager[None]:
        """Wait to be this document's only writer."""
        return locked(self.root, self.id)

    def is_busy(self) -> bool:
        return is_held(lock_named(self.root, self.id))


def library_at(output: FilePath) -> Path:
    return Path(output).expanduser().absolute()


@contextmanager
def whole_library(root: Path) -> Iterator[None]:
    """Reports and removals take turns, so that no report brings back a removed document's words."""
    lock = lock_named(root, "library.whole")
    with writing(root):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def documents_in(root: Path) -> Iterator[DocumentFolder]:
    for runs in sorted(root.glob("*/runs")):
        yield DocumentFolder(root, runs.parent.name)


def find_run(root: Path, run_id: str) -> RunFolder:
    if SAFE_ID.fullmatch(run_id):
        for path in sorted(root.glob(f"*/runs/{run_id}/{MANIFEST}")):
            return DocumentFolder(root, path.parents[2].name).run(run_id)
    raise no_such_run(root, run_id)
