"""Communities of entities, and the texts written about them."""

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import TemporalScope


class Community(Frozen):
    community_id: str
    level: int
    """0 is the finest level; the communities without a parent are the document's topics."""
    members: list[str]
    """Canonical names."""
    parent_id: str | None
    children_ids: list[str]
    modularity_score: float
    chunk_coverage: list[str]


class CommunityHierarchy(Frozen):
    communities: list[Community]
    num_levels: int
    resolution: float
    seed: int | None
    total_communities: int
    modularity: float


class CommunitySummary(Frozen):
    community_id: str
    level: int
    title: str
    summary: str
    key_entities: list[str]
    chunk_coverage: list[str]
    member_count: int
    claim_ids: list[str] = []
    """The claims that the summary rests on."""


class EntityProfile(Frozen):
    canonical_name: str
    entity_type: str
    profile_text: str
    key_relations: list[str]
    community_id: str | None = None
    embedding: list[float] | None = None
    claim_ids: list[str] = []


class RelationProfile(Frozen):
    subject: str
    predicate: str
    object: str
    profile_text: str
    qualifiers: dict[str, str] | None = None
    temporal_scope: TemporalScope | None = None
    embedding: list[float] | None = None
    claim_ids: list[str] = []
