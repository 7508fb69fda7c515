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

from ayextractor.retrieval.inquiry import Inquiry, best
from ayextractor.retrieval.links import links_from
from ayextractor.retrieval.matching import Matching
from ayextractor.retrieval.signals import Signals, first_signals, step_signals
from ayextractor.retrieval.snapshot import Rows, Scores

SEEDS, BEAM = 8, 5
BY_WORDS, BY_MEANING, BY_LINKS = 150, 50, 80
"""How many passages are tried as the next of a chain; the last is for each of its passages."""
LEAST_LIKELY = 0.02
ALONE = 0.5
"""What being the answer alone counts for, beside 1 for being in the pair that is."""
ALONE_WEIGHTS = {"words at all": 8.0, "meaning": 6.5}
WEIGHTS = Path(__file__).with_name("weights.json")
PARTS = ("first", "second", "later")

Chain = tuple[int, ...]
Weights = Mapping[str, Mapping[str, float]]
"""For each of `PARTS`, by signal."""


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


def grow(inquiry: Inquiry, merged: Mapping[int, float], hops: int, weights: Weights) -> list[Level]:
    """A level for each length of chain. `merged` has the back ends' passages, the best first."""
    matching, rows = Matching(inquiry), np.fromiter(merged, np.intp)
    signals = first_signals(matching.candidates(rows), np.fromiter(merged.values(), np.float32))
    chances = _softmax(_weighed(signals, weights["first"], (1, len(rows))))
    levels = [Level([()], rows, signals, chances)]
    chains: dict[Chain, float] = {(int(rows[at]),): 1 for at in best(chances[0], SEEDS)}
    pool = [rows[:BY_WORDS], best(inquiry.bm25, BY_WORDS), best(inquiry.cosines, BY_MEANING)]
    while chains and len(levels) < hops:
        members = np.unique(list(chains))
        linked = (_promising(inquiry, matching, row) for row in members.tolist())
        rows = np.unique(np.concatenate([*pool, members, *linked]))
        if len(rows) == len(levels):
            break
        places = rows.searchsorted(list(chains))
        signals = step_signals(inquiry, matching.candidates(rows), places)
        scores = _weighed(signals, weights[PARTS[min(len(levels), 2)]], (len(chains), len(rows)))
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


def ranked(levels: Sequence[Level], limit: int) -> dict[int, float]:
    """The likeliest passages, each with a score from 0 to 1."""
    rows = [level.rows for level in levels]
    alone = _softmax(_weighed(levels[0].signals, ALONE_WEIGHTS, (1, len(rows[0]))))
    chances = [ALONE * alone[0], *(level.chances.sum(axis=0) for level in levels[1:])]
    for pairs in levels[1:2]:
        rows.append(np.ravel(pairs.chains))
        chances.append(pairs.chances.sum(axis=1))
    distinct, places = np.unique(np.concatenate(rows), return_inverse=True)
    totals = np.bincount(places, np.concatenate(chances)).astype(np.float32)
    top = max(float(totals.max()), ALONE + (len(levels) > 1))
    # Chances fall too steeply to be read, so the score follows their logarithm.
    return {
        int(distinct[at]): 1 / (1 - math.log(float(totals[at]) / top)) for at in best(totals, limit)
    }


def _promising(inquiry: Inquiry, matching: Matching, row: int) -> Rows:
    links = links_from(inquiry, row)
    promise = inquiry.filtered(links.strengths + matching.roughly(links.rows), links.rows)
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
