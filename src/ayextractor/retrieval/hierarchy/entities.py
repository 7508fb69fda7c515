"""The entity tier: personalized PageRank and the composite score, fused with the query's match."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import networkx as nx

from ayextractor.library.corpus_reader import Use, uses_of
from ayextractor.library.database import column
from ayextractor.library.fingerprint_table import source_groups
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.hierarchy.naming import Name
from ayextractor.retrieval.hierarchy.relevance import DIGITS
from ayextractor.retrieval.hierarchy.scope import Scope
from ayextractor.retrieval.hierarchy.scoring import composite_score, ppr_score

MATCHED_SEED_WEIGHT = 0.15
"""Of an entity that the query does not name, beside 1 for one that it does."""
CANDIDATES_PER_PLACE = 3
SHARE_OF_BEST = 0.25
NAMED_NEIGHBOURS = 3


@dataclass(frozen=True)
class Entity:
    id: str
    uses: list[Use]
    """The use that says most comes first."""
    score: float
    is_named: bool
    """Whether the query names it."""

    @property
    def name(self) -> str:
        return self.uses[0].member.canonical_name

    @property
    def document_ids(self) -> list[str]:
        return list(dict.fromkeys(use.document_id for use in self.uses))


def seeds_of(names: Sequence[Name], matched: Mapping[str, float]) -> dict[str, float]:
    seeds = {entity: MATCHED_SEED_WEIGHT * score for entity, score in matched.items()}
    for name in names:
        seeds |= dict.fromkeys(name.entities, name.weight / len(name.entities))
    return seeds


def rank_entities(
    scope: Scope, graph: "nx.Graph[str]", names: Sequence[Name], matched: Mapping[str, float]
) -> list[Entity]:
    """`matched` says how well the text about an entity answers the query."""
    settings = scope.settings
    count = settings.rag_retrieval_top_k_entities
    seeds = seeds_of(names, matched)
    walked = ppr_score(graph, seeds, settings.rag_ppr_alpha, backend=settings.networkx_backend)
    best = max(matched.values(), default=0) or 1
    asked = {entity: 0.6 * score / best for entity, score in matched.items()}
    for name in names:
        asked |= {entity: max(name.weight, asked.get(entity, 0)) for entity in name.entities}
    candidates = sorted(walked, key=lambda entity: -walked[entity] - asked.get(entity, 0))
    uses = uses_of(scope.db, candidates[: CANDIDATES_PER_PLACE * count])
    weight = settings.rag_composite_weight
    scores = {
        entity: (weight * standing + (1 - weight) * walked[entity] + asked.get(entity, 0)) / 2
        for entity, standing in _standings(scope, uses).items()
    }
    return _best(uses, scores, count, {entity for name in names for entity in name.entities})


def foremost_entities(scope: Scope) -> list[Entity]:
    """For a query that names nothing: those that the documents dwell on most."""
    count = scope.settings.rag_retrieval_top_k_entities
    query = (
        "SELECT entity_id FROM members m JOIN senses USING (sense_id)"
        " WHERE json_extract(m.data, '$.profile') != '' GROUP BY entity_id"
        " ORDER BY sum(coalesce(json_extract(m.data, '$.salience'), 1)) DESC, entity_id LIMIT ?"
    )
    uses = uses_of(scope.db, column(scope.db, query, CANDIDATES_PER_PLACE * count))
    return _best(uses, _standings(scope, uses), count, ())


def entity_results(
    scope: Scope, entities: Sequence[Entity], graph: "nx.Graph[str]"
) -> list[SearchResult]:
    names = {entity.id: entity.name for entity in entities}
    results = []
    for entity in entities:
        document_id, member = entity.uses[0]
        near = [name for other, name in names.items() if graph.has_edge(entity.id, other)]
        links = f"{entity.name}: linked to {', '.join(near[:NAMED_NEIGHBOURS])}." if near else ""
        if text := member.profile_text or (links if member.proper or entity.is_named else ""):
            about = {
                "document_id": document_id,
                "filename": scope.record(document_id).filename,
                "canonical_name": entity.name,
                "entity_type": member.entity_type,
                "documents": len(entity.document_ids),
            }
            results.append(
                SearchResult(
                    source_type="entity_profile",
                    source_id=entity.id,
                    content=text,
                    score=entity.score,
                    metadata=about,
                )
            )
    return results


def _standings(scope: Scope, uses: Mapping[str, Sequence[Use]]) -> dict[str, float]:
    settings, now = scope.settings, datetime.now(UTC)
    documents = {use.document_id for group in uses.values() for use in group}
    sources = source_groups(scope.db, documents, settings)
    standings = {}
    for entity, group in uses.items():
        age = now - max(scope.record(use.document_id).analyzed_at for use in group)
        standings[entity] = composite_score(
            confidence=max(use.member.confidence for use in group),
            salience=max(use.member.salience for use in group),
            staleness=1 - 0.5 ** (max(age.days, 0) / settings.consolidator_decay_halflife_days),
            corroboration=len({sources[use.document_id] for use in group}),
            settings=settings,
        )
    return standings


def _best(
    uses: Mapping[str, Sequence[Use]],
    scores: Mapping[str, float],
    count: int,
    named: Collection[str],
) -> list[Entity]:
    least = SHARE_OF_BEST * max(scores.values(), default=0)
    entities = [
        Entity(entity, sorted(uses[entity], key=_says_most), round(score, DIGITS), entity in named)
        for entity, score in scores.items()
        if score >= least
    ]
    return sorted(entities, key=lambda entity: (-entity.score, entity.name))[:count]


def _says_most(use: Use) -> tuple[bool, int]:
    return not use.member.profile_text, -len(use.member.claim_ids)
