"""What a search gives back."""

from typing import Any

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.passages import SearchHit


class BackendResults(Frozen):
    """What one back end found, before any merging."""

    backend: str
    hits: list[SearchHit]
    latency_ms: float
    raw: Any = None
    error: str | None = None


class MergeStep(Frozen):
    """How one item came by its place in the merged list."""

    id: str
    rank: int
    score: float
    ranks: dict[str, int]
    """Its rank, from 1, in each back end that found it."""


class SearchResponse(Frozen):
    query: str
    hits: list[SearchHit]
    backends: list[BackendResults] = []
    merge_log: list[MergeStep] = []
    warnings: list[str] = []
