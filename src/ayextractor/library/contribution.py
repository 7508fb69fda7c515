"""One document's part of the corpus graph, as read from its run's files."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from pydantic import BaseModel

from ayextractor.core.models import Claim, Section
from ayextractor.core.models.base import Frozen
from ayextractor.graph.forms import EXCLUSIVE_TYPES, STEADY_TYPE_SHARE, spelling
from ayextractor.graph.model import ENTITY_LAYER, Edge, Node
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.run_reader import RunReader

STEADY_TYPE_MENTIONS = 2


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
    degraded: bool
    claim_count: int
    entity_count: int
    tags: list[str] = []
    copies: list[str] = []
    """Other files that were found to hold the same content."""


class Member(Frozen):
    """An entity as one document knows it."""

    node_id: str
    name: str
    aliases: list[str] = []
    entity_type: str = "concept"
    steady_type: bool = False
    """Whether the document so often calls it a person, say, that a place is something else."""
    proper: bool = True
    mentions: int = 1
    confidence: float = 1.0
    salience: float = 1.0
    profile: str = ""
    claim_ids: list[str] = []
    subject_of: list[str] = []


class Statement(Frozen):
    """An edge between two members of one document."""

    source: str
    relation_type: str
    target: str
    negated: bool = False
    confidence: float = 1.0
    claim_ids: list[str]


class Citation(Frozen):
    """A claim, with all that a reader needs to look it up."""

    document_id: str
    filename: str
    section: str | None
    claim: Claim


@dataclass(frozen=True)
class Contribution:
    document: DocumentRecord
    digest: str
    """The hash of the source. Where documents must be ranked, it does so, and not their ids."""
    members: list[Member]
    statements: list[Statement]
    citations: list[Citation]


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
        degraded=bool(manifest.missing),
        claim_count=len(claims),
        entity_count=len(nodes),
    )
    return Contribution(
        document=record,
        digest=manifest.source.sha256,
        members=list(_members(nodes, claims, texts)),
        statements=list(_statements(graph.edges, {node.id for node in nodes})),
        citations=list(_citations(record, claims, outline.sections)),
    )


def _members(
    nodes: Sequence[Node], claims: Sequence[Claim], profiles: Mapping[str, str]
) -> Iterator[Member]:
    owners = {name: n.id for n in nodes for name in (n.canonical_name, *n.aliases)}
    types: defaultdict[str | None, dict[int, str]] = defaultdict(dict)
    subject_of: defaultdict[str | None, list[str]] = defaultdict(list)
    for claim in claims:
        for end in filter(None, (claim.subject_entity, claim.object_entity)):
            types[owners.get(spelling(end.name))][end.start] = end.entity_type
        if claim.subject_entity:
            subject_of[owners.get(spelling(claim.subject_entity.name))].append(claim.id)
    for node in nodes:
        yield Member(
            node_id=node.id,
            name=node.canonical_name,
            aliases=node.aliases,
            entity_type=node.entity_type,
            steady_type=_is_steady(node.entity_type, Counter(types[node.id].values())),
            proper=node.proper,
            mentions=node.occurrence_count,
            confidence=node.confidence,
            salience=node.salience,
            profile=profiles.get(node.canonical_name, ""),
            claim_ids=node.claim_ids,
            subject_of=subject_of[node.id],
        )


def _is_steady(entity_type: str, votes: Counter[str]) -> bool:
    needed = max(STEADY_TYPE_MENTIONS, STEADY_TYPE_SHARE * votes.total())
    return entity_type in EXCLUSIVE_TYPES and votes[entity_type] >= needed


def _statements(edges: Sequence[Edge], entities: set[str]) -> Iterator[Statement]:
    for edge in edges:
        if edge.claim_ids and {edge.source, edge.target} <= entities:
            yield Statement(**{name: getattr(edge, name) for name in Statement.model_fields})


def _citations(
    document: DocumentRecord, claims: Sequence[Claim], sections: Sequence[Section]
) -> Iterator[Citation]:
    starts = [section.start_position for section in sections]
    for claim in claims:
        after = bisect_right(starts, claim.evidence.start)
        yield Citation(
            document_id=document.document_id,
            filename=document.filename,
            section=sections[after - 1].title if after else None,
            claim=claim,
        )
