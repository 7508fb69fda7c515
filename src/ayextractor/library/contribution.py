"""One document's part of the corpus graph, as read from its run's files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from pydantic import BaseModel

from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim, Claim, Section
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.graph import (
    ENTITY_LAYER,
    EVIDENCE_LAYER,
    DocumentIdentity,
    Edge,
    Entity,
    Graph,
)
from ayextractor.graph.forms import is_steady, spelling
from ayextractor.graph.literals import state_relation, value_name
from ayextractor.library.corpus_reader import IndexedClaim
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.notes import tagged_date
from ayextractor.library.run_reader import RunReader

STEADY_TYPE_MENTIONS = 2
DIGEST_DIGITS = 12
MEMBER_FIELDS = """id canonical_name aliases entity_type proper local is_document born
    occurrence_count confidence salience claim_ids""".split()
LITERAL_FIELDS = "id canonical_name layer entity_type is_literal value temporal_scope".split()
EDGE_FIELDS = """id source relation_type target negated modality origin confidence salience
    original_forms claim_ids temporal_scope""".split()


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

    @property
    def dated(self) -> date | None:
        return tagged_date(self.tags) or self.published


@dataclass(frozen=True)
class Contribution:
    document: DocumentRecord
    digest: str
    """The hash of the source. Where documents must be ranked, it does so, and not their ids."""
    members: list[Entity]
    """The entities as this document knows them."""
    statements: list[Edge]
    claims: list[IndexedClaim]
    """Their nodes are positions in `members`."""
    literals: Mapping[str, Entity]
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
    owners = {name: at for at, node in enumerate(nodes) for name in node.names}
    indexed = list(_indexed(record, claims, outline.sections, nodes, owners))
    statements, literals = _statements(graph, indexed)
    return Contribution(
        document=record,
        digest=manifest.source.sha256[:DIGEST_DIGITS],
        members=list(_members(nodes, indexed, texts)),
        statements=statements,
        literals=literals,
        claims=indexed,
    )


def _indexed(
    document: DocumentRecord,
    claims: Sequence[Claim],
    sections: Sequence[Section],
    nodes: Sequence[Entity],
    owners: Mapping[str, int],
) -> Iterator[IndexedClaim]:
    named = defaultdict(list)
    for position, node in enumerate(nodes):
        for claim_id in node.claim_ids:
            named[claim_id].append(position)
    for claim in claims:
        at = section_position(sections, claim.evidence.start)
        cited = CitedClaim(
            document_id=document.document_id,
            filename=document.filename,
            section=None if at is None else sections[at].title,
            claim=claim,
        )
        subject, target = (
            owners.get(spelling(end.name)) if end else None
            for end in (claim.subject_entity, claim.object_entity)
        )
        yield IndexedClaim(cited, subject, target, named[claim.id])


def _members(
    nodes: Sequence[Entity], claims: Sequence[IndexedClaim], profiles: Mapping[str, str]
) -> Iterator[Entity]:
    types: defaultdict[int | None, dict[int, str]] = defaultdict(dict)
    values: defaultdict[int | None, dict[str, list[str]]] = defaultdict(dict)
    for cited, subject, target, _ in claims:
        claim = cited.claim
        for at, end in ((subject, claim.subject_entity), (target, claim.object_entity)):
            if end:
                types[at][end.start] = end.entity_type
        if claim.value and not claim.negated:
            when = f" ({claim.temporal_scope.raw_expression})" if claim.temporal_scope else ""
            values[subject].setdefault(claim.value.attribute, []).append(claim.value.text + when)
    for at, node in enumerate(nodes):
        kind, votes = node.entity_type, Counter(types[at].values())
        yield Entity(
            **{name: getattr(node, name) for name in MEMBER_FIELDS},
            steady_type=votes[kind] >= STEADY_TYPE_MENTIONS and is_steady(kind, votes),
            profile_text=profiles.get(node.canonical_name, ""),
            consolidated_attributes=values[at],
        )


def _statements(
    graph: Graph, claims: Sequence[IndexedClaim]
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
    nodes = graph.entities
    for claim, subject in ((each.cited.claim, each.subject) for each in claims):
        if claim.value and claim.id not in valued and subject is not None:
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
                    source=nodes[subject].id,
                    relation_type=state_relation(claim),
                    target=key,
                    claim_ids=[claim.id],
                    **said,
                )
            )
    for edge in edges:
        edge.salience = edge.confidence / 2
    return edges, literals
