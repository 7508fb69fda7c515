"""`run_manifest.json`: what a run was asked, how far it came, and what each step gave."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel

from ayextractor.core.format_version import StoredFile
from ayextractor.engine.recording import StepRecord

Kind = Literal["analysis", "research"]
RunStatus = Literal["running", "paused", "completed", "partial", "failed"]


class ModuleManifest(BaseModel):
    module: str
    version: str
    output_hash: str
    seconds: float
    carried_from: str | None = None


class Manifest(StoredFile):
    """Each kind of run adds the fields of its request."""

    REPAIR: ClassVar[str] = "delete that run's folder and make the run again"

    kind: Kind
    run_id: str
    pipeline_version: str
    created_at: datetime
    completed_at: datetime | None = None
    status: RunStatus = "running"
    error: str | None = None
    settings: dict[str, Any]
    inherits_from: list[str] = []
    """The runs whose steps and effects this one may reuse."""
    forked_at: str | None = None
    imported: bool = False
    """Whether it came from an exported file, so that its settings are someone else's."""
    modules: dict[str, ModuleManifest] = {}
    warnings: list[str] = []
    missing: list[str] = []

    @property
    def title(self) -> str:
        return self.run_id

    @property
    def forked_from(self) -> str | None:
        return self.inherits_from[0] if self.forked_at else None

    @property
    def is_finished(self) -> bool:
        return self.status in ("completed", "partial")

    @property
    def is_resumable(self) -> bool:
        return self.status in ("running", "paused")

    @property
    def last_active(self) -> datetime:
        return self.completed_at or self.created_at

    def with_records(self, records: Sequence[StepRecord]) -> Self:
        modules = {
            done.step: ModuleManifest.model_validate(done, from_attributes=True) for done in records
        }
        missing = [f"{done.step}: {part.message}" for done in records for part in done.missing]
        warnings = [warning for done in records for warning in done.warnings]
        return self.model_copy(
            update={"modules": modules, "warnings": warnings, "missing": missing}
        )
