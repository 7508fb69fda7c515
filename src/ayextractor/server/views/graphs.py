"""The graph of a library or of one document, small enough to send, and the facts behind it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ayextractor.api.library import Library
from ayextractor.api.paths import current_run
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import ENTITY_LAYER
from ayextractor.library import layout
from ayextractor.library.consolidation import orchestrator
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.layout import RunFolder
from ayextractor.library.run_reader import RunReader
from ayextractor.server.views.facts import FactPage, quoted
from ayextractor.server.views.reading import open_document

MAX_ENTITIES = 5000
Row = Mapping[str, Any]


class GraphTheme(BaseModel):
    id: str
    name: str


class GraphEntity(BaseModel):
    id: str
    name: str
    aliases: list[str]
    type: str
    theme: str | None
    fact_count: int


class GraphRelation(BaseModel):
    source: str
    type: str
    target: str
    negated: bool
    fact_count: int


class GraphOverview(BaseModel):
    """Themes and entities come with the weightiest first. Only stated relations are listed."""

    themes: list[GraphTheme]
    entities: list[GraphEntity]
    relations: list[GraphRelation]
    entity_count: int
    """Of all entities, which may be more than are listed."""


@dataclass
class GraphView:
    graph: GraphOverview
    _facts: dict[frozenset[str], list[CitedClaim]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def facts(self, entity_ids: Sequence[str], offset: int, limit: int) -> FactPage:
        """What is said of one entity, or of how two are related, in reading order."""
        found = {(f.document_id, f.claim.id): f for f in self._facts.get(frozenset(entity_ids), ())}
        facts = sorted(found.values(), key=lambda f: (f.filename, f.claim.evidence.start))
        return FactPage(facts=list(map(quoted, facts[offset : offset + limit])), total=len(facts))

    def add_entity(self, entity: GraphEntity, facts: Iterable[CitedClaim]) -> None:
        self.graph.entities.append(entity)
        self._facts[frozenset([entity.id])] += facts

    def add_relation(self, relation: GraphRelation, facts: Iterable[CitedClaim]) -> None:
        ends = {relation.source, relation.target}
        if relation.fact_count and len(ends) == 2 and all(self._has(end) for end in ends):
            self.graph.relations.append(relation)
            self._facts[frozenset(ends)] += facts

    def _has(self, entity_id: str) -> bool:
        return frozenset([entity_id]) in self._facts


class GraphViews:
    """Keeps the library's view until a document or a person's decision changes it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._kept: tuple[object, GraphView] | None = None

    def of(self, document_id: str | None) -> GraphView:
        root = self._library.path
        if document_id is not None:
            return _of_document(current_run(root, document_id))
        runs = [(record.document_id, record.run_id) for record in self._library.documents()]
        if not runs:
            return _blank([], 0)
        revision = runs, _changed_at(root / layout.DECISIONS)
        with self._lock:
            if self._kept is None or self._kept[0] != revision:
                with orchestrator.consolidated(root, self._library.settings) as graph:
                    self._kept = revision, _of_corpus(graph)
            return self._kept[1]


def _changed_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _blank(themes: list[GraphTheme], entity_count: int) -> GraphView:
    return GraphView(
        GraphOverview(themes=themes, entities=[], relations=[], entity_count=entity_count)
    )


def _of_corpus(graph: CorpusGraph) -> GraphView:
    corpus, domains = graph.corpus, graph.domains()
    theme_of = {entity: topic.id for topic in domains for entity in topic.classified_cnodes}
    themes = [GraphTheme(id=topic.id, name=topic.canonical_name) for topic in domains]
    # A clause that is a cause or an effect joins no two documents, and reads as no entity.
    nodes = [node for node in graph.entities() if not node.is_clause]
    graph_view = _blank(themes, len(nodes))
    for node in nodes[:MAX_ENTITIES]:
        facts = list(corpus.evidence(node))
        entity = GraphEntity(
            id=node.id,
            name=node.canonical_name,
            aliases=node.aliases,
            type=node.entity_type,
            theme=theme_of.get(node.id),
            fact_count=len(facts),
        )
        graph_view.add_entity(entity, facts)
    for edge, _ in graph.edges(among=[entity.id for entity in graph_view.graph.entities]):
        facts = list(corpus.evidence(edge))
        relation = GraphRelation(
            source=edge.source,
            type=edge.relation_type,
            target=edge.target,
            negated=edge.negated,
            fact_count=len(facts),
        )
        graph_view.add_relation(relation, facts)
    return graph_view


@lru_cache(2)
def _of_document(run: RunFolder) -> GraphView:
    reader = RunReader(run)
    themes = [
        GraphTheme(id=theme.community_id, name=theme.name)
        for theme in reader.overview().themes
        if theme.community_id
    ]
    document = open_document(run.document.root, run.document.id)
    graph = reader.graph()
    nodes, edges = ([dict(row) for row in rows] for rows in (graph.nodes, graph.edges))
    return graph_view_of(nodes, edges, map(document.cite, document.claims), themes)


def graph_view_of(
    nodes: Sequence[Row],
    edges: Sequence[Row],
    citations: Iterable[CitedClaim],
    themes: Sequence[GraphTheme] = (),
) -> GraphView:
    """From nodes and edges as graph.json has them. A node's `community_id` is its theme."""
    by_claim = defaultdict(list)
    for citation in citations:
        by_claim[citation.claim.id].append(citation)

    def evidence(row: Row) -> list[CitedClaim]:
        return [citation for key in row.get("claim_ids", ()) for citation in by_claim[key]]

    entities = [(node, evidence(node)) for node in nodes if node["layer"] == ENTITY_LAYER]
    entities.sort(key=lambda pair: (-(pair[0].get("salience") or 0), -len(pair[1]), pair[0]["id"]))
    graph_view, theme_ids = _blank(list(themes), len(entities)), {theme.id for theme in themes}
    for node, facts in entities[:MAX_ENTITIES]:
        entity = GraphEntity(
            id=node["id"],
            name=node["canonical_name"],
            aliases=node["aliases"],
            type=node["entity_type"],
            theme=node["community_id"] if node.get("community_id") in theme_ids else None,
            fact_count=len(facts),
        )
        graph_view.add_entity(entity, facts)
    for edge in edges:
        facts = evidence(edge)
        relation = GraphRelation(
            source=edge["source"],
            type=edge["relation_type"],
            target=edge["target"],
            negated=bool(edge.get("negated")),
            fact_count=len(facts),
        )
        graph_view.add_relation(relation, facts)
    return graph_view
