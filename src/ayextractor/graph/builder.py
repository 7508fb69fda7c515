"""From claims to the graph of a document's entities, values and references."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models.claims import Claim
from ayextractor.core.models.documents import ExtractionResult, Reference
from ayextractor.core.models.graph import (
    ENTITY_LAYER,
    EVIDENCE_LAYER,
    ConsolidationStats,
    DocumentIdentity,
    Edge,
    Entity,
    Graph,
)
from ayextractor.graph.edges import Support, merge_into_edge
from ayextractor.graph.entities import Entities
from ayextractor.graph.literals import Literals, links_with_value
from ayextractor.graph.occurrences import with_every_occurrence
from ayextractor.graph.references import footnotes_by_entity, indexed_entities, link_references
from ayextractor.graph.relations import Relations, verb_of
from ayextractor.graph.salience import edge_score, entity_score, is_vague, rank_by_score
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.nlp.inflection import relation_name

if TYPE_CHECKING:
    import networkx as nx

_Key = tuple[str, str, str, bool]
"""An edge's source, relation, target and negation."""
_IDENTITY = {
    "has_party": "parties",
    "amends": "amends",
    "replaces": "replaces",
    "requires": "requires",
}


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
    literals = Literals(document, chunk_map)
    edges = [
        merge_into_edge(source, relation, target, group, chunk_map, confidence_boost)
        for (source, relation, target, _), group in _stated(
            claims, entities, relations, literals
        ).items()
    ]
    named = list(_entity_nodes(document, claims, entities, references, chunk_map))
    named = rank_by_score(named, [entity_score(node) for node in named])
    nodes = {node.id: node for node in (*named, *literals.nodes())}
    edges = rank_by_score(edges, [edge_score(edge, nodes) for edge in edges])
    neighbours = Counter(
        end for pair in {frozenset((e.source, e.target)) for e in edges} for end in pair
    )
    sources, citations = link_references(
        document, references, chunk_map, max(neighbours.values(), default=0)
    )
    return Graph(
        nodes=[*nodes.values(), *sources],
        edges=[*edges, *citations],
        stats=_stats(claims, entities, relations, edges),
        language=document.language,
        identity=_identity(entities.identity, nodes, edges),
    )


def classify_layers(graph: "nx.Graph[str]") -> dict[str, int]:
    """Tell entities from evidence. A node that already has a layer, as a topic does, keeps it."""
    return {
        node: data.get("layer")
        or (EVIDENCE_LAYER if data.get("is_literal") or data.get("structural") else ENTITY_LAYER)
        for node, data in graph.nodes(data=True)
    }


def _stated(
    claims: Sequence[Claim], entities: Entities, relations: Relations, literals: Literals
) -> dict[_Key, list[Support]]:
    stated: dict[_Key, list[Support]] = {}
    for support in (Support(claim, link) for claim in claims for link in links_with_value(claim)):
        link = support.link
        source, target = entities.of(link.source), entities.of(link.target)
        relation, swap = relations.of(link.verb)
        if source and link.target.is_literal:
            relation, node_id = literals.add(source.id, support, relation, swap)
            stated.setdefault((source.id, relation, node_id, support.negated), []).append(support)
        elif source and target and source is not target:
            if relation == "is_a" and target.proper and not target.local:
                # "The capital is Paris" says what Paris is. A person is no class.
                swap = not source.proper
                relation = (
                    "same_as" if source.proper and target.entity_type == "person" else relation
                )
            if (
                relation == "employs"
                and swap
                and not (source.proper or source.entity_type == "person")
            ):
                relation, swap = relation_name(link.verb, True), False  # as in "it works for all"
            ends = (target.id, source.id) if swap else (source.id, target.id)
            listed = DEFAULT_RELATION_TAXONOMY.get(relation)
            mirrored = ends[1], relation, ends[0], support.negated
            is_repeat = listed and not listed.is_directional and mirrored in stated
            key = mirrored if is_repeat else (ends[0], relation, ends[1], support.negated)
            stated.setdefault(key, []).append(support)
    return stated


def _claims_about(
    claims: Sequence[Claim], entities: Entities, found: Sequence[Entity]
) -> dict[str, list[Claim]]:
    """For each entity, the claims that link it or name it among their other words."""
    names = [entity for entity in found if entity.proper or not is_vague(entity.canonical_name)]
    places = sorted((at, number) for number, entity in enumerate(names) for at in entity.offsets)
    about = defaultdict(list)
    for claim in claims:
        first, last = (
            bisect_left(places, (at,)) for at in (claim.evidence.start, claim.evidence.end)
        )
        words = claim.sentence
        nearby = (names[number] for _, number in places[first:last])
        named = (entity for entity in nearby if any(name in words for name in entity.names))
        ends = map(entities.of, claim.mentions)
        for entity_id in dict.fromkeys(entity.id for entity in (*ends, *named) if entity):
            about[entity_id].append(claim)
    return about


def _entity_nodes(
    document: ExtractionResult,
    claims: Sequence[Claim],
    entities: Entities,
    references: Sequence[Reference],
    chunk_map: ChunkMap,
) -> Iterator[Entity]:
    """The node of each entity that a claim is about."""
    found = with_every_occurrence(entities.items, document, chunk_map)
    about = _claims_about(claims, entities, found)
    found = [entity for entity in found if entity.id in about]
    block_starts = [block.start for block in document.blocks]
    section_starts = [section.start_position for section in document.structure.sections]
    footnotes = footnotes_by_entity(document, references, found)
    indexed = indexed_entities(document, entities)
    for entity in found:
        yield entity.model_copy(
            update={
                "offsets": [],
                "source_blocks": _spans_holding(entity, block_starts),
                "source_sections": _spans_holding(entity, section_starts),
                "confidence": max(claim.confidence for claim in about[entity.id]),
                "claim_ids": [claim.id for claim in about[entity.id]],
                "footnotes": footnotes.get(entity.id, []),
                "in_index": entity.id in indexed,
            }
        )


def _spans_holding(entity: Entity, starts: Sequence[int]) -> list[int]:
    return sorted({bisect_right(starts, offset) - 1 for offset in entity.offsets} - {-1})


def _identity(
    identity: DocumentIdentity, nodes: dict[str, Entity], edges: Sequence[Edge]
) -> DocumentIdentity:
    """Add the parties and the other documents that the document's own edges name."""
    found = defaultdict(list)
    for edge in edges:
        field, target = _IDENTITY.get(edge.relation_type), nodes[edge.target]
        is_firm = not edge.negated and edge.modality not in ("conditional", "reported", "possible")
        is_fitting = field == "parties" or (target.proper and target.entity_type != "person")
        if (
            edge.source == identity.node_id
            and field
            and is_firm
            and is_fitting
            and not target.is_literal
        ):
            found[field].append(target.canonical_name)
    own = identity.node_id if identity.node_id in nodes else ""
    return identity.model_copy(update={**found, "node_id": own})


def _stats(
    claims: Sequence[Claim], entities: Entities, relations: Relations, edges: Sequence[Edge]
) -> ConsolidationStats:
    folded = sum(edge.occurrence_count for edge in edges)
    return ConsolidationStats(
        total_raw_triplets=len(claims),
        unique_entities_before=len(entities.positions),
        unique_entities_after=len(entities.items),
        unique_relations_before=len({verb_of(claim) for claim in claims}),
        unique_relations_after=len({edge.relation_type for edge in edges}),
        consolidated_triplets=len(edges),
        dedup_ratio=round(1 - len(edges) / folded, 4) if folded else 0.0,
    )
