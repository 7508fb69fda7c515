"""Short texts about entities and about the relations that matter most."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log1p
from textwrap import shorten

from ayextractor.core.models.claims import Claim, in_reading_order
from ayextractor.core.models.graph import ENTITY_LAYER, Edge, Entity, Graph
from ayextractor.core.models.topics import EntityProfile, RelationProfile
from ayextractor.graph.digests.ranking import ClaimRanker, prose, weight_of
from ayextractor.graph.digests.wording import introduction, statement
from ayextractor.graph.name_words import EPITHETS, TITLES
from ayextractor.graph.names import is_acronym
from ayextractor.nlp.inflection import COPULAS
from ayextractor.nlp.words import ARTICLES, singular, words_of

PROFILE_SENTENCES = 3
KEY_RELATIONS = 8
MAX_RELATION_CHARACTERS = 160
NAMED_ALIASES = 3
NAMED_NEIGHBOURS = 3
RELATION_SENTENCES = 2
MAX_ENTITY_PROFILES, MAX_RELATION_PROFILES = 300, 200


def profile_entities(
    graph: Graph, claims: Sequence[Claim], min_relations: int
) -> list[EntityProfile]:
    """Profile the most salient entities that have at least `min_relations` edges from claims."""
    ranker = ClaimRanker(graph, claims)
    nodes = {node.id: node for node in graph.nodes}
    edges_at = defaultdict(list)
    for edge in rank_edges(graph):
        edges_at[edge.source].append(edge)
        edges_at[edge.target].append(edge)
    related = [node for node in graph.entities if len(edges_at[node.id]) >= min_relations]
    return [
        generate_entity_profile(node, edges_at[node.id], nodes, ranker, graph.language)
        for node in sorted(related, key=lambda node: -node.salience)[:MAX_ENTITY_PROFILES]
    ]


def generate_entity_profile(
    entity: Entity,
    edges: Sequence[Edge],
    nodes: Mapping[str, Entity],
    ranker: ClaimRanker,
    language: str,
) -> EntityProfile:
    """Profile one entity from its edges, which are given from the most important down."""
    name = entity.canonical_name
    chosen = in_reading_order(ranker.rank_claims([name], PROFILE_SENTENCES))
    opening = introduction(name, _other_names(entity), _closest(entity, edges, nodes), language)
    relations = (
        _statement(ranker.rank_ids(edge.claim_ids, 1)[0], edge, nodes, language)
        for edge in edges[:KEY_RELATIONS]
    )
    return EntityProfile(
        canonical_name=name,
        entity_type=entity.entity_type,
        profile_text=f"{opening} {prose(chosen)}",
        key_relations=list(dict.fromkeys(relations)),
        community_id=entity.community_id,
        claim_ids=[claim.id for claim in chosen],
    )


def profile_relations(graph: Graph, claims: Sequence[Claim]) -> list[RelationProfile]:
    """Profile the most important edges between entities."""
    ranker = ClaimRanker(graph, claims)
    names = {node.id: node.canonical_name for node in graph.entities}
    between_entities = [edge for edge in rank_edges(graph) if edge.target in names]
    profiles = []
    for edge in between_entities[:MAX_RELATION_PROFILES]:
        chosen = in_reading_order(ranker.rank_ids(edge.claim_ids, RELATION_SENTENCES))
        profiles.append(
            RelationProfile(
                subject=names[edge.source],
                predicate=f"not_{edge.relation_type}" if edge.negated else edge.relation_type,
                object=names[edge.target],
                profile_text=prose(chosen),
                qualifiers=chosen[0].qualifiers or None,
                temporal_scope=edge.temporal_scope,
                claim_ids=[claim.id for claim in chosen],
            )
        )
    return profiles


def rank_edges(graph: Graph) -> list[Edge]:
    """The edges that rest on claims: the often stated ones between prominent entities first."""
    weights = {node.id: weight_of(node) for node in graph.nodes}

    def importance(edge: Edge) -> float:
        ends = weights[edge.source] * weights[edge.target]
        return ends * edge.confidence * log1p(edge.occurrence_count)

    return sorted((edge for edge in graph.edges if edge.claim_ids), key=importance, reverse=True)


def _statement(claim: Claim, edge: Edge, nodes: Mapping[str, Entity], language: str) -> str:
    """A relation in the claim's own words, which are grammatical where an edge's are not."""
    words = f"{claim.subject} {claim.predicate} {claim.object}"
    goal = claim.object_entity
    if (
        goal
        and claim.verb.startswith(COPULAS)
        and not {*words_of(goal.name)} <= {*words_of(claim.sentence)}
    ):
        # "Holt were partners" and "Holt is the two pilots" are halves of a sentence about two.
        source, target = (nodes[end].canonical_name for end in (edge.source, edge.target))
        words = statement(source, edge.relation_type, target, edge.negated, language)
    line = shorten(words, MAX_RELATION_CHARACTERS, placeholder="…")
    return line if claim.modality == "asserted" else f"{line} ({claim.modality})"


def _closest(node: Entity, edges: Sequence[Edge], nodes: Mapping[str, Entity]) -> list[str]:
    others = (nodes[edge.target if edge.source == node.id else edge.source] for edge in edges)
    names = dict.fromkeys(other.canonical_name for other in others if other.layer == ENTITY_LAYER)
    return list(names)[:NAMED_NEIGHBOURS]


def _other_names(node: Entity) -> list[str]:
    """The aliases that are more than a plural or a part of the name."""
    seen = {*map(singular, words_of(node.canonical_name)), *TITLES, *EPITHETS, *ARTICLES}
    distinctive = []
    for alias in sorted(node.aliases, key=len):
        words = set(
            map(singular, words_of(alias.removesuffix("s") if is_acronym(alias) else alias))
        )
        if not words <= seen:
            distinctive.append(alias)
            seen |= words
    return distinctive[:NAMED_ALIASES]
