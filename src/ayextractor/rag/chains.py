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

from ayextractor.rag.inquiry import Inquiry, best
from ayextractor.rag.links import LINK_SIGNALS, links_from
from ayextractor.rag.matching import COVERS, OWN_SIGNALS, Candidates, Matching
from ayextractor.rag.snapshot import Rows, Scores

SEEDS = 8
POOL = 150
BEAM = 5
LEAST_LIKELY = 0.02
ALONE = 0.3
WEIGHTS = Path(__file__).with_name("weights.json")

FIRST_SIGNALS = (*COVERS, *OWN_SIGNALS, "merged")
STEP_SIGNALS = (
    *(f"so far: {name}" for name in (*COVERS, "vector")),
    *(f"adds: {name}" for name in COVERS),
    *OWN_SIGNALS,
    *LINK_SIGNALS,
    "alike",
    "adds: vector",
    "linked to all",
    "linked to last",
    "linked and adds",
    "home and adds",
    "home and vector",
    "step",
    "fourth",
)

Chain = tuple[int, ...]


@dataclass(frozen=True)
class Weights:
    first: Scores
    pair: Scores
    longer: Scores


@dataclass(frozen=True)
class Level:
    """Each of some chains, followed by each of some passages."""

    chains: list[Chain]
    rows: Rows
    signals: Scores
    """By signal, chain and passage."""
    is_open: Scores
    chances: Scores


@cache
def fitted_weights() -> Weights:
    stored = json.loads(WEIGHTS.read_bytes())
    named = {"first": FIRST_SIGNALS, "pair": STEP_SIGNALS, "longer": STEP_SIGNALS}
    return Weights(
        *(np.array([stored[part].get(s, 0) for s in named[part]], np.float32) for part in named)
    )


def ranked(levels: Sequence[Level], limit: int) -> dict[int, float]:
    """The likeliest passages, each with a score from 0 to 1."""
    rows = [level.rows for level in levels]
    chances = [level.chances.sum(axis=0) for level in levels]
    chances[0] = chances[0] * ALONE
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


def grow(inquiry: Inquiry, merged: Mapping[int, float], hops: int, weights: Weights) -> list[Level]:
    matching = Matching(inquiry)
    rows = np.fromiter(merged, np.intp)
    found = matching.candidates(rows)
    signals = np.vstack([found.covers.sum(axis=1), found.own, [*merged.values()]], dtype=np.float32)
    signals = signals[:, None]
    levels = [
        Level(
            [()],
            rows,
            signals,
            np.ones((1, len(rows)), bool),
            _softmax(np.tensordot(weights.first, signals, 1)),
        )
    ]
    pool = np.concatenate([rows[:POOL], best(inquiry.bm25, POOL), best(inquiry.cosines, POOL // 3)])
    chains = {(int(rows[at]),): 1.0 for at in best(levels[0].chances[0], SEEDS)}
    while chains and len(levels) < hops:
        members = [row for chain in chains for row in chain]
        linked = [links_from(inquiry, row).rows for row in dict.fromkeys(members)]
        rows = np.unique(np.concatenate([pool, members, *linked]))
        if inquiry.allowed is not None:
            rows = rows[inquiry.allowed[rows]]
        places = rows.searchsorted(list(chains))
        signals = _steps(inquiry, matching.candidates(rows), places)
        is_open = (places[:, :, None] != np.arange(len(rows))).all(axis=1)
        if not is_open.any():
            break
        scores = np.tensordot(weights.pair if len(levels) == 1 else weights.longer, signals, 1)
        scores[~is_open] = -np.inf
        if len(levels) == 1:
            chances = _softmax(scores)
        else:
            odds = np.exp(scores.clip(max=50))
            chances = (
                odds / (1 + odds.sum(axis=1, keepdims=True)) * np.array([*chains.values()])[:, None]
            )
        levels.append(Level(list(chains), rows, signals, is_open, chances))
        chains = likeliest(levels[-1], BEAM)
    return levels


def likeliest(level: Level, count: int) -> dict[Chain, float]:
    """The same passages in another order are the same chain."""
    orders: dict[frozenset[int], Chain] = {}
    chances: defaultdict[Chain, float] = defaultdict(float)
    for place in best(level.chances.ravel(), 4 * count).tolist():
        at, column = divmod(place, len(level.rows))
        chain = (*level.chains[at], int(level.rows[column]))
        chances[orders.setdefault(frozenset(chain), chain)] += float(level.chances[at, column])
    ranked = sorted(chances.items(), key=lambda item: -item[1])[:count]
    return {chain: chance for chain, chance in ranked if chance >= LEAST_LIKELY}


def _steps(inquiry: Inquiry, found: Candidates, places: Rows) -> Scores:
    rows = found.rows
    covered = found.covers[:, :, places].max(axis=3)
    adds = np.stack(
        [(found.covers - covered[:, :, at, None]).clip(0).sum(axis=1) for at in range(len(places))],
        1,
    )
    members, which = np.unique(places, return_inverse=True)
    each = np.zeros((len(members), len(LINK_SIGNALS), len(rows)), np.float32)
    for table, row in zip(each, rows[members].tolist(), strict=True):
        links = links_from(inquiry, row)
        columns = rows.searchsorted(links.rows).clip(max=len(rows) - 1)
        flat = (np.arange(len(table))[:, None] * len(rows) + columns).ravel()
        np.maximum.at(table.ravel(), flat, (links.signals * (rows[columns] == links.rows)).ravel())
    each = each[which]
    links = each.max(axis=1).transpose(1, 0, 2)
    vector = found.own[1]
    alike = rest = np.zeros(adds.shape[1:], np.float32)
    if inquiry.vector is not None:
        vectors = inquiry.index.vectors(inquiry.db, len(inquiry.vector))[rows]
        among = (vectors[members] @ vectors.T)[which]
        alike = among.max(axis=1)
        rest = (among * vector[places][:, :, None]).max(axis=1)
    so_far = np.vstack([covered.sum(axis=1), vector[places].mean(axis=1)])
    home = np.maximum(links[0], links[1])
    signals = np.empty((len(STEP_SIGNALS), *alike.shape), np.float32)
    parts = [
        *so_far[:, :, None],
        *adds,
        *found.own,
        *links,
        alike,
        rest,
        each[:, :, 5].min(axis=1) * (places.shape[1] > 1),
        each[:, -1, :2].max(axis=1) * (places.shape[1] > 1),
        links[5] * adds[1],
        home * adds[1],
        home * vector,
        1,
        places.shape[1] == 3,
    ]
    for signal, part in zip(signals, parts, strict=True):
        signal[:] = part
    return signals


def _softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum(), np.float32)
