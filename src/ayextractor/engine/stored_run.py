"""A run of any kind, as a library stores it: a manifest, a journal, and the blobs that it names."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.journal import Event, read_events
from ayextractor.engine.manifest import Manifest, RunStatus
from ayextractor.engine.recording import Recording

MANIFEST = "run_manifest.json"
JOURNAL = "journal.jsonl"

OwnManifest = TypeVar("OwnManifest", bound=Manifest)


class RunNotFound(AyExtractorError):
    """A library has no run of that id."""


def no_such_run(root: Path, run_id: str) -> RunNotFound:
    return RunNotFound(
        f"{root} has no run {run_id!r}",
        fix="`ayextractor runs` lists them, and --output names another library",
    )


class StoredRun(ABC, Generic[OwnManifest]):
    """A kind of run says only where its folder and blobs are, and which lock its writer holds."""

    id: str

    @property
    @abstractmethod
    def path(self) -> Path: ...

    @property
    @abstractmethod
    def blobs(self) -> Blobs: ...

    @abstractmethod
    def manifest(self) -> OwnManifest: ...

    @abstractmethod
    def is_busy(self) -> bool:
        """Whether some process holds its lock."""

    @property
    def journal(self) -> Path:
        return self.path / JOURNAL

    def save(self, manifest: OwnManifest) -> None:
        manifest.write(self.path / MANIFEST)

    def events(self) -> list[Event]:
        return read_events(self.journal)

    def recording(self, events: Sequence[Event] | None = None) -> Recording:
        """A caller that holds the journal's events gives them."""
        return Recording(self.id, self.events() if events is None else events, self.blobs)

    def manifest_and_status(self) -> tuple[OwnManifest, RunStatus | Literal["interrupted"]]:
        """Its manifest and status. A run whose process is gone was interrupted."""
        manifest = self.manifest()
        if manifest.status != "running" or self.is_busy():
            return manifest, manifest.status
        manifest = self.manifest()  # it may have ended just now
        return manifest, "interrupted" if manifest.status == "running" else manifest.status

    def settings(self, machine: Settings, changes: Mapping[str, Any]) -> Settings:
        """The recorded settings, with this machine's keys and paths.

        A recorded setting that this release no longer has is passed over.
        """
        known = machine.recorded_for_research()
        own = {name: value for name, value in self.manifest().settings.items() if name in known}
        return machine.changed({**own, **changes})
