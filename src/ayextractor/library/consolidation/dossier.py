"""All that the library says of one entity."""

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.models import CitedClaim, Contradiction
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.library import findings
from ayextractor.library.consolidation.contradictions import (
    exact_contradictions,
    in_order,
    is_unchecked,
)
from ayextractor.library.consolidation.graph import Disputes
from ayextractor.library.corpus import Corpus
from ayextractor.library.database import Database
from ayextractor.library.findings import TNode


class Dossier(BaseModel):
    entity: Entity
    relations: list[Edge]
    """By their sources, then their salience. Inferred ones are as of the last consolidation."""
    claims: list[CitedClaim]
    """Every claim that names the entity, with its quote, by document and in reading order."""
    contradictions: list[Contradiction]
    unchecked: bool
    """Whether the entailment check has yet to read some documents, and so may find more."""


def dossier_of(db: Database, entity_id: str, settings: Settings) -> Dossier:
    corpus = Corpus(db, settings)
    entity, _ = corpus.entity(entity_id)
    topics = [topic.path for topic in findings.about(db, entity_id, TNode)]
    entity.taxonomy_path = max(topics, key=len, default=None)
    # Two holders of one office clash at their organization, so only a consolidation finds that.
    kept = findings.about(db, entity_id, Contradiction)
    contradictions = in_order([*exact_contradictions(corpus, entity_id), *kept])
    disputes, relations = Disputes(contradictions), findings.about(db, entity_id, Edge)
    for inferred in relations:
        corpus.decay(inferred)
    claims = {
        (each.document_id, each.claim.id): each for each in corpus.evidence(entity.source_documents)
    }
    for edge, _, cited in corpus.edges(entity_id, claims):
        edge.contradiction_ids = disputes.over(cited)
        relations.append(edge)
        claims |= {(each.document_id, each.claim.id): each for each in cited}
    return Dossier(
        entity=entity,
        relations=sorted(relations, key=lambda e: (-e.corroboration, -e.salience, e.statement)),
        claims=sorted(
            claims.values(),
            key=lambda c: (c.filename, c.document_id, c.claim.evidence.start, c.claim.id),
        ),
        contradictions=contradictions,
        unchecked=is_unchecked(db),
    )
