"""All that the library says of one entity."""

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.models import CitedClaim, Contradiction
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.library import findings
from ayextractor.library.consolidation.contradictions import detect_contradictions, is_unchecked
from ayextractor.library.consolidation.decay import apply_decay
from ayextractor.library.corpus import TNode
from ayextractor.library.corpus_reader import read_corpus
from ayextractor.library.database import Database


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
    corpus = read_corpus(db, settings, around=entity_id)
    entity = corpus.cnodes[entity_id]
    topics = [topic.path for topic in findings.about(db, entity_id, TNode)]
    entity.taxonomy_path = max(topics, key=len, default=None)
    # A rival for an office is no neighbour, so only a pass over the whole graph meets that one.
    corpus.contradictions = findings.about(db, entity_id, Contradiction)
    contradictions = detect_contradictions(corpus).details
    corpus.xedges.update((edge.id, edge) for edge in findings.about(db, entity_id, Edge))
    apply_decay(
        corpus, settings.consolidator_decay_halflife_days, settings.consolidator_prune_threshold
    )
    return Dossier(
        entity=entity,
        relations=sorted(
            [*corpus.xedges.values(), *(edge for edge, _ in corpus.literals)],
            key=lambda edge: (-edge.corroboration, -edge.salience, edge.statement),
        ),
        claims=sorted(
            corpus.citations.values(),
            key=lambda c: (c.filename, c.document_id, c.claim.evidence.start, c.claim.id),
        ),
        contradictions=contradictions,
        unchecked=is_unchecked(db),
    )
