"""Claims as triplets, before and after their names and relations are normalized."""

from datetime import datetime

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import TemporalScope


class QualifiedTriplet(Frozen):
    subject: str
    predicate: str
    object: str
    source_chunk_id: str
    confidence: float
    context_sentence: str
    qualifiers: dict[str, str] | None = None
    temporal_scope: TemporalScope | None = None
    negated: bool = False
    claim_id: str = ""


class ConsolidatedTriplet(Frozen):
    """The claims of one polarity that join the same two entities by the same relation."""

    subject: str
    predicate: str
    object: str
    source_chunk_ids: list[str]
    occurrence_count: int
    confidence: float
    original_forms: list[str]
    qualifiers: dict[str, str | list[str]] | None = None
    temporal_scope: TemporalScope | None = None
    """Set only where all the dated claims agree; each claim keeps its own."""
    context_sentences: list[str]
    negated: bool = False
    claim_ids: list[str] = []


class EntityNormalization(Frozen):
    canonical_name: str
    aliases: list[str]
    entity_type: str | None
    occurrence_count: int
    source_chunk_ids: list[str]


class RelationTaxonomyEntry(Frozen):
    canonical_relation: str
    original_forms: list[str]
    category: str
    is_directional: bool
    inverse_forms: list[str] = []
    """Those of the forms whose subject is the relation's target, such as "be regulated by"."""


class SourceProvenance(Frozen):
    document_id: str
    run_id: str
    chunk_ids: list[str]
    context_sentences: list[str]
    first_seen_at: datetime
    extraction_confidence: float
