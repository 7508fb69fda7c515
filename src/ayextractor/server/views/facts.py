"""A claim as a reader is shown it: its sentence, its marked words and where they stand."""

from pydantic import BaseModel

from ayextractor.core.models import Claim
from ayextractor.core.models.citations import Contradiction, ContradictionKind
from ayextractor.library.contribution import Citation
from ayextractor.report.citations import Mark, marks_of, tags_of


class Place(BaseModel):
    """A span of a document's text, in code points."""

    document_id: str
    filename: str
    section: str | None
    page: int | None
    start: int
    end: int


class QuotedFact(BaseModel):
    id: str
    subject: str
    predicate: str
    object: str
    circumstances: str
    caveats: list[str]
    """Each way in which it is less than a plain statement, such as "negated"."""
    confidence: float
    quote: str
    marks: list[Mark]
    """Where the subject and the object stand in the quote."""
    place: Place


class FactPage(BaseModel):
    facts: list[QuotedFact]
    total: int


class Side(BaseModel):
    quote: str
    place: Place


class ShownContradiction(BaseModel):
    id: str
    subject: str
    kind: ContradictionKind
    superseded: bool
    """Whether the second side's document is the later one, and supersedes the first's."""
    sides: list[Side]


def shown(found: Contradiction) -> ShownContradiction:
    sides = [Side(quote=side.quote, place=Place(**dict(side))) for side in found.sides]
    return ShownContradiction(**found.model_dump(), sides=sides)


def cited(claim: Claim, document_id: str, filename: str, section: str | None) -> Citation:
    return Citation(document_id=document_id, filename=filename, section=section, claim=claim)


def quoted(citation: Citation) -> QuotedFact:
    claim, evidence = citation.claim, citation.claim.evidence
    return QuotedFact(
        id=claim.id,
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        circumstances=claim.circumstances,
        caveats=tags_of(claim),
        confidence=claim.confidence,
        quote=evidence.quote,
        marks=marks_of(claim),
        place=Place(
            document_id=citation.document_id,
            filename=citation.filename,
            section=citation.section,
            page=evidence.page,
            start=evidence.start,
            end=evidence.end,
        ),
    )
