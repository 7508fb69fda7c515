"""`manifest.yaml`: what a research run was asked, what each loop did, and how it ended."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import check_format
from ayextractor.library.manifest import FileDamaged, RunStatus, Versioned
from ayextractor.research.goal import Goal
from ayextractor.research.state import ConvergenceReason, Intent

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class Asked(BaseModel):
    original: str
    sources: list[str]
    max_iterations: int
    intent_parsed: Intent | None = None

    @property
    def goal(self) -> Goal:
        return Goal(
            question=self.original, sources=self.sources, max_iterations=self.max_iterations
        )


class StageEntry(BaseModel):
    stage: str
    module: str
    version: str
    config: dict[str, Any]
    config_hash: str
    input_hash: str
    output_hash: str
    snapshot_path: str
    carried_from: str | None = None


class Reasoning(BaseModel):
    gaps_found: int
    confidence: float
    coverage: float
    decision: str
    """`stop`, or the feedback loop that follows."""
    explanation: str
    next_query: str | None = None


class Iteration(BaseModel):
    iteration: int
    reason: str
    stages: list[StageEntry]
    reasoning: Reasoning | None = None


class FinalState(BaseModel):
    confidence: float
    coverage: float
    total_cost: float | None
    convergence_reason: ConvergenceReason


class ResearchManifest(Versioned):
    kind: Literal["research"] = "research"
    run_id: str
    created: datetime
    completed: datetime | None = None
    status: RunStatus = "running"
    error: str | None = None
    program_version: str
    forked_from: str | None = None
    forked_at: str | None = None
    imported: bool = False
    """Whether it, or the run that it was forked from, came from an exported file."""
    query: Asked
    budget_usd: float | None = None
    iterations: list[Iteration] = []
    final_state: FinalState | None = None
    artifacts: dict[str, str] = {}
    settings: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = yaml.load(path.read_bytes(), LOADER)
            check_format(Versioned.model_validate(content).format_version, path)
            return cls.model_validate(content)
        except (OSError, ValueError, yaml.YAMLError) as error:
            raise FileDamaged(f"{path} is damaged", fix="delete that run's folder") from error

    def write(self, path: Path) -> None:
        content = self.model_dump(mode="json")
        write_atomically(
            path, yaml.dump(content, None, DUMPER, sort_keys=False, allow_unicode=True)
        )
