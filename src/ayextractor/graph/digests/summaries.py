"""A title and a few of the document's sentences for each community."""

from collections import defaultdict
from collections.abc import Sequence

from ayextractor.core.models.claims import Claim
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.core.models.graph import Graph
from ayextractor.core.models.topics import Community, CommunityHierarchy, CommunitySummary
from ayextractor.graph.digests.ranking import ClaimRanker, in_reading_order, prose
from ayextractor.graph.digests.titles import Titler

KEY_ENTITIES = 8
MIN_SENTENCES = 2
MAX_SENTENCES = 4
MEMBERS_PER_SENTENCE = 5


def summarize_communities(
    hierarchy: CommunityHierarchy,
    graph: Graph,
    claims: Sequence[Claim],
    document: ExtractionResult,
) -> list[CommunitySummary]:
    """Summarize the communities of every level, in the hierarchy's order."""
    ranker = ClaimRanker(graph, claims)
    titler = Titler(document, graph.entities)
    quoted: defaultdict[int, set[str]] = defaultdict(set)
    return [
        summarize_community(community, ranker, titler, quoted[community.level])
        for community in hierarchy.communities
    ]


def summarize_community(
    community: Community, ranker: ClaimRanker, titler: Titler, quoted: set[str]
) -> CommunitySummary:
    """`quoted` holds the sentences that its neighbours have used, and gains this one's."""
    members = community.members
    length = max(MIN_SENTENCES, min(MAX_SENTENCES, len(members) // MEMBERS_PER_SENTENCE))
    chosen = in_reading_order(ranker.rank_claims(members[:KEY_ENTITIES], length, quoted))
    quoted.update(claim.evidence.quote for claim in chosen)
    return CommunitySummary(
        community_id=community.community_id,
        level=community.level,
        title=titler.title([ranker.entities[name] for name in members]),
        summary=prose(chosen),
        key_entities=members[:KEY_ENTITIES],
        chunk_coverage=community.chunk_coverage,
        member_count=len(members),
        claim_ids=[claim.id for claim in chosen],
    )
