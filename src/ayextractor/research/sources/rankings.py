"""What each place gave for a query, and one list out of them."""

from collections.abc import Mapping
from typing import Any

from ayextractor.config.search import MergeStrategy
from ayextractor.core.models.base import Frozen
from ayextractor.research.material import BackendHits, Hit
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.models import MergeStep

SNIPPET_CHARACTERS = 200


class Ranking(Frozen):
    hits: list[Hit] = []
    backends: list[BackendHits] = []
    merge_log: list[MergeStep] = []
    warnings: list[str] = []
    latency_ms: dict[str, float] = {}
    raw: dict[str, Any] = {}
    """Each back end's own reply, for the debugger."""

    @classmethod
    def failed(cls, backend: str, error: Exception) -> "Ranking":
        return cls(backends=[BackendHits(backend=backend, error=str(error))])


def merged(
    places: Mapping[str, Ranking], strategy: MergeStrategy, weights: Mapping[str, float]
) -> Ranking:
    """Where several places have back ends, each back end is named after its place too."""
    if len(places) == 1:
        return next(iter(places.values()))

    def named(place: str, backend: str) -> str:
        return backend if backend == place else f"{place}:{backend}"

    inner: dict[str, dict[str, int]] = {}
    hits: dict[str, Hit] = {}
    for place, ranking in places.items():
        for step in ranking.merge_log:
            ranks = {named(place, backend): rank for backend, rank in step.ranks.items()}
            inner.setdefault(step.id, {}).update(ranks)
        hits = {hit.id: hit for hit in ranking.hits} | hits
    lists = {place: [hit.id for hit in ranking.hits] for place, ranking in places.items()}
    log = fuse(lists, strategy, weights)
    return Ranking(
        hits=[hits[step.id] for step in log],
        backends=[
            each.model_copy(update={"backend": named(place, each.backend)})
            for place, ranking in places.items()
            for each in ranking.backends
        ],
        merge_log=[s.model_copy(update={"ranks": s.ranks | inner.get(s.id, {})}) for s in log],
        warnings=[warning for ranking in places.values() for warning in ranking.warnings],
        latency_ms={
            named(place, backend): latency
            for place, ranking in places.items()
            for backend, latency in ranking.latency_ms.items()
        },
    )
