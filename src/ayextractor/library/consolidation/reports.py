"""What a consolidation and each of its passes report."""

from datetime import datetime
from typing import Any, ClassVar

from pydantic import BaseModel

from ayextractor.config.corpus import Trigger
from ayextractor.core.format_version import StoredFile
from ayextractor.core.models import Contradiction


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
        return [Contradiction(**each) for each in result.details["details"]] if result else []

    @property
    def unchecked(self) -> bool:
        result = self.results.get("contradiction")
        return bool(result and result.details.get("unchecked"))
