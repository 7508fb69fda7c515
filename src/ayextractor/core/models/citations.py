"""A span of a library's document, a claim with its place, and two spans that disagree."""

from typing import Literal, Self

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Claim
from ayextractor.core.models.documents import ExtractionResult

ContradictionKind = Literal["value", "temporal", "negation"]


class Place(Frozen):
    """A span of a document's enriched text, in code points."""

    document_id: str
    filename: str
    section: str | None = None
    page: int | None = None
    start: int
    end: int


class Citation(Place):
    """`quote` is the document's enriched text from `start` to `end`."""

    quote: str
    url: str | None = None
    cells: str | None = None
    """In a spreadsheet, such as `Sales!B5:D5`."""

    @classmethod
    def of(
        cls, document: ExtractionResult, document_id: str, filename: str, start: int, end: int
    ) -> Self:
        section = document.section_at(start)
        return cls(
            document_id=document_id,
            filename=filename,
            section=section.title if section else None,
            page=document.page_at(start),
            start=start,
            end=end,
            quote=document.enriched_text[start:end],
        )


class CitedClaim(Frozen):
    """A claim, with the document and the section that it stands in."""

    document_id: str
    filename: str
    section: str | None
    claim: Claim

    @property
    def citation(self) -> Citation:
        """Of the words that state it."""
        words = self.claim.evidence.model_dump(exclude={"document_id"})
        return Citation(**self.model_dump(exclude={"claim"}), **words)


class Contradiction(Frozen):
    """Two sentences about one subject that cannot both be right. A person says which one is."""

    id: str
    kind: ContradictionKind
    subject: str
    entity_ids: list[str]
    first: Citation
    second: Citation
    check: Literal["exact", "entailment"] = "exact"
    superseded: bool = False
    """Whether the second's document is the later one, and so supersedes the first's."""

    @property
    def sides(self) -> tuple[Citation, Citation]:
        return self.first, self.second

    @property
    def concerns(self) -> set[str]:
        return {*self.entity_ids, self.first.document_id, self.second.document_id}
