"""`run_manifest.json`: what a run was asked, how far it came, and what each step gave."""

import re
from collections.abc import Sequence
from datetime import datetime
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ValidationError

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import FORMAT_VERSION, check_format
from ayextractor.core.validation import first_problem

_ESCAPED = re.compile(r"\\u(dc[89a-f][0-9a-f])")

RunStatus = Literal["running", "paused", "completed", "partial", "failed"]
StepStatus = Literal["completed", "partial", "failed"]


class FileDamaged(StorageError):
    """A file of the library is absent or cannot be understood."""


class StepManifest(BaseModel):
    """One of the four phases."""

    origin: Literal["fresh", "carried_from"]
    carried_from: str | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    output_hash: str | None = None
    substeps: dict[str, StepStatus] = {}


class ModuleManifest(BaseModel):
    """One step of a phase."""

    module: str
    version: str
    output_hash: str
    seconds: float
    carried_from: str | None = None


class RunSource(BaseModel):
    filename: str
    path: str | None
    sha256: str
    format: str


def printable(path: str | PathLike[str]) -> str:
    """A path as it is stored and shown: JSON cannot hold a name that is not valid Unicode."""
    return fspath(path).encode("utf-8", "backslashreplace").decode()


def path_of(stored: str) -> Path:
    """The inverse of `printable`."""
    return Path(_ESCAPED.sub(lambda match: chr(int(match[1], 16)), stored))


class Versioned(BaseModel):
    format_version: int = FORMAT_VERSION


class StoredFile(Versioned):
    """A JSON file of the library."""

    REPAIR: ClassVar[str] = "correct or delete it"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = path.read_bytes()
            check_format(Versioned.model_validate_json(content).format_version, path)
            return cls.model_validate_json(content)
        except (OSError, ValidationError) as error:
            raise FileDamaged(
                f"{path} is damaged ({first_problem(error)})", fix=cls.REPAIR
            ) from error

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=2) + "\n")


class RunManifest(StoredFile):
    REPAIR: ClassVar[str] = "delete that run's folder and analyse again"

    kind: Literal["analysis"] = "analysis"
    run_id: str
    document_id: str
    document_type: str
    pipeline_version: str
    created_at: datetime
    completed_at: datetime | None = None
    status: RunStatus = "running"
    source: RunSource
    signature: str
    """The hash of all that decides the result: content, modules, settings and version."""
    recipe: str = ""
    """The same without the content."""
    settings: dict[str, Any]
    config_overrides_applied: dict[str, Any] = {}
    llm_assignments: dict[str, str | None] = {}
    prompt_hashes: dict[str, str | None] = {}
    embedding: str | None = None
    inherits_from: list[str] = []
    """The runs whose steps and effects this one may take."""
    forked_at: str | None = None
    imported: bool = False
    """Whether it came from an exported file, so that its settings are someone else's."""
    steps: dict[str, StepManifest] = {}
    modules: dict[str, ModuleManifest] = {}
    warnings: list[str] = []
    missing: list[str] = []
    worth_retrying: bool = False
    """Whether a rerun might supply something that is missing."""
    error: str | None = None

    @property
    def is_finished(self) -> bool:
        return self.status in ("completed", "partial")

    @property
    def is_resumable(self) -> bool:
        return self.status in ("running", "paused")

    @property
    def last_active(self) -> datetime:
        return self.completed_at or self.created_at


def last_finished(runs: Sequence[RunManifest]) -> RunManifest | None:
    """A document's current result, out of its runs from the oldest on."""
    return next((run for run in reversed(runs) if run.is_finished), None)
