"""What callers hand in and get back."""

from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel

from ayextractor.core.lazy_names import lazy_names

if TYPE_CHECKING:
    from ayextractor.api.checks import Diagnosis as Diagnosis
    from ayextractor.batch.models import BatchResult as BatchResult
    from ayextractor.batch.models import ScanEntry as ScanEntry
    from ayextractor.conversations.store import Conversation as Conversation
    from ayextractor.core.models import Contradiction as Contradiction
    from ayextractor.core.models.passages import SearchHit as SearchHit
    from ayextractor.debugger.replays import ReplayResult as ReplayResult
    from ayextractor.debugger.runs import RunInfo as RunInfo
    from ayextractor.debugger.views import ModelCall as ModelCall
    from ayextractor.debugger.views import ModuleChoice as ModuleChoice
    from ayextractor.debugger.views import RunView as RunView
    from ayextractor.engine.catalog import Swap as Swap
    from ayextractor.engine.comparison import RunDiff as RunDiff
    from ayextractor.engine.context import Progress as Progress
    from ayextractor.engine.controls import SavedState as SavedState
    from ayextractor.engine.replay import StepComparison as StepComparison
    from ayextractor.library.consolidation.dossier import Dossier as Dossier
    from ayextractor.library.consolidation.reports import ConsolidationReport as ConsolidationReport
    from ayextractor.library.contribution import DocumentRecord as DocumentRecord
    from ayextractor.library.details import DocumentDetails as DocumentDetails
    from ayextractor.library.rebuilding import RebuildResult as RebuildResult
    from ayextractor.models.llm.stats import GlobalStats as GlobalStats
    from ayextractor.pipeline.cost_preview import CostEstimate as CostEstimate
    from ayextractor.pipeline.inputs import ConfigOverrides as ConfigOverrides
    from ayextractor.pipeline.inputs import DocumentInput as DocumentInput
    from ayextractor.pipeline.inputs import Metadata as Metadata
    from ayextractor.pipeline.results import AnalysisResult as AnalysisResult
    from ayextractor.research.outputs import AskResult as AskResult
    from ayextractor.retrieval.context.models import RAGContext as RAGContext
    from ayextractor.retrieval.models import SearchResponse as SearchResponse
    from ayextractor.review.filling import TableEstimate as TableEstimate
    from ayextractor.review.rows import Cell as Cell
    from ayextractor.review.rows import ReviewTable as ReviewTable
    from ayextractor.review.store import StoredTable as StoredTable

__getattr__ = lazy_names(globals())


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
