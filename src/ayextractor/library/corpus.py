"""The corpus graph as data: entities across documents, their relations and their topics."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ayextractor.core.models import Contradiction, TemporalScope
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Modality
from ayextractor.library.contribution import Citation, DocumentRecord
from ayextractor.library.decisions import Decision

TopicLevel = Literal["domain", "subdomain", "concept"]


class Provenance(Frozen):
    """What one document says for a node or an edge. A claim's id is unique in its document."""

    document_id: str
    filename: str
    run_id: str
    first_seen_at: datetime
    extraction_confidence: float
    claim_ids: list[str]


class Supported(BaseModel):
    id: str
    source_documents: list[Provenance]
    corroboration: int
    """The independent sources: copies and near-duplicates count once."""
    confidence: float
    first_seen_at: datetime
    last_updated_at: datetime
    staleness: float = 0.0
    stale: bool = False
    pruned: bool = False

    @property
    def document_ids(self) -> set[str]:
        return {source.document_id for source in self.source_documents}

    @property
    def claim_ids(self) -> list[str]:
        found = (key for source in self.source_documents for key in source.claim_ids)
        return list(dict.fromkeys(found))


class CNode(Supported):
    """An entity, merged across documents."""

    canonical_name: str
    entity_type: str
    aliases: list[str]
    proper: bool
    occurrence_count: int
    salience: float
    profile_text: str
    consolidated_attributes: dict[str, list[str]] = {}
    taxonomy_path: str | None = None

    @property
    def standing(self) -> tuple[float, int, str, str]:
        """Sorts the entities that matter most to the front."""
        weight = self.salience * (1 - self.staleness / 2)
        return -weight, -self.occurrence_count, self.canonical_name, self.id


class XEdge(Supported):
    """The claims of one polarity, from any document, that relate two entities in the same way."""

    source: str
    relation_type: str
    target: str
    """The ends are ids, as namesakes share a name."""
    statement: str
    negated: bool = False
    modality: Modality = "asserted"
    qualifiers: dict[str, list[str]] | None = None
    temporal_scope: TemporalScope | None = None
    inferred: bool = False
    premises: list[str] = []
    """The ids of the edges that an inferred one follows from."""
    contradiction_ids: list[str] = []

    @property
    def concerns(self) -> set[str]:
        return {self.source, self.target, *self.document_ids}


class TNode(BaseModel):
    """A topic. Its parent, children and entities are given by id."""

    id: str
    canonical_name: str
    path: str
    level: TopicLevel
    parent: str | None
    children: list[str] = []
    classified_cnodes: list[str] = []
    created_by: Literal["manual", "consolidator_clustering"]
    created_at: datetime
    named_by: list[str] = []
    """The documents from which its name comes."""

    @property
    def concerns(self) -> set[str]:
        return {*self.classified_cnodes, *self.named_by}


@dataclass
class Corpus:
    """The graph, or a part of it, at one moment. The consolidator's passes add to it."""

    documents: dict[str, DocumentRecord]
    sources: dict[str, str]
    """For each document, the one that stands for all its near-duplicates."""
    cnodes: dict[str, CNode]
    xedges: dict[str, XEdge]
    citations: dict[tuple[str, str], Citation]
    """By the ids of document and claim."""
    said_of: dict[str, list[Citation]]
    """For each entity, the claims whose subject it is."""
    decisions: list[Decision]
    tnodes: dict[str, TNode] = field(default_factory=dict)
    contradictions: list[Contradiction] = field(default_factory=list)
    unchecked: bool = True
    """Whether the entailment check has yet to read these documents, and so may find more."""

    def evidence(self, item: Supported) -> list[Citation]:
        return [
            self.citations[source.document_id, claim_id]
            for source in item.source_documents
            for claim_id in source.claim_ids
        ]
