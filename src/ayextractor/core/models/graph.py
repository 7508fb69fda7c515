"""Entities and edges. A document's graph and the library's are made of the same two types."""

from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Modality, Origin, Quantity, TemporalScope

if TYPE_CHECKING:
    import networkx as nx

TOPIC_LAYER: Literal[1] = 1
ENTITY_LAYER: Literal[2] = 2
EVIDENCE_LAYER: Literal[3] = 3

MAX_TITLE_WORDS = 6
UNSTAMPED = datetime(1970, 1, 1, tzinfo=UTC)


class Provenance(Frozen):
    """What one document says for an entity or an edge. A claim's id is unique in its document."""

    document_id: str
    filename: str = ""
    run_id: str
    first_seen_at: datetime
    extraction_confidence: float
    claim_ids: list[str] = Field(default_factory=list)


class Supported(BaseModel):
    """What rests on claims. An analysis leaves out sources and times, so its hash is stable."""

    id: str
    claim_ids: list[str] = Field(default_factory=list)
    confidence: float = 1.0
    salience: float = 0.0
    """Its rank, from 0 to 1."""
    occurrence_count: int = 1
    source_chunk_ids: list[str] = Field(default_factory=list)
    structural: bool = False
    """Whether it comes from a document's layout or from topics, and not from claims."""
    temporal_scope: TemporalScope | None = None
    source_documents: list[Provenance] = Field(default_factory=list)
    first_seen_at: datetime = Field(default=UNSTAMPED, exclude_if=UNSTAMPED.__eq__)
    last_updated_at: datetime = Field(default=UNSTAMPED, exclude_if=UNSTAMPED.__eq__)
    corroboration: int = 1
    """The independent sources: copies and near-duplicates count once."""
    staleness: float = 0.0
    stale: bool = False
    pruned: bool = False

    @property
    def document_ids(self) -> set[str]:
        return {source.document_id for source in self.source_documents}


class Entity(Supported):
    """A node: a name or a concept, or in the other two layers a topic or a value."""

    canonical_name: str
    layer: Literal[1, 2, 3] = ENTITY_LAYER
    entity_type: str = "concept"
    aliases: list[str] = Field(default_factory=list)
    proper: bool = False
    local: bool = False
    """Whether its name means it only inside its document, as a defined term does."""
    is_document: bool = False
    """Whether it is its own document."""
    steady_type: bool = False
    """Whether the document so often calls it a person, say, that a place is something else."""
    born: str = ""
    """A person's year of birth, which tells namesakes apart."""
    offsets: list[int] = Field(default_factory=list)
    """Where its mentions start, in order."""
    source_blocks: list[int] = Field(default_factory=list)
    source_sections: list[int] = Field(default_factory=list)
    """The indexes of the document's blocks and sections that mention it."""
    community_id: str | None = None
    is_literal: bool = False
    value: Quantity | None = None
    description: str = ""
    """A topic's summary, or the whole entry of a cited source."""
    footnotes: list[str] = Field(default_factory=list)
    in_index: bool = False
    profile_text: str = ""
    consolidated_attributes: dict[str, list[str]] = Field(default_factory=dict)
    taxonomy_path: str | None = None

    @property
    def names(self) -> list[str]:
        return [self.canonical_name, *self.aliases]

    @property
    def is_clause(self) -> bool:
        """Whether it is a cause or an effect in a clause's words: "supplier was late"."""
        return (
            self.entity_type == "event"
            and self.local
            and not self.proper
            and " " in self.canonical_name
        )

    @property
    def standing(self) -> tuple[float, int, str, str]:
        """Sorts the entities that matter most to the front."""
        weight = self.salience * (1 - self.staleness / 2)
        return -weight, -self.occurrence_count, self.canonical_name, self.id


class Edge(Supported):
    """The claims of one polarity that relate two nodes in the same way."""

    source: str
    relation_type: str
    target: str
    """The ends are ids, as namesakes share a name."""
    negated: bool = False
    modality: Modality = "asserted"
    origin: Origin = "stated"
    qualifiers: dict[str, str | list[str]] | None = None
    original_forms: list[str] = Field(default_factory=list)
    context_sentences: list[str] = Field(default_factory=list)
    statement: str = ""
    """In the library's graph, the edge as a sentence."""
    inferred: bool = False
    premises: list[str] = Field(default_factory=list)
    """The ids of the edges that an inferred one follows from."""
    contradiction_ids: list[str] = Field(default_factory=list)

    @property
    def concerns(self) -> set[str]:
        return {self.source, self.target, *self.document_ids}


class DocumentIdentity(Frozen):
    """What a document says of itself. Other documents and parties are given by name."""

    title: str = ""
    identifier: str = ""
    authors: list[str] = []
    organization: str = ""
    """The one body that its opening names, and that it calls "the Trust", say."""
    published: date | None = None
    parties: list[str] = []
    amends: list[str] = []
    replaces: list[str] = []
    requires: list[str] = []
    node_id: str = ""
    """The document's own node in its graph, if a claim is about it."""

    @property
    def name(self) -> str:
        """What its node is called: a short title, or else its identifier or the title's start."""
        words = self.title.split()
        if 0 < len(words) <= MAX_TITLE_WORDS:
            return " ".join(words)
        is_doi = self.identifier.startswith("10.")
        return (not is_doi and self.identifier) or (
            " ".join(words[:MAX_TITLE_WORDS]).rstrip(",:;") + "…" if words else ""
        )


class ConsolidationStats(Frozen):
    total_raw_triplets: int = 0
    unique_entities_before: int = 0
    unique_entities_after: int = 0
    unique_relations_before: int = 0
    unique_relations_after: int = 0
    consolidated_triplets: int = 0
    dedup_ratio: float = 0.0


class Graph(BaseModel):
    """The graph of one document, or of what a question has read."""

    nodes: list[Entity] = []
    """Entities come first, the most salient in front."""
    edges: list[Edge] = []
    stats: ConsolidationStats = ConsolidationStats()
    language: str = "und"
    identity: DocumentIdentity = DocumentIdentity()

    @property
    def entities(self) -> list[Entity]:
        return [node for node in self.nodes if node.layer == ENTITY_LAYER]

    def to_networkx(self) -> "nx.MultiDiGraph[str]":
        """The same graph with plain JSON attributes. An edge's key is its id."""
        import networkx as nx

        identity = self.identity.model_dump(mode="json")
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(language=self.language, identity=identity)
        for node in self.nodes:
            graph.add_node(node.id, **_attributes(node))
        for edge in self.edges:
            graph.add_edge(edge.source, edge.target, key=edge.id, **_attributes(edge))
        return graph


_NO_ATTRIBUTES = {
    *("id", "source", "target", "offsets", "stale", "pruned", "statement", "inferred", "premises"),
    *("contradiction_ids", "profile_text", "consolidated_attributes", "taxonomy_path"),
    *("first_seen_at", "last_updated_at"),
}
"""The ends, and what only the library's graph fills in."""


def _attributes(item: Supported) -> dict[str, Any]:
    return item.model_dump(exclude=_NO_ATTRIBUTES)
