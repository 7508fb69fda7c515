"""Staleness, which follows from a fact's age whenever it is read and so never piles up."""

from datetime import UTC, datetime
from math import log2

from ayextractor.library.consolidation.reports import DecayReport
from ayextractor.library.corpus import Corpus

STALE_HALFLIVES_TO_PRUNING = 2


def apply_decay(
    corpus: Corpus,
    halflife_days: float = 90,
    prune_threshold: float = 0.2,
) -> DecayReport:
    """Mark what has one source and has not been said again for long. Nothing is deleted."""
    now = datetime.now(UTC)
    stale_after = -log2(1 - prune_threshold)
    items = [*corpus.cnodes.values(), *corpus.xedges.values()]
    for item in items:
        halflives = max((now - item.last_updated_at).days, 0) / halflife_days
        item.staleness = round(1 - 0.5**halflives, 4)
        item.stale = item.corroboration <= 1 and halflives > stale_after
        item.pruned = item.stale and halflives > stale_after + STALE_HALFLIVES_TO_PRUNING
    return DecayReport(
        recalculated=len(items),
        marked_stale=sum(item.stale for item in items),
        pruned=sum(item.pruned for item in items),
    )
