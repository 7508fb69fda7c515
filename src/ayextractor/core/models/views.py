"""The short forms in which an analysis is handed to its caller."""

from ayextractor.core.models.base import Frozen


class Theme(Frozen):
    name: str
    description: str
    relevance_score: float
    community_id: str | None = None


class Concept(Frozen):
    name: str
    description: str
    aliases: list[str]


class Relation(Frozen):
    source: str
    relation_type: str
    target: str
    weight: float
    negated: bool = False
    claim_ids: list[str] = []
