"""From claims to the graph of a document's entities, values and references."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import networkx as nx

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.claims import Claim, Quantity
from ayextractor.core.models.documents import ExtractionResult, Reference
from ayextractor.core.models.graph import (
    ENTITY_LAYER,
    EVIDENCE_LAYER,
    ConsolidationStats,
    Edge,
    Entity,
    Graph,
)
from ayextractor.graph.apparatus import footnotes_by_entity, indexed_entities, link_references
from ayextractor.graph.consolidation import consolidate, time_key
from ayextractor.graph.entities import Entities
from ayextractor.graph.occurrences import with_every_occurrence
from ayextractor.graph.relations import Relations, verb_of
from ayextractor.graph.selection import choose_entities, claims_needed_alone
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.graph.telling import telling_claims
from ayextractor.graph.value_names import value_names

MIN_VALUE_CONFIDENCE = 0.7
NAMING = {
    "id",
    "canonical_name",
    "aliases",
    "entity_type",
    "proper",
    "occurrence_count",
    "source_chunk_ids",
}

_Statement = tuple[str, str, str, bool]
"""An edge's source, relation, target and negation."""


def build_graph(
    document: ExtractionResult,
    claims: Sequence[Claim],
    entities: Entities,
    relations: Relations,
    references: Sequence[Reference],
    chunk_map: ChunkMap,
    confidence_boost: bool,
) -> Graph:
    """Build layers 2 and 3. Every edge that is not `structural` lists its claims."""
    claims = sorted(claims, key=lambda claim: (claim.evidence.start, claim.id))
    indexed = indexed_entities(document, entities)
    candidates = with_every_occurrence(entities.items, document, chunk_map)
    telling = telling_claims(claims, entities)
    chosen = {e.id: e for e in choose_entities(candidates, claims, telling, entities, indexed)}

    statements = _relation_statements(telling, entities, relations, chosen)
    values, value_statements = _values(document, telling, entities, chosen, chunk_map)
    edges = [
        consolidate(source, relation, target, group, chunk_map, confidence_boost)
        for (source, relation, target, _), group in (statements | value_statements).items()
    ]

    about = _claims_about(claims, entities, chosen)
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    lone_claims = claims_needed_alone(len(claims))
    kept = [
        entity
        for entity in chosen.values()
        if entity.id in linked or len(about[entity.id]) >= lone_claims
    ]
    neighbours = _neighbour_counts(edges[: len(statements)])
    kept.sort(key=lambda entity: (-neighbours[entity.id], -entity.occurrence_count))
    nodes = [*_entity_nodes(document, kept, about, indexed, references), *values]

    best_degree = max(neighbours.values(), default=0)
    sources, citations = link_references(document, references, chunk_map, best_degree)
    return Graph(
        nodes=[*nodes, *sources],
        edges=[*edges, *citations],
        stats=_stats(claims, entities, relations, edges),
        language=document.language,
    )


def classify_layers(graph: "nx.Graph[str]") -> dict[str, int]:
    """Tell entities from evidence. A node that already has a layer, as a topic does, keeps it."""
    return {
        node: data.get("layer")
        or (EVIDENCE_LAYER if data.get("is_literal") or data.get("structural") else ENTITY_LAYER)
        for node, data in graph.nodes(data=True)
    }


def _relation_statements(
    claims: Sequence[Claim], entities: Entities, relations: Relations, chosen: Mapping[str, Entity]
) -> dict[_Statement, list[Claim]]:
    statements: dict[_Statement, list[Claim]] = {}
    for claim in claims:
        source, target = entities.of(claim.subject_entity), entities.of(claim.object_entity)
        if not source or not target or source is target:
            continue
        if source.id not in chosen or target.id not in chosen:
            continue
        relation, swap = relations.of(claim)
        # A person is no class. Such a claim is mostly about a possession: "Ann was Bo's mate".
        if (
            relation == "is_a"
            and source.proper
            and target.proper
            and target.entity_type == "person"
        ):
            continue
        # "The capital is Paris" says what Paris is.
        if swap or (relation == "is_a" and target.proper and not source.proper):
            source, target = target, source
        statement = source.id, relation, target.id, claim.negated
        mirrored = target.id, relation, source.id, claim.negated
        listed = DEFAULT_RELATION_TAXONOMY.get(relation)
        is_repeat = listed and not listed.is_directional and mirrored in statements
        statements.setdefault(mirrored if is_repeat else statement, []).append(claim)
    return statements


