"""A claim as a reader is shown it: its sentence, its marked words and where they stand."""

from collections.abc import Callable, Iterable

from pydantic import BaseModel

from ayextractor.core.models import Citation, CitedClaim, Claim
from ayextractor.core.models.citations import Contradiction, ContradictionKind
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


class ShownContradiction(BaseModel):
    id: str
    subject: str
    kind: ContradictionKind
    superseded: bool
    """Whether the second side's document is the later one, and supersedes the first's."""
    sides: list[QuotedFact]


def cited(claim: Claim, document_id: str, filename: str, section: str | None) -> CitedClaim:
    return CitedClaim(document_id=document_id, filename=filename, section=section, claim=claim)


def quoted(found: CitedClaim) -> QuotedFact:
    claim = found.claim
    return QuotedFact(
        id=claim.id,
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        circumstances=claim.circumstances,
        caveats=tags_of(claim),
        confidence=claim.confidence,
        quote=claim.evidence.quote,
        marks=marks_of(claim),
        place=Place(**dict(found.citation)),
    )


def shown(
    found: Contradiction, claims_in: Callable[[Citation], Iterable[Claim]]
) -> ShownContradiction:
    sides = [_side(side, claims_in(side)) for side in found.sides]
    return ShownContradiction(**found.model_dump(), sides=sides)


def _side(sentence: Citation, claims: Iterable[Claim]) -> QuotedFact:
    """A sentence with its surest claim. Where it gave none, those fields are blank."""
    own = {"quote": sentence.quote, "place": Place(**dict(sentence))}
    inside = (c for c in claims if sentence.start <= c.evidence.start < sentence.end)
    if (claim := max(inside, key=lambda claim: claim.confidence, default=None)) is None:
        blank = dict.fromkeys(("id", "subject", "predicate", "object", "circumstances"), "")
        return QuotedFact.model_validate(
            {**blank, "caveats": [], "confidence": 0, "marks": []} | own
        )
    fact = quoted(cited(claim, sentence.document_id, sentence.filename, sentence.section))
    return fact.model_copy(
        update=own | {"marks": fact.marks if fact.quote == sentence.quote else []}
    )
