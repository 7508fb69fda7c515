"""Multi-hop ranking: a passage is as likely as the chains that it stands in.

A chain is good if its passages are linked by names and together match the whole query. All pairs
compete in one softmax. The likeliest then either stop, or grow by one passage at a time.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ayextractor.library.passage_rows import Mask, Rows, Scores
from ayextractor.retrieval.coverage import Coverage
from ayextractor.retrieval.features import Signals, first_signals, step_signals
from ayextractor.retrieval.links import LINK_SIGNALS, links_from
from ayextractor.retrieval.query_state import QueryState, best

SEEDS, BEAM = 8, 5
BY_WORDS, BY_MEANING, BY_LINKS = 150, 50, 80
"""How many passages are tried as the next of a chain; the last is for each of its passages."""
LEAST_LIKELY = 0.02
RERANKER_WEIGHT = 0.3
"""Of the best score among a chain's passages. The model cannot judge a later step."""
UNRELATED_PENALTY = 10
"""The fit, on large libraries, never sees a chain that has only unrelated passages to take."""
LEAST_CHAINED, MOST_CHAINED, CHAINED_WITHOUT_RERANKER = 0.1, 0.85, 2 / 3
WEIGHTS = Path(__file__).with_name("weights.json")
PARTS = ("first", "second", "later")

Chain = tuple[int, ...]
Weights = Mapping[str, Mapping[str, float]]
"""By signal, for each of `PARTS`, for a passage `alone`, and for whether a query is `chained`."""


@dataclass(frozen=True)
class Level:
    """Each of some chains, followed by each of some passages."""

    chains: list[Chain]
    rows: Rows
    signals: Signals
    chances: Scores


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def grow(
    state: QueryState, merged: Mapping[int, float], hops: int, weights: Weights
) -> list[Level]:
    """A level for each length of chain. `merged` has the back ends' passages, the best first."""
    coverage, rows = Coverage(state), np.fromiter(merged, np.intp)
    signals = first_signals(coverage.candidates(rows), np.fromiter(merged.values(), np.float32))
    scores = _weighed(signals, weights["first"], (1, len(rows)))
    chances = _softmax(scores + RERANKER_WEIGHT * state.relevance(rows))
    levels = [Level([()], rows, signals, chances)]
    chains: dict[Chain, float] = {(int(rows[at]),): 1 for at in best(chances[0], SEEDS)}
    pool = [rows[:BY_WORDS], best(state.bm25, BY_WORDS), best(state.closeness, BY_MEANING)]
    while chains and len(levels) < hops:
        members = np.unique(list(chains))
        linked = (_promising(state, coverage, row) for row in members.tolist())
        rows = np.unique(np.concatenate([*pool, members, *linked]))
        if len(rows) == len(levels):
            break
        places = rows.searchsorted(list(chains))
        signals = step_signals(state, coverage.candidates(rows), places)
        scores = _weighed(signals, weights[PARTS[min(len(levels), 2)]], (len(chains), len(rows)))
        if len(levels) == 1:
            relevance = state.relevance(rows)
            scores += RERANKER_WEIGHT * np.maximum(relevance[places], relevance)
        scores -= UNRELATED_PENALTY * _are_unrelated(signals)
        np.put_along_axis(scores, places, -np.inf, axis=1)
        chances = _softmax(scores) if len(levels) == 1 else _unless_complete(scores, chains)
        levels.append(Level(list(chains), rows, signals, chances))
        chains = likeliest(levels[-1])
    return levels


def likeliest(level: Level) -> dict[Chain, float]:
    """The same passages in another order are the same chain."""
    orders: dict[frozenset[int], Chain] = {}
    chances: defaultdict[Chain, float] = defaultdict(float)
    for place in best(level.chances.ravel(), 4 * BEAM).tolist():
        at, column = divmod(place, len(level.rows))
        chain = (*level.chains[at], int(level.rows[column]))
        chances[orders.setdefault(frozenset(chain), chain)] += float(level.chances[at, column])
    ranking = sorted(chances.items(), key=lambda item: -item[1])[:BEAM]
    return {chain: chance for chain, chance in ranking if chance >= LEAST_LIKELY}


def ranked(
    state: QueryState, levels: Sequence[Level], weights: Weights, limit: int
) -> dict[int, float]:
    """The likeliest passages, each with its chance of being the answer or a step towards it."""
    rows = [level.rows for level in levels]
    own = weights["alone" if state.reranked else "alone without reranker"]
    alone = _softmax(_weighed(alone_signals(state, levels[0]), own, (1, len(rows[0]))))[0]
    chained = _chained(state, levels[1], weights["chained"]) if levels[1:] else 0
    chances = [(1 - chained) * alone, *(chained * each.chances.sum(axis=0) for each in levels[1:])]
    for pairs in levels[1:2]:
        rows.append(np.ravel(pairs.chains))
        chances.append(chained * pairs.chances.sum(axis=1))
    distinct, places = np.unique(np.concatenate(rows), return_inverse=True)
    totals = np.bincount(places, np.concatenate(chances)).astype(np.float32)
    return {int(distinct[at]): float(totals[at]) for at in best(totals, limit)}


def alone_signals(state: QueryState, first: Level) -> Signals:
    return first.signals | {"reranker": state.relevance(first.rows)}


def chained_signals(state: QueryState, pairs: Level) -> dict[str, float]:
    """The mean of each signal over the pairs, weighted by their chances."""
    means = {name: float((own * pairs.chances).sum()) for name, own in pairs.signals.items()}
    return means | {"reranker": max(state.reranked.values())}


def _chained(state: QueryState, pairs: Level, weights: Mapping[str, float]) -> float:
    """The chance that the query needs several passages. It is kept away from 0 and 1."""
    if not state.reranked:
        return CHAINED_WITHOUT_RERANKER
    signals = chained_signals(state, pairs)
    odds = sum(weight * signals[name] for name, weight in weights.items())
    return LEAST_CHAINED + (MOST_CHAINED - LEAST_CHAINED) * (1 + math.tanh(odds / 2)) / 2


def _are_unrelated(signals: Signals) -> Mask:
    """No name links the two, and one of them adds none of the query's words to the other."""
    is_linked = sum(signals[name] for name in LINK_SIGNALS) > 0
    is_needed = (signals["adds: words"] > 0) & (signals["so far: words"] > 0)
    return np.asarray(~(is_linked | is_needed))


def _promising(state: QueryState, coverage: Coverage, row: int) -> Rows:
    links = links_from(state, row)
    promise = state.filtered(links.strengths + coverage.roughly(links.rows), links.rows)
    return links.rows[best(promise, BY_LINKS)]


def _weighed(signals: Signals, weights: Mapping[str, float], shape: tuple[int, int]) -> Scores:
    scores = np.zeros(shape, np.float32)
    for name, weight in weights.items():
        scores += weight * signals[name]
    return scores


def _softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def _unless_complete(scores: Scores, chains: Mapping[Chain, float]) -> Scores:
    """Each chain shares its chance between stopping, whose score is 0, and its next passages."""
    odds = np.exp(np.minimum(scores, 60))
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    return np.asarray(shares * np.fromiter(chains.values(), np.float32)[:, None])
