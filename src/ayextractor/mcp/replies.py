"""What the tools return: the API's results, cut down to what a model should spend tokens on."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from ayextractor.api import AskResult
from ayextractor.core.models import Citation, ExtractionResult
from ayextractor.library.consolidation.dossier import Dossier
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.labels import labels_of
from ayextractor.library.run_reader import RunReader
from ayextractor.research.answer import Conflict
from ayextractor.retrieval.models import SearchResponse

MOST_SECTIONS = 200


class DocumentReply(BaseModel):
    document_id: str
    filename: str
    """With its folder or a number, if two documents have that name."""
    title: str
    published: date | None
    tags: list[str]


class DocumentsReply(BaseModel):
    documents: list[DocumentReply]
    total: int


class ReadReply(Citation):
    length: int
    """Of the whole text."""
    sections: list[tuple[int, str]]


class HitReply(Citation):
    score: float
    table_header: str = ""
    """The heads of the columns, where the quote is rows of a table."""
    linked_by: list[str]
    """The names that connect it with other hits."""


class SearchReply(BaseModel):
    hits: list[HitReply]
    warnings: list[str]


class AskReply(BaseModel):
    run_id: str
    question: str
    """As it was understood, in a conversation."""
    answer: str
    short_answer: str | None
    answered: bool
    citations: list[Citation]
    gaps: list[str]
    conflicts: list[Conflict]
    confidence: float
    warnings: list[str]


class ClaimReply(Citation):
    claim: str


class DossierReply(BaseModel):
    name: str
    entity_type: str
    aliases: list[str]
    profile: str
    claims: list[ClaimReply]
    claim_count: int
    contradictions: list[tuple[Citation, Citation]]
    contradictions_unchecked: bool
    """Whether there may be more, which `ayextractor consolidate` would find."""


class EntityReply(BaseModel):
    entities: list[DossierReply]
    """More than one where namesakes are told apart."""


class EvidenceReply(Citation):
    before: str
    after: str
    claims: list[str]


def documents(records: Sequence[DocumentRecord], tag: str | None, page: slice) -> DocumentsReply:
    labels, chosen = labels_of(records), [each for each in records if tag in (None, *each.tags)]
    listed = [dict(each) | {"filename": labels[each.document_id]} for each in chosen[page]]
    return DocumentsReply.model_validate({"documents": listed, "total": len(chosen)})


def passages(response: SearchResponse) -> SearchReply:
    hits = [
        HitReply(
            **dict(hit.citation),
            score=hit.score,
            table_header=hit.table_header,
            linked_by=sorted({link.name for link in hit.connections if link.name}),
        )
        for hit in response.hits
    ]
    return SearchReply(hits=hits, warnings=response.warnings)


def answer(result: AskResult) -> AskReply:
    return AskReply.model_validate(
        dict(result) | {"gaps": [gap.description for gap in result.gaps]}
    )


def entities(dossiers: Sequence[Dossier], limit: int) -> EntityReply:
    return EntityReply(entities=[_entity(dossier, limit) for dossier in dossiers])


def stretch(run: RunReader, start: int, length: int) -> ReadReply:
    document = run.document()
    whole = len(document.enriched_text)
    place = _cited(run, document, min(start, whole), min(start + length, whole))
    sections = [
        (each.start_position, each.title) for each in document.structure.sections if not start
    ]
    return ReadReply(**dict(place), length=whole, sections=sections[:MOST_SECTIONS])


def _cited(run: RunReader, document: ExtractionResult, start: int, end: int) -> Citation:
    filename = run.run.manifest().source.filename
    return Citation.of(document, run.run.document.id, filename, start, end)


def evidence(run: RunReader, start: int, end: int, context: int) -> EvidenceReply:
    document = run.document()
    text = document.enriched_text
    return EvidenceReply(
        **dict(_cited(run, document, start, end)),
        before=text[max(start - context, 0) : start],
        after=text[end : end + context],
        claims=[
            claim.sentence
            for claim in run.claims()
            if claim.evidence.start < end and start < claim.evidence.end
        ],
    )


def _entity(dossier: Dossier, limit: int) -> DossierReply:
    surest = sorted(dossier.claims, key=lambda cited: -cited.claim.confidence)
    return DossierReply(
        name=dossier.entity.canonical_name,
        entity_type=dossier.entity.entity_type,
        aliases=dossier.entity.aliases,
        profile=dossier.entity.profile_text,
        claims=[
            ClaimReply(**dict(each.citation), claim=each.claim.sentence) for each in surest[:limit]
        ],
        claim_count=len(surest),
        contradictions=[each.sides for each in dossier.contradictions[:limit]],
        contradictions_unchecked=dossier.unchecked,
    )
