"""A title and a few of the document's sentences for each community."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ayextractor.core.models.claims import Claim, in_reading_order
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.core.models.graph import Entity, Graph
from ayextractor.core.models.topics import CommunityHierarchy, CommunitySummary
from ayextractor.graph.digests.ranking import ClaimRanker, prose
from ayextractor.graph.digests.theme_names import ThemeName, ThemeNamer
from ayextractor.nlp.words import content_terms

KEY_ENTITIES, NAMED_BESIDE = 8, 2
MIN_SENTENCES = 2
MAX_SENTENCES = 4
MEMBERS_PER_SENTENCE = 5


def summarize_communities(
    hierarchy: CommunityHierarchy,
    graph: Graph,
    claims: Sequence[Claim],
    document: ExtractionResult,
    phrases: Mapping[str, Sequence[str]] | None = None,
) -> list[CommunitySummary]:
    """Summaries for every level. `phrases` are, by id, names to try if no heading fits."""
    ranker, namer = ClaimRanker(graph, claims), ThemeNamer(document, graph.entities)
    quoted: defaultdict[int, set[str]] = defaultdict(set)
    summaries = []
    for community in hierarchy.communities:
        members = [ranker.entities[name] for name in community.members]
        naming = namer.name(members, (phrases or {}).get(community.community_id, ()))
        length = max(MIN_SENTENCES, min(MAX_SENTENCES, len(members) // MEMBERS_PER_SENTENCE))
        spans = [range(each.start_position, each.end_position) for each in naming.sections]
        ranked = ranker.rank_claims(
            _leaders(members, naming), length, quoted[community.level], spans
        )
        chosen = in_reading_order(ranked)
        quoted[community.level].update(claim.evidence.quote for claim in chosen)
        summary = CommunitySummary(
            community_id=community.community_id,
            level=community.level,
            title=naming.name,
            summary=prose(chosen),
            key_entities=community.members[:KEY_ENTITIES],
            chunk_coverage=community.chunk_coverage,
            member_count=len(members),
            claim_ids=[claim.id for claim in chosen],
        )
        summaries.append(summary)
    return summaries


def _leaders(members: Sequence[Entity], naming: ThemeName) -> list[str]:
    """The members that a summary is about, so that it says what its name promises."""
    terms = content_terms(naming.name)
    named = [node for node in members if content_terms(node.canonical_name) & terms]
    others = members[: KEY_ENTITIES if naming.sections or not named else NAMED_BESIDE]
    return list(dict.fromkeys(node.canonical_name for node in (*named[:KEY_ENTITIES], *others)))
