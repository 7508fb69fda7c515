"""The few claims that the page shows before the reader has asked for any."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import networkx as nx

from ayextractor.core.models import Claim
from ayextractor.report.payload import ranked_entities

KEY_FACTS = 12
FACTS_PER_ENTITY = 3
EASY_LENGTH = 220
"""In characters, of a claim and its quote together. More counts against it, in proportion."""
EDGE_BONUS = 2.0
"""A claim that joins two entities is more often a whole thought than one about a single entity."""
INDIRECT_PENALTY = 0.6


def key_facts(graph: "nx.MultiDiGraph[str]", claims: Sequence[Claim]) -> list[Claim]:
    """Confident, short claims about salient entities, with no entity or sentence dominating."""
    entities_of: defaultdict[str, list[str]] = defaultdict(list)
    for entity in ranked_entities(graph):
        for claim_id in graph.nodes[entity].get("claim_ids", ()):
            entities_of[claim_id].append(entity)
    on_edges = {
        claim_id
        for source, target, edge in graph.edges(data=True)
        for claim_id in edge.get("claim_ids", ())
        if {source, target} <= set(entities_of[claim_id])
    }

    def rank(claim: Claim) -> tuple[float, int, str]:
        weight = sum((graph.nodes[e].get("salience") or 0) ** 0.5 for e in entities_of[claim.id])
        bonus = EDGE_BONUS if claim.id in on_edges else 1
        return -(1 + weight) * bonus * _clarity(claim), claim.evidence.start, claim.id

    chosen: dict[int, Claim] = {}
    shown: Counter[str] = Counter()
    said: set[str] = set()
    for claim in sorted(claims, key=rank):
        entities = entities_of[claim.id]
        is_known = claim.evidence.start in chosen or claim.sentence in said
        if is_known or any(shown[e] >= FACTS_PER_ENTITY for e in entities):
            continue
        said.add(claim.sentence)
        chosen[claim.evidence.start] = claim
        shown.update(entities)
        if len(chosen) == KEY_FACTS:
            break
    return list(chosen.values())


def _clarity(claim: Claim) -> float:
    brevity = min(1, EASY_LENGTH / (len(claim.sentence) + len(claim.evidence.quote)))
    direct = claim.origin == "stated" and claim.modality not in ("reported", "conditional")
    return claim.confidence * brevity * (1 if direct else INDIRECT_PENALTY)
