"""From a query to its hits: each back end's ranking, their merger, and the chains on top."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ayextractor.config.search import SearchSettings
from ayextractor.core.models.passages import SearchHit
from ayextractor.retrieval import chains
from ayextractor.retrieval.explaining import Explainer
from ayextractor.retrieval.external import Reply
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.graph_search import graph_scores
from ayextractor.retrieval.inquiry import Inquiry, best
from ayextractor.retrieval.models import BackendResults, SearchResponse
from ayextractor.retrieval.snapshot import Scores

LEAST_DEPTH = 20
MULTIHOP = "multihop"

SCORERS: Mapping[str, Callable[[Inquiry], Scores]] = {
    "keyword": lambda inquiry: inquiry.bm25,
    "vector": lambda inquiry: inquiry.cosines,
    "graph": graph_scores,
}


@dataclass(frozen=True)
class _Ranking:
    scores: dict[int, float] = field(default_factory=dict)
    """By row, the best first."""
    latency_ms: float = 0
    raw: Any = None
    error: str | None = None


def depth_for(limit: int) -> int:
    """How many passages each back end is asked for."""
    return max(limit, LEAST_DEPTH)


def respond(
    inquiry: Inquiry, settings: SearchSettings, limit: int, replies: Mapping[str, Reply]
) -> SearchResponse:
    """`replies` are those of the external back ends. Any other that is named is passed over."""
    rankings: dict[str, _Ranking] = {}
    for name in settings.search_backends:
        if name in SCORERS:
            rankings[name] = _own(inquiry, name, depth_for(limit))
        elif name in replies:
            rankings[name] = _foreign(inquiry, replies[name])
    keyed = {
        name: {inquiry.passage(row).key: row for row in ranking.scores}
        for name, ranking in rankings.items()
    }
    rows = {key: row for found in keyed.values() for key, row in found.items()}
    lists = {name: list(found) for name, found in keyed.items()}
    log = fuse(lists, settings.search_merge_strategy, settings.search_weights)
    steps = {rows[step.id]: step for step in log}
    merged = {row: step.score for row, step in steps.items()}
    scores, explainer = _final(inquiry, merged, settings.search_max_hops, limit)
    hits = []
    for row, score in scores.items():
        ranks = steps[row].ranks if row in steps else {}
        backend = min(ranks, key=ranks.__getitem__, default=MULTIHOP)
        original = rankings[backend].scores[row] if ranks else score
        hits.append(_hit(inquiry, row, score, backend, original, explainer))
    return SearchResponse(
        query=inquiry.query,
        hits=hits,
        backends=[_results(inquiry, name, ranking) for name, ranking in rankings.items()],
        merge_log=log,
        warnings=[f"{name} is left out: {r.error}" for name, r in rankings.items() if r.error],
    )


def _final(
    inquiry: Inquiry, merged: dict[int, float], hops: int, limit: int
) -> tuple[dict[int, float], Explainer]:
    if not hops or not merged:
        return dict(islice(merged.items(), limit)), Explainer(inquiry, {})
    levels = chains.grow(inquiry, merged, hops, chains.fitted_weights())
    likely = {c: p for level in levels[1:] for c, p in chains.likeliest(level).items()}
    return chains.ranked(levels, limit), Explainer(inquiry, likely)


def _own(inquiry: Inquiry, name: str, depth: int) -> _Ranking:
    began = time.perf_counter()
    scores = SCORERS[name](inquiry)
    rows = best(scores, depth)
    found = dict(zip(rows.tolist(), scores[rows].tolist(), strict=True))
    return _Ranking(found, (time.perf_counter() - began) * 1000)


def _foreign(inquiry: Inquiry, reply: Reply) -> _Ranking:
    """A server may lag behind the library, and a plugin may ignore the filters."""
    found: dict[int, float] = {}
    for match in reply.matches:
        row = inquiry.index.row_of(inquiry.db, match.id)
        if row is not None and (inquiry.allowed is None or inquiry.allowed[row]):
            found.setdefault(row, match.score)
    raw = [{"id": match.id, "score": match.score, "raw": match.raw} for match in reply.matches]
    return _Ranking(found, reply.latency_ms, raw, reply.error)


def _results(inquiry: Inquiry, name: str, ranking: _Ranking) -> BackendResults:
    top = max(ranking.scores.values(), default=0)
    hits = [
        _hit(inquiry, row, score / top if top > 0 and score > 0 else 0, name, score)
        for row, score in ranking.scores.items()
    ]
    return BackendResults(
        backend=name,
        hits=hits,
        latency_ms=round(ranking.latency_ms, 3),
        raw=ranking.raw,
        error=ranking.error,
    )


def _hit(
    inquiry: Inquiry,
    row: int,
    score: float,
    backend: str,
    original: float,
    why: Explainer | None = None,
) -> SearchHit:
    stored = inquiry.passage(row)
    return SearchHit(
        **vars(stored.passage) | {"id": stored.key},
        document_id=stored.document.document_id,
        filename=stored.document.filename,
        title=stored.document.title,
        score=round(score, 6),
        backend=backend,
        original_score=round(original, 6),
        connections=why.connections(row) if why else [],
        highlights=why.highlights(row) if why else [],
    )
