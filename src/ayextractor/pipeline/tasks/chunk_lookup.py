"""Search among the passages of the run itself, in memory."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ayextractor.core.models import Passage
from ayextractor.engine.context import Context
from ayextractor.pipeline.model_effects import embed
from ayextractor.pipeline.outputs import PassageVectors

SCORE_DIGITS = 3
"""Scores are rounded before they are ranked, so that no processor's last digits change a rank."""


@dataclass(frozen=True)
class Lookup:
    query: str
    before: int | None = None
    """Only passages that end by this offset are searched."""


async def chunk_lookup(
    ctx: Context,
    passages: Sequence[Passage],
    vectors: PassageVectors,
    lookups: Sequence[Lookup],
    max_results: int = 3,
) -> list[list[Passage]]:
    """The passages closest in meaning to each query, the closest first."""
    matrix = vectors.matrix
    if not len(matrix):
        return [[] for _ in lookups]
    queries = await embed(ctx, [lookup.query for lookup in lookups], queries=True)
    hits = []
    for lookup, query in zip(lookups, queries, strict=True):
        searched = len(passages)
        if lookup.before is not None:
            searched = bisect_right(passages, lookup.before, key=lambda passage: passage.end)
        scores = np.round(matrix[:searched] @ query.astype(np.float64), SCORE_DIGITS)
        best = np.argsort(-scores, kind="stable")[:max_results]
        hits.append([passages[index] for index in best])
    return hits
