"""Merging several rankings into one. Only ranks count, since raw scores do not compare."""

from collections.abc import Mapping, Sequence

from ayextractor.config.search import MergeStrategy
from ayextractor.retrieval.models import MergeStep

RRF_K = 60

Ranks = dict[str, dict[str, int]]


def fuse(
    rankings: Mapping[str, Sequence[str]],
    strategy: MergeStrategy = "rrf",
    weights: Mapping[str, float] | None = None,
    limit: int | None = None,
) -> list[MergeStep]:
    """Merge lists of ids, given by back end and the best first. Scores run from 1 down to 0.

    `rrf` sums 1 / (60 + rank), and `weighted` multiplies each term by its back end's weight, 1
    unless given. `interleave` lets the back ends take turns, and `union` appends one list to the
    other. Equal sums go to the better single rank, then to the earlier back end.
    """
    ranks: Ranks = {}
    for backend, ids in rankings.items():
        for rank, id in enumerate(dict.fromkeys(ids), start=1):
            ranks.setdefault(id, {})[backend] = rank
    if strategy in ("rrf", "weighted"):
        given = (weights or {}) if strategy == "weighted" else {}
        scored = _reciprocal(ranks, {b: given.get(b, 1.0) for b, ids in rankings.items() if ids})
    else:
        order = _in_turns(rankings, ranks) if strategy == "interleave" else list(ranks)
        scored = [(id, (RRF_K + 1) / (RRF_K + rank)) for rank, id in enumerate(order, start=1)]
    return [
        MergeStep(id=id, rank=rank, score=round(score, 6), ranks=ranks[id])
        for rank, (id, score) in enumerate(scored[:limit], start=1)
    ]


def _reciprocal(ranks: Ranks, weights: Mapping[str, float]) -> list[tuple[str, float]]:
    best = sum(weights.values()) / (RRF_K + 1) or 1.0
    scores = {
        id: sum(weights[backend] / (RRF_K + rank) for backend, rank in found.items()) / best
        for id, found in ranks.items()
    }
    return sorted(scores.items(), key=lambda it: (-round(it[1], 12), min(ranks[it[0]].values())))


def _in_turns(rankings: Mapping[str, Sequence[str]], ranks: Ranks) -> list[str]:
    """In its turn, a back end gives its best item that no other has given."""
    taken: dict[str, None] = {}
    queues = [iter(ids) for ids in rankings.values()]
    while len(taken) < len(ranks):
        for queue in queues:
            if (id := next((id for id in queue if id not in taken), None)) is not None:
                taken[id] = None
    return list(taken)
