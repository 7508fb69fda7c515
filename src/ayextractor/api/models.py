"""What callers hand in and get back."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel, ConfigDict

from ayextractor.api.paths import DEFAULT_LIBRARY, FilePath
from ayextractor.core.lazy_names import lazy_names

if TYPE_CHECKING:
    from ayextractor.api.checks import Diagnosis as Diagnosis
    from ayextractor.batch.models import BatchResult as BatchResult
    from ayextractor.batch.models import ScanEntry as ScanEntry
    from ayextractor.core.models import Contradiction as Contradiction
    from ayextractor.core.models.passages import SearchHit as SearchHit
    from ayextractor.debugger.replays import ReplayResult as ReplayResult
    from ayextractor.debugger.runs import RunInfo as RunInfo
    from ayextractor.engine.comparison import RunDiff as RunDiff
    from ayextractor.engine.context import Progress as Progress
    from ayextractor.engine.replay import StepComparison as StepComparison
    from ayextractor.library.consolidation.dossier import Dossier as Dossier
    from ayextractor.library.consolidation.reports import ConsolidationReport as ConsolidationReport
    from ayextractor.library.contribution import DocumentRecord as DocumentRecord
    from ayextractor.library.details import DocumentDetails as DocumentDetails
    from ayextractor.library.rebuilding import RebuildResult as RebuildResult
    from ayextractor.models.llm.stats import GlobalStats as GlobalStats
    from ayextractor.pipeline.cost_preview import CostEstimate as CostEstimate
    from ayextractor.pipeline.results import AnalysisResult as AnalysisResult
    from ayextractor.research.outputs import AskResult as AskResult
    from ayextractor.retrieval.context.models import RAGContext as RAGContext
    from ayextractor.retrieval.models import SearchResponse as SearchResponse

__getattr__ = lazy_names(globals())


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DocumentInput(_Input):
    content: bytes | str | Path | list[Path]
    """The file's bytes, the text itself, a file or folder, or the pages' pictures in order."""
    format: str | None = None
    """Only tells md, html and txt apart; any other format is known by its content."""
    filename: str | None = None


Document = DocumentInput | FilePath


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


class Plugin(BaseModel):
    id: str
    label: str
    version: str | None = None
    built_in: bool


class BatchProgress(NamedTuple):
    """One file of a batch is done, and is in the library unless it failed."""

    entry: "ScanEntry"
    result: "AnalysisResult | None"
    total: int


class Removal(BaseModel):
    document_id: str
    """Empty for a zip file or a mailbox."""
    filename: str
    purged: bool
    copy_of: str | None = None
    """The file of the document, which stays, if only a copy of it was named."""
    members: list[str] = []
    """The files of a zip file or a mailbox, or the attachments of a message, that went too."""
    missing: list[str] = []
    """The back ends and other documents' analyses that still hold its words, and why."""
    runs_erased: list[str] = []
    """The saved questions that cited a purged document, and went with it."""
    runs_stripped: list[str] = []
    """Those that only read it. They keep their answers, and can no longer be replayed."""