def _values(
    document: ExtractionResult,
    claims: Sequence[Claim],
    entities: Entities,
    chosen: Mapping[str, Entity],
    chunk_map: ChunkMap,
) -> tuple[list[Entity], dict[_Statement, list[Claim]]]:
    """One node for each subject, attribute, value and time."""
    found: dict[str, tuple[Quantity, list[Claim]]] = {}
    statements: dict[_Statement, list[Claim]] = {}
    for claim in claims:
        value, subject = claim.value, entities.of(claim.subject_entity)
        if value is None or subject is None or subject.id not in chosen:
            continue
        if claim.confidence < MIN_VALUE_CONFIDENCE and claim.origin != "described":
            continue
        measure = value.attribute.casefold(), value.number, value.unit
        node_id = typed_id("value", subject.id, measure, time_key(claim.temporal_scope))
        found.setdefault(node_id, (value, []))[1].append(claim)
        relation = "measured_at" if claim.temporal_scope else "has_attribute"
        statements.setdefault((subject.id, relation, node_id, claim.negated), []).append(claim)
    names = value_names(document, list(found.values()))
    nodes = [
        _value_node(key, name, value, group, chunk_map)
        for name, (key, (value, group)) in zip(names, found.items(), strict=True)
    ]
    return nodes, statements


def _value_node(
    node_id: str, name: str, value: Quantity, claims: list[Claim], chunk_map: ChunkMap
) -> Entity:
    return Entity(
        id=node_id,
        canonical_name=name,
        layer=EVIDENCE_LAYER,
        entity_type="value",
        is_literal=True,
        value=value,
        temporal_scope=claims[0].temporal_scope,
        occurrence_count=len(claims),
        source_chunk_ids=list(dict.fromkeys(chunk_map.id_at(c.evidence.start) for c in claims)),
        confidence=max(claim.confidence for claim in claims),
        claim_ids=[claim.id for claim in claims],
    )


def _claims_about(
    claims: Sequence[Claim], entities: Entities, chosen: Mapping[str, Entity]
) -> defaultdict[str, list[Claim]]:
    """For each entity, the claims that have it as an end or name it among their other words."""
    places = sorted((at, e.id) for e in chosen.values() if e.proper for at in e.offsets)
    about = defaultdict(list)
    for claim in claims:
        ends = map(entities.of, (claim.subject_entity, claim.object_entity))
        first, last = (
            bisect_left(places, (at,)) for at in (claim.evidence.start, claim.evidence.end)
        )
        nearby = (chosen[entity_id] for _, entity_id in places[first:last])
        words = claim.sentence
        named = (e for e in nearby if any(n in words for n in (e.canonical_name, *e.aliases)))
        for entity_id in dict.fromkeys(entity.id for entity in (*ends, *named) if entity):
            about[entity_id].append(claim)
    return about


def _neighbour_counts(edges: Sequence[Edge]) -> Counter[str]:
    pairs = {tuple(sorted((edge.source, edge.target))) for edge in edges}
    return Counter(end for pair in pairs for end in pair)


def _entity_nodes(
    document: ExtractionResult,
    entities: Sequence[Entity],
    about: Mapping[str, list[Claim]],
    indexed: set[str],
    references: Sequence[Reference],
) -> Iterator[Entity]:
    widest = max((len(entity.source_chunk_ids) for entity in entities), default=1)
    block_starts = [block.start for block in document.blocks]
    section_starts = [section.start_position for section in document.structure.sections]
    footnotes = footnotes_by_entity(document, references, entities)
    for entity in entities:
        yield Entity(
            **entity.model_dump(include=NAMING),
            source_blocks=_spans_holding(entity, block_starts),
            source_sections=_spans_holding(entity, section_starts),
            confidence=max(claim.confidence for claim in about[entity.id]),
            salience=round(len(entity.source_chunk_ids) / widest, 4),
            claim_ids=[claim.id for claim in about[entity.id]],
            footnotes=footnotes.get(entity.id, []),
            in_index=entity.id in indexed,
        )


def _spans_holding(entity: Entity, starts: Sequence[int]) -> list[int]:
    return sorted({bisect_right(starts, offset) - 1 for offset in entity.offsets} - {-1})


def _stats(
    claims: Sequence[Claim], entities: Entities, relations: Relations, edges: Sequence[Edge]
) -> ConsolidationStats:
    folded = sum(edge.occurrence_count for edge in edges)
    return ConsolidationStats(
        total_raw_triplets=len(claims),
        unique_entities_before=len(entities.positions),
        unique_entities_after=len(entities.items),
        unique_relations_before=len({verb_of(claim) for claim in claims}),
        unique_relations_after=len(relations.entries),
        consolidated_triplets=len(edges),
        dedup_ratio=round(1 - len(edges) / folded, 4) if folded else 0.0,
    )
