"""What the tools return: the API's results, cut down to what a model should spend tokens on."""

from collections.abc import Sequence

from pydantic import BaseModel

from ayextractor.api import AskResult
from ayextractor.core.models import Citation
from ayextractor.library.consolidation.dossier import Dossier
from ayextractor.library.run_reader import RunReader
from ayextractor.research.answer import Conflict
from ayextractor.retrieval.models import SearchResponse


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


def passages(response: SearchResponse) -> SearchReply:
    hits = [
        HitReply(
            **hit.model_dump(include={*Citation.model_fields, "score", "table_header"}),
            quote=hit.text,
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


def evidence(run: RunReader, start: int, end: int, context: int) -> EvidenceReply:
    document = run.document()
    text, section = document.enriched_text, document.section_at(start)
    return EvidenceReply(
        document_id=run.run.document.id,
        filename=run.run.manifest().source.filename,
        section=section.title if section else None,
        page=document.page_at(start),
        start=start,
        end=end,
        quote=text[start:end],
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
