"""What callers hand in and get back."""

from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from ayextractor.api.places import DEFAULT_LIBRARY
from ayextractor.api.rebuilding import RebuildResult
from ayextractor.batch.models import BatchResult, ScanEntry
from ayextractor.core.models import (
    Claim,
    Concept,
    Contradiction,
    DocumentFingerprint,
    Relation,
    SessionStats,
    Theme,
)
from ayextractor.core.models.passages import SearchHit
from ayextractor.engine.context import Progress
from ayextractor.engine.replay import StepComparison
from ayextractor.library.comparison import RunDiff
from ayextractor.library.consolidation.dossier import Dossier
from ayextractor.library.consolidation.reports import ConsolidationReport
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.near_duplicates import CacheLookupResult, HitLevel
from ayextractor.library.run_reader import RunReader
from ayextractor.models.llm.stats import GlobalStats
from ayextractor.pipeline.checkup import Check
from ayextractor.pipeline.estimate import Estimate
from ayextractor.pipeline.plugin_kit import AgentOutput
from ayextractor.research.outputs import AskResult
from ayextractor.retrieval.hierarchy.models import RAGContext
from ayextractor.retrieval.models import SearchResponse

__all__ = [
    "AnalysisResult",
    "AskResult",
    "BatchProgress",
    "BatchResult",
    "Check",
    "ConfigOverrides",
    "ConsolidationReport",
    "Contradiction",
    "CostEstimate",
    "DocumentDetails",
    "DocumentInput",
    "DocumentRecord",
    "Dossier",
    "GlobalStats",
    "Metadata",
    "Plugin",
    "Progress",
    "RAGContext",
    "RebuildResult",
    "Removal",
    "ReplayResult",
    "RunDiff",
    "RunInfo",
    "ScanEntry",
    "SearchHit",
    "SearchResponse",
    "StepComparison",
]


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DocumentInput(_Input):
    content: bytes | str | Path | list[Path]
    """The file's bytes, the text itself, a file or folder, or the pages' pictures in order."""
    format: str | None = None
    """Only tells md, html and txt apart; any other format is known by its content."""
    filename: str | None = None


class ConfigOverrides(_Input):
    """Settings for one document."""

    llm_assignments: dict[str, str] | None = None
    chunking_strategy: str | None = None
    chunk_target_size: int | None = None
    chunk_overlap: int | None = None
    density_iterations: int | None = None
    decontextualization_enabled: bool | None = None
    critic_agent_enabled: bool | None = None
    output_format: str | None = None
    entity_similarity_threshold: float | None = None
    relation_taxonomy_extensible: bool | None = None
    community_detection_resolution: float | None = None
    community_detection_seed: int | None = None
    community_summary_enabled: bool | None = None
    profile_generation_enabled: bool | None = None
    consolidator_enabled: bool | None = None


class Metadata(_Input):
    document_id: str | None = None
    document_type: str = "document"
    output_path: Path = DEFAULT_LIBRARY
    language: str | None = None
    resume_from_run: str | None = None
    resume_from_step: int | str | None = None
    """A phase from 1 to 4, or a step's name. What comes before it is carried."""
    config_overrides: ConfigOverrides | None = None


class AnalysisResult(BaseModel):
    document_id: str
    run_id: str
    status: Literal["analyzed", "cached", "degraded"]
    title: str
    language: str
    summary: str
    themes: list[Theme]
    concepts: list[Concept]
    relations: list[Relation]
    claim_count: int
    community_count: int
    graph_path: Path
    communities_path: Path
    profiles_path: Path
    report_path: Path
    output_dir: Path
    """The document's folder, which holds `source`, `runs` and `latest`."""
    run_dir: Path
    confidence_scores: dict[str, float]
    fingerprint: DocumentFingerprint
    usage_stats: SessionStats
    warnings: list[str]
    """All that the caller should know, what is missing included."""
    missing: list[str]
    """Why the result is degraded: each entry names a step and what it left undone."""
    truncated: bool
    sampled: bool
    skipped_sections: list[str]
    filename: str
    """The file that pages and spans refer to. For a copy of a known document it is the original."""
    match: CacheLookupResult = CacheLookupResult()
    """The document that a new file was found to be a copy or a near-duplicate of."""
    agents: dict[str, AgentOutput] = {}
    """What your own agents gave, by name."""

    def claims(self) -> list[Claim]:
        """Read the run's claims, each with its evidence."""
        return RunReader.at(self.run_dir).claims()


class CostEstimate(Estimate):
    warnings: list[str]


class Plugin(BaseModel):
    id: str
    label: str
    version: str | None = None
    built_in: bool


class BatchProgress(NamedTuple):
    """One file of a batch is done, and is in the library unless it failed."""

    entry: ScanEntry
    result: AnalysisResult | None
    total: int


class NearDuplicate(BaseModel):
    document_id: str
    level: HitLevel
    similarity: float


class DocumentDetails(DocumentRecord):
    summary: str
    themes: list[Theme]
    warnings: list[str]
    near_duplicates: list[NearDuplicate]
    """The documents with which it counts as one source."""
    run_dir: Path
    report_path: Path


class Removal(BaseModel):
    document_id: str
    filename: str
    purged: bool
    missing: list[str] = []
    """The back ends and other documents' analyses that still hold its words, and why."""
    runs_erased: list[str] = []
    """The research runs that quoted a purged document, and went with it."""


class RunInfo(BaseModel):
    run_id: str
    kind: Literal["analysis", "research"]
    title: str
    """The file's name, or the question."""
    document_id: str | None = None
    filename: str | None = None
    status: Literal["running", "interrupted", "paused", "completed", "partial", "failed"]
    created_at: datetime
    completed_at: datetime | None
    latest: bool = False
    """Whether this is the document's current result."""
    forked_from: str | None
    error: str | None
    run_dir: Path


class ReplayResult(BaseModel):
    run_id: str
    """The run that was replayed or, for a fork, the new one."""
    identical: bool
    steps: int
    live_calls: int
    first_difference: str | None
    """The name of the first step whose output differs."""
    comparisons: list[StepComparison]
    forked_from: str | None = None
    result: AnalysisResult | AskResult | None = None
    """What a fork made."""
