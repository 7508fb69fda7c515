"""The corpus graph as data: entities across documents, their relations and their topics."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ayextractor.core.models import CitedClaim, Contradiction
from ayextractor.core.models.graph import Edge, Entity, Supported
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.decisions import EntityDecision

TopicLevel = Literal["domain", "subdomain", "concept"]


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
    cnodes: dict[str, Entity]
    xedges: dict[str, Edge]
    citations: dict[tuple[str, str], CitedClaim]
    """By the ids of document and claim."""
    said_of: dict[str, list[CitedClaim]]
    """For each entity, the claims whose subject it is."""
    decisions: list[EntityDecision]
    literals: list[tuple[Edge, Entity]] = field(default_factory=list)
    """The edges from an entity to a value, a date or a short clause, each with that end."""
    tnodes: dict[str, TNode] = field(default_factory=dict)
    contradictions: list[Contradiction] = field(default_factory=list)
    unchecked: bool = True
    """Whether the entailment check has yet to read these documents, and so may find more."""

    def evidence(self, item: Supported) -> list[CitedClaim]:
        return [
            self.citations[source.document_id, claim_id]
            for source in item.source_documents
            for claim_id in source.claim_ids
        ]
