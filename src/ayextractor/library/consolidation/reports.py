"""What a consolidation and each of its passes report."""

from datetime import datetime
from typing import Any, ClassVar

from pydantic import BaseModel

from ayextractor.config.corpus import Trigger
from ayextractor.core.format_version import StoredFile
from ayextractor.core.models import Contradiction


class LinkingReport(BaseModel):
    """What the documents that landed since the last consolidation brought."""

    new_cnodes: int
    updated_cnodes: int
    new_xedges: int
    updated_xedges: int
    documents_linked: int


class ClusteringReport(BaseModel):
    new_tnodes: int
    updated_tnodes: int
    clusters_found: int


class InferenceReport(BaseModel):
    proposed: int
    accepted: int
    rejected: int


class DecayReport(BaseModel):
    recalculated: int
    marked_stale: int
    pruned: int


class ContradictionReport(BaseModel):
    found: int
    unchecked: bool = False
    """Whether only the exact checks have read some documents, so that there may be more."""
    details: list[Contradiction]


class PassResult(BaseModel):
    pass_name: str
    duration_ms: int
    items_processed: int
    items_modified: int
    details: dict[str, Any]


class ConsolidationReport(StoredFile):
    REPAIR: ClassVar[str] = "delete it"

    consolidation_id: str
    timestamp: datetime
    trigger: Trigger
    passes_executed: list[str]
    results: dict[str, PassResult]
    corpus_stats: dict[str, int]

    @property
    def contradictions(self) -> list[Contradiction]:
        result = self.results.get("contradiction")
        return ContradictionReport(**result.details).details if result else []

    @property
    def unchecked(self) -> bool:
        result = self.results.get("contradiction")
        return bool(result and result.details.get("unchecked"))
