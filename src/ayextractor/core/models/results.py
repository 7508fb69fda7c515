"""The short forms in which an analysis is handed to its caller."""

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Evidence


class Theme(Frozen):
    name: str
    description: str
    relevance_score: float
    community_id: str | None = None


class Argument(Frozen):
    """Something that a document claims, and the reasons that it gives."""

    statement: str
    reasons: list[str]
    evidence: list[Evidence]
    claim_ids: list[str]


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
