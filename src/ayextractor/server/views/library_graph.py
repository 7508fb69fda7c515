"""The parts of the library's graph that the page asks for, each read from the index."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.library import graph_queries as queries
from ayextractor.library import index
from ayextractor.library.consolidation import orchestrator
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus_reader import claims_by_id, entities_by_id
from ayextractor.library.database import Database
from ayextractor.library.graph_queries import GraphFilter
from ayextractor.library.layout import RunFolder
from ayextractor.library.linking import period_of
from ayextractor.library.run_reader import RunReader
from ayextractor.server.views.schemas import (
    FactPage,
    GraphEntity,
    GraphOverview,
    GraphRelation,
    GraphTheme,
    QuotedFact,
)

EDGES_PER_ENTITY = 3
FACTS_PER_DATE = 20


class Dated(BaseModel):
    """The facts of one time, whose ends are written as precisely as they are known."""

    start: str | None
    end: str | None
    of_document: bool
    """Whether these facts have no date, and this is that of their document."""
    facts: list[QuotedFact] = []
    total: int = 0


def overview(db: Database, only: GraphFilter, limit: int) -> GraphOverview:
    """The most salient relations and entities. Between two dates, an entity needs a relation."""
    edges, edge_count = queries.top_edges(db, EDGES_PER_ENTITY * limit, only)
    ids = _ends(edges)
    if not (only.after or only.before):
        ids |= queries.top_entities(db, limit, only).keys()
    count = len(ids) if only.after or only.before else queries.count_entities(db, only)
    graph = _graph(db, only, ids, edges, limit)
    graph.complete = count <= limit and edge_count == len(edges)
    graph.entity_count = len(graph.entities) if graph.complete else count
    return graph


def neighbourhood(db: Database, only: GraphFilter, entity: str, limit: int) -> GraphOverview:
    edges, _ = queries.top_edges(db, limit, only, around=[entity])
    return _graph(db, only, {entity, *_ends(edges)}, edges)


def path(
    db: Database, only: GraphFilter, ends: Sequence[str], hide: Collection[str]
) -> GraphOverview:
    """A shortest path's entities and relations, through no entity of the hidden types."""

    def may_pass(entity: Entity) -> bool:
        return entity.entity_type not in hide and _is_shown(entity, only)

    edges = queries.shortest_path(db, only, ends[0], ends[1], may_pass)
    return _graph(db, only, {*ends, *_ends(edges)}, edges)


def found(db: Database, only: GraphFilter, words: str, limit: int) -> GraphOverview:
    return _graph(db, only, queries.entities_with(db, words), [], limit)


def _is_shown(entity: Entity, only: GraphFilter) -> bool:
    """A clause that stands for a cause or an effect is shown only in its document's graph."""
    return bool(only.documents) or not entity.is_clause


def _ends(edges: Sequence[Edge]) -> set[str]:
    return {end for edge in edges for end in (edge.source, edge.target)}


def _graph(
    db: Database,
    only: GraphFilter,
    ids: Collection[str],
    edges: Sequence[Edge],
    limit: int | None = None,
) -> GraphOverview:
    ranked = queries.top_entities(db, limit, only, among=ids)
    named = entities_by_id(db, ranked)
    entities = [
        GraphEntity.of(entity, only_in=only_in, fact_count=claims)
        for key, (claims, only_in) in ranked.items()
        if _is_shown(entity := named[key], only)
    ]
    listed = {entity.id for entity in entities}
    relations = [
        GraphRelation.of(edge, edge.occurrence_count)
        for edge in edges
        if {edge.source, edge.target} <= listed
    ]
    return GraphOverview(
        entities=entities, relations=relations, entity_count=len(entities), complete=False
    )


def document_themes(run: RunFolder) -> list[GraphTheme]:
    reader = RunReader(run)
    names = {each.community_id: each.members for each in reader.communities().communities}
    with index.opened(run.document.root) as db:
        ids = queries.entities_by_name(db, run.document.id)
    return [
        GraphTheme(
            id=key,
            name=theme.name,
            members=[*dict.fromkeys(ids[name] for name in names.get(key, ()) if name in ids)],
        )
        for theme in reader.overview().themes
        if (key := theme.community_id)
    ]


def library_themes(root: Path, settings: Settings) -> list[GraphTheme]:
    """This clusters the whole graph."""
    with orchestrator.consolidated(root, settings) as graph:
        return [
            GraphTheme(id=topic.id, name=topic.canonical_name, members=topic.classified_cnodes)
            for topic in graph.domains()
        ]


def facts(
    db: Database, only: GraphFilter, ends: Sequence[str], offset: int, limit: int
) -> FactPage:
    """What is said of one entity, or of how two are related, in reading order."""
    page = FactPage()
    for record, ids in _by_document(db, queries.claim_ids(db, only, ends)):
        first, last = max(offset - page.total, 0), max(offset + limit - page.total, 0)
        if only.after or only.before or (first < len(ids) and last):
            claims = list(_claims(db, only, record, ids))
            page.facts += map(QuotedFact.of, claims[first:last])
            page.total += len(claims)
        else:
            page.total += len(ids)
    return page


def timeline(db: Database, only: GraphFilter, entity: str) -> list[Dated]:
    dates: dict[tuple[str | None, str | None, bool], list[CitedClaim]] = defaultdict(list)
    for record, ids in _by_document(db, queries.claim_ids(db, only, [entity])):
        for cited in _claims(db, only, record, ids):
            if (time := cited.claim.temporal_scope) and (time.start or time.end):
                dates[time.start, time.end, False].append(cited)
            elif published := record.published:
                dates[published.isoformat(), None, True].append(cited)
    return [
        Dated(
            start=start,
            end=end,
            of_document=of_document,
            facts=list(map(QuotedFact.of, claims[:FACTS_PER_DATE])),
            total=len(claims),
        )
        for (start, end, of_document), claims in sorted(
            dates.items(), key=lambda each: (each[0][0] or each[0][1], each[0][2])
        )
    ]


def _by_document(
    db: Database, claim_ids: Mapping[str, set[str]]
) -> list[tuple[DocumentRecord, set[str]]]:
    records = filter(None, (index.record_of(db, key) for key in claim_ids))
    ordered = sorted(records, key=lambda record: (record.filename, record.document_id))
    return [(record, claim_ids[record.document_id]) for record in ordered]


def _claims(
    db: Database, only: GraphFilter, record: DocumentRecord, ids: Collection[str]
) -> Iterator[CitedClaim]:
    after, before = (only.after or date.min).isoformat(), (only.before or date.max).isoformat()
    for each in claims_by_id(db, record.document_id, ids):
        first, last = period_of(each.claim.temporal_scope, record.published)
        if not (only.after or only.before) or (
            first is not None and last and first <= before and last >= after
        ):
            yield each
