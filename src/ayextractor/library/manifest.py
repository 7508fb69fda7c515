"""What the manifest of an analysis adds: its file, its models and its phases."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ayextractor.engine.manifest import Manifest

StepStatus = Literal["completed", "partial", "failed"]


class StepManifest(BaseModel):
    """One of the four phases."""

    origin: Literal["fresh", "carried_from"]
    carried_from: str | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    output_hash: str | None = None
    substeps: dict[str, StepStatus] = {}


class RunSource(BaseModel):
    filename: str
    path: str | None
    sha256: str
    format: str


class RunManifest(Manifest):
    kind: Literal["analysis"] = "analysis"
    document_id: str
    document_type: str
    source: RunSource
    signature: str
    """The hash of all that decides the result: content, modules, settings and version."""
    recipe: str = ""
    """The same without the content."""
    config_overrides_applied: dict[str, Any] = {}
    llm_assignments: dict[str, str | None] = {}
    prompt_hashes: dict[str, str | None] = {}
    embedding: str | None = None
    steps: dict[str, StepManifest] = {}
    worth_retrying: bool = False
    """Whether a rerun might supply something that is missing."""

    @property
    def title(self) -> str:
        return self.source.filename


def last_finished(runs: Sequence[RunManifest]) -> RunManifest | None:
    """A document's current result, out of its runs from the oldest on."""
    return next((run for run in reversed(runs) if run.is_finished), None)
