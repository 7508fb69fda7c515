"""What several documents say of the same entities, and where they disagree."""

from collections.abc import Collection, Sequence

from ayextractor.core.models import Contradiction, SearchHit
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.library import findings
from ayextractor.library.consolidation.dossier import dossier_of
from ayextractor.library.findings import TNode
from ayextractor.library.scope import CorpusScope
from ayextractor.retrieval.context.entities import Ranked
from ayextractor.retrieval.context.models import CorpusContext

MOST_ENTITIES, MOST_EDGES, MOST_TOPICS = 5, 12, 8


def corpus_knowledge(
    scope: CorpusScope, entities: Sequence[Ranked], hits: Sequence[SearchHit], *, is_broad: bool
) -> tuple[CorpusContext | None, list[Contradiction]]:
    """Topics and inferred relations are those of the last consolidation, if there was one."""
    shared = [entity for entity in entities if len({u.document_id for u in entity.uses}) > 1]
    # A common word such as "patients" is no real link between two documents.
    shared = [e for e in shared if e.is_named or _is_specific(e.uses[0].member)]
    dossiers = [dossier_of(scope.db, e.id, scope.settings) for e in shared[:MOST_ENTITIES]]
    scores = {entity.id: entity.score for entity in entities}
    edges = {e.id: e for d in dossiers for e in d.relations if _is_relevant(e, scores, scope)}
    xedges = sorted(
        edges.values(),
        key=lambda e: (-e.corroboration, -scores.get(e.source, 0) - scores.get(e.target, 0), e.id),
    )[:MOST_EDGES]
    kept = (findings.about(scope.db, d, Contradiction) for d in {hit.document_id for hit in hits})
    in_hits = [each for own in kept for each in own if _is_in(each, hits)]
    disputes = {
        each.id: each
        for each in (
            *sorted(in_hits, key=lambda each: each.id),
            *(c for d in dossiers for c in d.contradictions),
        )
        if scope.shows(each.first.document_id) and scope.shows(each.second.document_id)
    }
    topics = findings.domains(scope.db) if is_broad else _topics_of(scope, entities)
    tnodes = [topic for topic in topics if all(map(scope.shows, topic.named_by))][:MOST_TOPICS]
    if not (dossiers or tnodes):
        return None, list(disputes.values())
    cnodes = [dossier.entity for dossier in dossiers]
    knowledge = CorpusContext(
        cnodes=cnodes,
        tnodes=tnodes,
        xedges=xedges,
        source_document_count=len({d for item in (*cnodes, *xedges) for d in item.document_ids}),
    )
    return knowledge, list(disputes.values())


def _is_specific(entity: Entity) -> bool:
    return entity.proper or " " in entity.canonical_name


def _is_relevant(edge: Edge, chosen: Collection[str], scope: CorpusScope) -> bool:
    joins_chosen = edge.source in chosen and edge.target in chosen
    return (joins_chosen or edge.corroboration > 1) and all(map(scope.shows, edge.document_ids))


def _is_in(contradiction: Contradiction, hits: Sequence[SearchHit]) -> bool:
    return any(
        side.document_id == hit.document_id and hit.start <= side.start < hit.end
        for side in contradiction.sides
        for hit in hits
    )


def _topics_of(scope: CorpusScope, entities: Sequence[Ranked]) -> list[TNode]:
    about = (findings.about(scope.db, entity.id, TNode) for entity in entities[:MOST_ENTITIES])
    finest = (max(topics, key=lambda topic: len(topic.path)) for topics in about if topics)
    return list({topic.id: topic for topic in finest}.values())
