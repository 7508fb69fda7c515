"""The corpus tier: what several documents say of the same entities, and where they disagree."""

from collections.abc import Collection, Sequence

from ayextractor.core.models import Contradiction
from ayextractor.core.models.graph import Edge
from ayextractor.library import findings
from ayextractor.library.consolidation.dossier import dossier_of
from ayextractor.library.corpus import TNode
from ayextractor.library.database import column
from ayextractor.retrieval.hierarchy.entities import Entity
from ayextractor.retrieval.hierarchy.models import CorpusContext
from ayextractor.retrieval.hierarchy.scope import Scope

MOST_ENTITIES, MOST_EDGES, MOST_TOPICS = 5, 12, 8


def corpus_knowledge(
    scope: Scope, entities: Sequence[Entity], *, is_broad: bool
) -> tuple[CorpusContext | None, list[Contradiction]]:
    """Topics and inferred relations are those of the last consolidation, if there was one."""
    shared = [entity for entity in entities if len(entity.document_ids) > 1]
    # That two documents both speak of "patients" or of "a study" ties nothing together.
    shared = [e for e in shared if e.uses[0].member.proper or " " in e.name or e.is_named]
    dossiers = [dossier_of(scope.db, e.id, scope.settings) for e in shared[:MOST_ENTITIES]]
    scores = {entity.id: entity.score for entity in entities}
    edges = {e.id: e for d in dossiers for e in d.relations if _is_telling(e, scores, scope)}
    xedges = sorted(
        edges.values(),
        key=lambda e: (-e.corroboration, -scores.get(e.source, 0) - scores.get(e.target, 0), e.id),
    )[:MOST_EDGES]
    disputes = {
        each.id: each
        for dossier in dossiers
        for each in dossier.contradictions
        if scope.shows(each.first.document_id) and scope.shows(each.second.document_id)
    }
    topics = _domains(scope) if is_broad else _topics_of(scope, entities)
    tnodes = [topic for topic in topics if all(map(scope.shows, topic.named_by))][:MOST_TOPICS]
    if not (dossiers or tnodes):
        return None, []
    cnodes = [dossier.entity for dossier in dossiers]
    knowledge = CorpusContext(
        cnodes=cnodes,
        tnodes=tnodes,
        xedges=xedges,
        source_document_count=len({d for item in (*cnodes, *xedges) for d in item.document_ids}),
    )
    return knowledge, list(disputes.values())


def _is_telling(edge: Edge, chosen: Collection[str], scope: Scope) -> bool:
    joins_chosen = edge.source in chosen and edge.target in chosen
    return (joins_chosen or edge.corroboration > 1) and all(map(scope.shows, edge.document_ids))


def _topics_of(scope: Scope, entities: Sequence[Entity]) -> list[TNode]:
    about = (findings.about(scope.db, entity.id, TNode) for entity in entities[:MOST_ENTITIES])
    finest = (max(topics, key=lambda topic: len(topic.path)) for topics in about if topics)
    return list({topic.id: topic for topic in finest}.values())


def _domains(scope: Scope) -> list[TNode]:
    query = "SELECT data FROM findings WHERE kind = ? AND json_extract(data, '$.parent') IS NULL"
    topics = map(TNode.model_validate_json, column(scope.db, query, TNode.__name__))
    return sorted(topics, key=lambda t: (-len(t.children), -len(t.classified_cnodes), t.path))
