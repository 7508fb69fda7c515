"""The community summarizer and the profile generator."""

from dataclasses import dataclass

from ayextractor.core.models import Claim, CommunityHierarchy, CommunitySummary, ExtractionResult
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.graph.digests.profiles import profile_entities, profile_relations
from ayextractor.graph.digests.summaries import summarize_communities
from ayextractor.graph.model import DocumentGraph
from ayextractor.pipeline.outputs import Profiles


@dataclass(frozen=True)
class Communities:
    document: ExtractionResult
    claims: list[Claim]
    graph: DocumentGraph
    communities: CommunityHierarchy


class CommunitySummaryConfig(Frozen):
    community_summary_enabled: bool


@module("communities.local", "1.0.0", "Summarizing communities")
def summarize(
    data: Communities, config: CommunitySummaryConfig, ctx: Context
) -> list[CommunitySummary]:
    if not config.community_summary_enabled:
        return []
    return summarize_communities(data.communities, data.graph, data.claims, data.document)


class ProfileConfig(Frozen):
    profile_generation_enabled: bool
    profile_min_relations: int


@module("profiles.local", "1.0.0", "Writing profiles")
def profile(data: Communities, config: ProfileConfig, ctx: Context) -> Profiles:
    if not config.profile_generation_enabled:
        return Profiles()
    topic_of = {
        name: community.community_id
        for community in data.communities.communities
        if community.parent_id is None
        for name in community.members
    }
    return Profiles(
        entities=[
            entity.model_copy(update={"community_id": topic_of.get(entity.canonical_name)})
            for entity in profile_entities(data.graph, data.claims, config.profile_min_relations)
        ],
        relations=profile_relations(data.graph, data.claims),
    )
