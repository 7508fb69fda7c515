"""From a query to its hits: each back end's ranking, their merger, the reranker and chains."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.models.passages import SearchHit
from ayextractor.library.passage_rows import Scores
from ayextractor.retrieval import chains, reranking
from ayextractor.retrieval.explanations import Explainer
from ayextractor.retrieval.external import BackendReply
from ayextractor.retrieval.fusion import fuse
from ayextractor.retrieval.graph_search import graph_scores
from ayextractor.retrieval.identifiers import exact_rows
from ayextractor.retrieval.models import BackendResults, SearchResponse
from ayextractor.retrieval.query_state import QueryState, best

LEAST_DEPTH = 30
WEAKEST_SCORE = 0.2
MULTIHOP = "multihop"

SCORERS: Mapping[str, Callable[[QueryState], Scores]] = {
    "keyword": lambda state: state.bm25,
    "vector": lambda state: state.closeness,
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
    state: QueryState,
    settings: Settings,
    limit: int,
    replies: Mapping[str, BackendReply],
    *,
    exploring: bool = False,
) -> SearchResponse:
    """`replies` are those of the external back ends. Any other that is named is passed over.

    If `exploring`, the closest passages are given even where none matches, and links are followed
    even from a passage that has all of a short query.
    """
    rankings: dict[str, _Ranking] = {}
    for name in settings.search_backends:
        if name in SCORERS:
            rankings[name] = _built_in(state, name, depth_for(limit))
        elif name in replies:
            rankings[name] = _external(state, replies[name])
    keyed = {
        name: {state.passage(row).hit.id: row for row in ranking.scores}
        for name, ranking in rankings.items()
    }
    rows = {key: row for found in keyed.values() for key, row in found.items()}
    lists = {name: list(found) for name, found in keyed.items()}
    log = fuse(lists, settings.search_merge_strategy, settings.search_weights)
    steps = {rows[step.id]: step for step in log}
    merged = {row: step.score for row, step in steps.items()}
    warnings = [f"{name} is left out: {r.error}" for name, r in rankings.items() if r.error]
    exact = exact_rows(state) if "keyword" in rankings else []
    # The graph back end proposes later steps, which do not answer the query by themselves.
    direct = {name: ids for name, ids in lists.items() if name != "graph"} or lists
    shortlist = fuse(direct, settings.search_merge_strategy, settings.search_weights)
    try:
        rerank(state, [*exact, *(rows[step.id] for step in shortlist)], settings)
    except ModelUnavailable as error:
        warnings.append(f"the hits were not reranked: {error}")
    hops = settings.search_max_hops
    if not exploring and state.is_short_and_matched:
        hops = min(hops, 1)
    # A vector store always has nearest neighbours, so its matches prove nothing.
    matched = any(r.matches for name, r in replies.items() if name != settings.vector_db_type)
    if not (exploring or exact or matched) and state.matches_nothing:
        merged = {}
    scores, explainer = _final(state, merged, exact, hops, limit)
    hits = []
    for row, score in scores.items():
        ranks = steps[row].ranks if row in steps else {}
        backend = min(ranks, key=ranks.__getitem__, default="keyword" if row in exact else MULTIHOP)
        original = rankings[backend].scores[row] if ranks else score
        hits.append(_hit(state, row, score, backend, original, explainer))
    return SearchResponse(
        query=state.query,
        hits=hits,
        backends=[_results(state, name, ranking) for name, ranking in rankings.items()],
        merge_log=log,
        warnings=warnings,
    )


def rerank(state: QueryState, rows: Sequence[int], settings: Settings) -> None:
    if rows := list(dict.fromkeys(rows))[: settings.search_rerank_depth]:
        found = [state.passage(row).hit for row in rows]
        headings = (h for each in found for h in (each.section, each.caption) if h)
        texts = (reranking.as_read(each, state.synonyms) for each in found)
        scores = reranking.scores(reranking.question_in(state.query, headings), texts, settings)
        state.reranked = dict(zip(rows, scores, strict=False))


def _final(
    state: QueryState, merged: dict[int, float], exact: list[int], hops: int, limit: int
) -> tuple[dict[int, float], Explainer]:
    """By row, the hits' scores. Those with the query's identifiers come before all others."""
    merged = merged | {row: 0 for row in exact if row not in merged}
    chances, likely = merged, {}
    if merged and (hops or state.reranked):
        weights = chains.fitted_weights()
        levels = chains.grow(state, merged, hops, weights)
        likely = {c: p for level in levels[1:] for c, p in chains.likeliest(level).items()}
        chances = chains.ranked(state, levels, weights, state.index.size if exact else limit)
        top, strength = max(chances.values()), _strength(state)
        # Chances fall too steeply to be read, so the score follows their logarithm.
        chances = {row: strength / (1 - math.log(p / top)) for row, p in chances.items()}
    if exact:
        chances = {row: (score + (row in exact)) / 2 for row, score in chances.items()}
    order = sorted(chances.items(), key=lambda item: -item[1])
    return dict(order[:limit]), Explainer(state, likely)


def _strength(state: QueryState) -> float:
    """The first hit's score, which is low where the reranker finds no answer anywhere."""
    odds = max(state.reranked.values(), default=math.inf)
    return WEAKEST_SCORE + (1 - WEAKEST_SCORE) * reranking.strength(odds)


def _built_in(state: QueryState, name: str, depth: int) -> _Ranking:
    began = time.perf_counter()
    scores = SCORERS[name](state)
    rows = best(scores, depth)
    shown = state.cosines if name == "vector" else scores
    found = dict(zip(rows.tolist(), shown[rows].tolist(), strict=True))
    return _Ranking(found, (time.perf_counter() - began) * 1000)


def _external(state: QueryState, reply: BackendReply) -> _Ranking:
    """A server may lag behind the library, and a plugin may ignore the filters."""
    found: dict[int, float] = {}
    for match in reply.matches:
        row = state.index.row_of(state.db, match.id)
        if row is not None and (state.allowed is None or state.allowed[row]):
            found.setdefault(row, match.score)
    raw = [{"id": match.id, "score": match.score, "raw": match.raw} for match in reply.matches]
    return _Ranking(found, reply.latency_ms, raw, reply.error)


def _results(state: QueryState, name: str, ranking: _Ranking) -> BackendResults:
    top = max(ranking.scores.values(), default=0)
    hits = [
        _hit(state, row, score / top if top > 0 and score > 0 else 0, name, score)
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
    state: QueryState,
    row: int,
    score: float,
    backend: str,
    original: float,
    why: Explainer | None = None,
) -> SearchHit:
    return state.passage(row).hit.model_copy(
        update={
            "score": round(float(score), 6),
            "reranker_score": state.reranked.get(row),
            "backend": backend,
            "original_score": round(float(original), 6),
            "connections": why.connections(row) if why else [],
            "highlights": why.highlights(row) if why else [],
        }
    )
