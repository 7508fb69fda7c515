"""One document's part of the corpus graph, as read from its run's files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from pydantic import BaseModel

from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim, Claim, Mention, Section
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.graph import (
    ENTITY_LAYER,
    EVIDENCE_LAYER,
    DocumentIdentity,
    Edge,
    Entity,
    Graph,
)
from ayextractor.graph.forms import EXCLUSIVE_TYPES, STEADY_TYPE_SHARE, spelling
from ayextractor.graph.literals import state_relation, value_name
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.run_reader import RunReader

STEADY_TYPE_MENTIONS = 2
MEMBER_FIELDS = """id canonical_name aliases entity_type proper local is_document born
    occurrence_count confidence salience claim_ids""".split()
LITERAL_FIELDS = "id canonical_name layer entity_type is_literal value temporal_scope".split()
EDGE_FIELDS = """id source relation_type target negated modality origin confidence salience
    original_forms claim_ids""".split()


class DocumentRecord(BaseModel):
    document_id: str
    filename: str
    title: str
    path: str | None
    format: str
    language: str
    document_type: str
    run_id: str
    analyzed_at: datetime
    published: date | None = None
    """The day that the document gives as its own."""
    identity: DocumentIdentity = DocumentIdentity()
    degraded: bool
    claim_count: int
    entity_count: int
    tags: list[str] = []
    copies: list[str] = []
    """Other files that were found to hold the same content."""


class ClaimEnds(NamedTuple):
    """The ids of the entities that a claim is about."""

    subject: str | None
    object: str | None
    named: list[str]
    """With the ends, every entity that it names."""


@dataclass(frozen=True)
class Contribution:
    document: DocumentRecord
    digest: str
    """The hash of the source. Where documents must be ranked, it does so, and not their ids."""
    members: list[Entity]
    """The entities as this document knows them."""
    statements: list[Edge]
    citations: list[CitedClaim]
    ends: Mapping[str, ClaimEnds] = field(default_factory=dict)
    """By the id of each claim."""
    literals: Mapping[str, Entity] = field(default_factory=dict)
    """By their ids, the values and other literals in which statements end."""


def read_contribution(run: RunFolder, manifest: RunManifest) -> Contribution:
    reader = RunReader(run)
    graph, outline, claims = reader.graph(), reader.outline(), reader.claims()
    nodes = [node for node in graph.nodes if node.layer == ENTITY_LAYER]
    texts = {profile.canonical_name: profile.profile_text for profile in reader.entity_profiles()}
    filename = manifest.source.filename
    record = DocumentRecord(
        document_id=run.document.id,
        filename=filename,
        title=outline.title or filename,
        path=manifest.source.path,
        format=manifest.source.format,
        language=graph.language,
        document_type=manifest.document_type,
        run_id=run.id,
        analyzed_at=manifest.last_active,
        published=outline.published,
        identity=graph.identity.model_copy(
            update={
                "title": outline.title or graph.identity.title,
                "published": outline.published or graph.identity.published,
            }
        ),
        degraded=bool(manifest.missing),
        claim_count=len(claims),
        entity_count=len(nodes),
    )
    ends = _ends(nodes, claims)
    statements, literals = _statements(graph, claims, ends)
    return Contribution(
        document=record,
        digest=manifest.source.sha256,
        members=list(_members(nodes, claims, texts)),
        statements=statements,
        literals=literals,
        citations=list(_citations(record, claims, outline.sections)),
        ends=ends,
    )


def _members(
    nodes: Sequence[Entity], claims: Sequence[Claim], profiles: Mapping[str, str]
) -> Iterator[Entity]:
    owners = {name: node.id for node in nodes for name in node.names}
    types: defaultdict[str | None, dict[int, str]] = defaultdict(dict)
    for claim in claims:
        for end in filter(None, (claim.subject_entity, claim.object_entity)):
            types[owners.get(spelling(end.name))][end.start] = end.entity_type
    for node in nodes:
        yield Entity(
            **{name: getattr(node, name) for name in MEMBER_FIELDS},
            steady_type=_is_steady(node.entity_type, Counter(types[node.id].values())),
            profile_text=profiles.get(node.canonical_name, ""),
        )


def _ends(nodes: Sequence[Entity], claims: Sequence[Claim]) -> dict[str, ClaimEnds]:
    owners = {name: node.id for node in nodes for name in node.names}
    named = defaultdict(list)
    for node in nodes:
        for claim_id in node.claim_ids:
            named[claim_id].append(node.id)

    def owner(mention: Mention | None) -> str | None:
        return owners.get(spelling(mention.name)) if mention else None

    return {
        claim.id: ClaimEnds(
            owner(claim.subject_entity), owner(claim.object_entity), named[claim.id]
        )
        for claim in claims
    }


def _is_steady(entity_type: str, votes: Counter[str]) -> bool:
    needed = max(STEADY_TYPE_MENTIONS, STEADY_TYPE_SHARE * votes.total())
    return entity_type in EXCLUSIVE_TYPES and votes[entity_type] >= needed


def _statements(
    graph: Graph, claims: Sequence[Claim], ends: Mapping[str, ClaimEnds]
) -> tuple[list[Edge], dict[str, Entity]]:
    """The stated edges and their literals. Format 1 ranked no edge, and left out many values."""
    literals = {
        node.id: Entity(**{name: getattr(node, name) for name in LITERAL_FIELDS})
        for node in graph.nodes
        if node.is_literal
    }
    edges = [
        Edge(**{name: getattr(edge, name) for name in EDGE_FIELDS})
        for edge in graph.edges
        if edge.claim_ids
    ]
    if any(edge.salience for edge in edges):
        return edges, literals
    valued = {key for edge in edges if edge.target in literals for key in edge.claim_ids}
    for claim in claims:
        if claim.value and claim.id not in valued and (source := ends[claim.id].subject):
            key, name = typed_id("value", claim.id), value_name(claim.value)
            said = claim.model_dump(include={"value", "temporal_scope"})
            literals[key] = Entity(
                id=key,
                canonical_name=name,
                layer=EVIDENCE_LAYER,
                entity_type="value",
                is_literal=True,
                **said,
            )
            said = claim.model_dump(include={"negated", "modality", "origin", "confidence"})
            edges.append(
                Edge(
                    id=key,
                    source=source,
                    relation_type=state_relation(claim),
                    target=key,
                    claim_ids=[claim.id],
                    **said,
                )
            )
    for edge in edges:
        edge.salience = edge.confidence / 2
    return edges, literals


def _citations(
    document: DocumentRecord, claims: Sequence[Claim], sections: Sequence[Section]
) -> Iterator[CitedClaim]:
    for claim in claims:
        at = section_position(sections, claim.evidence.start)
        yield CitedClaim(
            document_id=document.document_id,
            filename=document.filename,
            section=None if at is None else sections[at].title,
            claim=claim,
        )
