"""The graph of one document, as data that holds no time, path or run id."""

from typing import Literal

import networkx as nx

from ayextractor.core.hashing import content_hash
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Modality, Origin, Quantity, TemporalScope
from ayextractor.core.models.triplets import ConsolidatedTriplet

TOPIC_LAYER: Literal[1] = 1
ENTITY_LAYER: Literal[2] = 2
EVIDENCE_LAYER: Literal[3] = 3
NAME_PROMINENCE = 2.5


def typed_id(kind: str, *content: object) -> str:
    """An id that follows from what it names, and that nothing of another kind can have."""
    return f"{kind}_{content_hash(content)[-12:]}"


def prominence(name: str, proper: bool, mentions: int, edges: int) -> float:
    """How well an entity stands for a topic. A name or a term says more than a single noun."""
    return (mentions + 2 * edges) * (NAME_PROMINENCE if proper or " " in name else 1)


class Node(Frozen):
    id: str
    canonical_name: str
    layer: Literal[1, 2, 3]
    entity_type: str
    aliases: list[str] = []
    proper: bool = False
    occurrence_count: int = 1
    source_chunk_ids: list[str] = []
    source_blocks: list[int] = []
    source_sections: list[int] = []
    """The indexes of the document's blocks and sections that mention an entity."""
    confidence: float = 1.0
    salience: float = 0.0
    community_id: str | None = None
    claim_ids: list[str] = []
    is_literal: bool = False
    structural: bool = False
    value: Quantity | None = None
    temporal_scope: TemporalScope | None = None
    description: str = ""
    """A topic's summary, or the whole entry of a cited source."""
    footnotes: list[str] = []
    in_index: bool = False


class Edge(Frozen):
    id: str
    source: str
    target: str
    relation_type: str
    confidence: float = 1.0
    occurrence_count: int = 1
    source_chunk_ids: list[str] = []
    qualifiers: dict[str, str | list[str]] | None = None
    temporal_scope: TemporalScope | None = None
    context_sentences: list[str] = []
    original_forms: list[str] = []
    claim_ids: list[str] = []
    negated: bool = False
    origin: Origin = "stated"
    modality: Modality = "asserted"
    structural: bool = False
    """Whether the edge comes from the document's layout or its topics, and not from claims."""


class ConsolidationStats(Frozen):
    total_raw_triplets: int = 0
    unique_entities_before: int = 0
    unique_entities_after: int = 0
    unique_relations_before: int = 0
    unique_relations_after: int = 0
    consolidated_triplets: int = 0
    dedup_ratio: float = 0.0


class DocumentGraph(Frozen):
    nodes: list[Node]
    """Entities come first, from the best connected down."""
    edges: list[Edge]
    triplets: list[ConsolidatedTriplet]
    stats: ConsolidationStats
    language: str = "und"

    @property
    def entities(self) -> list[Node]:
        return [node for node in self.nodes if node.layer == ENTITY_LAYER]

    def to_networkx(self) -> "nx.MultiDiGraph[str]":
        """The same graph with plain JSON attributes. An edge's key is its id."""
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(language=self.language)
        for node in self.nodes:
            graph.add_node(node.id, **node.model_dump(exclude={"id"}))
        for edge in self.edges:
            attributes = edge.model_dump(exclude={"id", "source", "target"})
            graph.add_edge(edge.source, edge.target, key=edge.id, **attributes)
        return graph
