"""What a search is asked, and what it gives back."""

from datetime import date
from typing import Any

from pydantic import Field

from ayextractor.core.models.base import Frozen


class SearchFilters(Frozen):
    """A document must pass all that are given."""

    documents: list[str] = []
    """Ids or file names."""
    tags: list[str] = []
    after: date | None = None
    before: date | None = None
    """Both days are included. A document with no date of its own has that of its analysis."""


class Connection(Frozen):
    """How a hit belongs with another passage of the chain that answers the query."""

    passage_id: str
    filename: str
    section: str | None = None
    name: str | None = None
    """What links the two, or None where each matches its own part of the query."""


class SearchHit(Frozen):
    """A passage. `text` is the document's enriched text from `start` to `end`."""

    id: str
    """The same for one passage in every back end."""
    document_id: str
    filename: str
    section: str | None = None
    page: int | None = None
    start: int
    end: int
    text: str
    score: float = Field(ge=0, le=1)
    backend: str
    """The back end that ranked it highest, or `multihop` if only a link led to it."""
    original_score: float
    connections: list[Connection] = []
    highlights: list[tuple[int, int]] = []
    """The spans of `text` that match the query or link it to another passage."""
    metadata: dict[str, Any] = {}
    """The `title`, `published` and `tags` of its document."""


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
