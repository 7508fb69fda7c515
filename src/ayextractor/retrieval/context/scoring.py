"""An entity's scores apart from the query's words: the composite score and PageRank."""

from collections.abc import Mapping, Sequence

import networkx as nx

from ayextractor.config.retrieval import RetrievalSettings
from ayextractor.models.compute.graphs import pagerank


def ppr_score(
    graph: "nx.Graph[str]",
    seed_entities: Sequence[str] | Mapping[str, float],
    alpha: float = 0.15,
    max_iter: int = 100,
    backend: str = "networkx",
) -> dict[str, float]:
    """Personalized PageRank, scaled so that the best node has 1. Empty without a known seed.

    `alpha` is the chance of jumping back to a seed. Edges are walked in both directions.
    """
    given = seed_entities if isinstance(seed_entities, Mapping) else dict.fromkeys(seed_entities, 1)
    ranks = pagerank(graph, given, 1 - alpha, backend, max_iter)
    best = max(ranks.values(), default=1)
    return {node: rank / best for node, rank in ranks.items()}


def composite_score(
    confidence: float,
    salience: float,
    staleness: float,
    corroboration: int,
    settings: RetrievalSettings,
) -> float:
    """From 0 to 1, whatever the weights add up to."""
    parts = (
        (settings.scoring_w_confidence, confidence),
        (settings.scoring_w_salience, salience),
        (settings.scoring_w_freshness, 1 - staleness),
        (
            settings.scoring_w_corroboration,
            min(corroboration / settings.scoring_corroboration_cap, 1),
        ),
    )
    return sum(weight * value for weight, value in parts) / (sum(w for w, _ in parts) or 1)
