"""The few claims that the page shows before the reader has asked for any."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import networkx as nx

from ayextractor.core.models import Claim
from ayextractor.report.payload import ranked_entities

KEY_FACTS = 12
FACTS_PER_ENTITY = 3
EASY_QUOTE_LENGTH = 220
"""In characters. A longer quote counts for less, in proportion."""


def key_facts(graph: "nx.MultiDiGraph[str]", claims: Sequence[Claim]) -> list[Claim]:
    """Confident, short claims about salient entities, with no entity or sentence dominating."""
    entities_of: defaultdict[str, list[str]] = defaultdict(list)
    for entity in ranked_entities(graph):
        for claim_id in graph.nodes[entity].get("claim_ids", ()):
            entities_of[claim_id].append(entity)

    def rank(claim: Claim) -> tuple[float, int, str]:
        weight = sum((graph.nodes[e].get("salience") or 0) ** 0.5 for e in entities_of[claim.id])
        brevity = min(1, EASY_QUOTE_LENGTH / len(claim.evidence.quote))
        return -(1 + weight) * claim.confidence * brevity, claim.evidence.start, claim.id

    chosen: dict[int, Claim] = {}
    shown: Counter[str] = Counter()
    for claim in sorted(claims, key=rank):
        entities = entities_of[claim.id]
        if claim.evidence.start in chosen or any(shown[e] >= FACTS_PER_ENTITY for e in entities):
            continue
        chosen[claim.evidence.start] = claim
        shown.update(entities)
        if len(chosen) == KEY_FACTS:
            break
    return list(chosen.values())
