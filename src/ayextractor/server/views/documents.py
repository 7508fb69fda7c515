"""A stretch of a document's text, with its blocks and the claims that stand in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from pydantic import BaseModel

from ayextractor.core.models import Citation, CitedClaim, Claim, ExtractionResult, Section
from ayextractor.core.models.claims import in_reading_order
from ayextractor.core.models.documents import BlockKind, PageSpan
from ayextractor.library.layout import RunFolder
from ayextractor.library.lookup import existing_run
from ayextractor.library.run_reader import RunReader
from ayextractor.nlp.words import content_terms, terms_in
from ayextractor.server.views.schemas import QuotedFact

MAX_CHARACTERS = 60_000
DOCUMENTS_IN_MEMORY = 4


class TextBlock(BaseModel):
    """A paragraph, heading or the like, or the part of one that lies in the stretch."""

    kind: BlockKind
    start: int
    text: str


class Stretch(BaseModel):
    """Offsets count the code points of the document's text."""

    title: str
    filename: str
    language: str
    length: int
    has_pages: bool
    """Whether the pages can be shown as pictures."""
    sections: list[Section]
    pages: list[PageSpan]
    """Those of the stretch."""
    start: int
    end: int
    blocks: list[TextBlock]
    facts: list[QuotedFact]
    found: list[tuple[int, int]]
    """The spans of the words that were searched for."""
    is_outdated: bool = False
    """Whether the library now has another text of this document."""


@dataclass(frozen=True)
class OpenDocument:
    id: str
    filename: str
    text: ExtractionResult
    claims: list[Claim]
    """In reading order."""
    pdf: Callable[[], bytes] | None
    """It comes from the run's record, so no file outside the library is ever read."""

    def citation(self, start: int, end: int) -> Citation:
        return Citation.of(self.text, self.id, self.filename, start, end)

    def cite(self, claim: Claim) -> CitedClaim:
        section = self.text.section_at(claim.evidence.start)
        title = section.title if section else None
        return CitedClaim(document_id=self.id, filename=self.filename, section=title, claim=claim)


def open_document(root: Path, document_id: str) -> OpenDocument:
    return read_by(existing_run(root, document_id), None)


@lru_cache(DOCUMENTS_IN_MEMORY)
def read_by(run: RunFolder, events: int | None) -> OpenDocument:
    """A document as an analysis read it. `events` counts those of one that has not ended."""
    reader, source = RunReader(run), run.manifest().source
    claims = reader.claims() if events is None else reader.recording.output("claims", list[Claim])
    return OpenDocument(
        id=run.document.id,
        filename=source.filename,
        text=reader.document(),
        claims=in_reading_order(claims or ()),
        pdf=cache(lambda: reader.source().content) if source.format == "pdf" else None,
    )


def stretch_of(document: OpenDocument, start: int, end: int, query: str = "") -> Stretch:
    """From `start` to `end`, widened to whole blocks as far as the size limit allows."""
    text, length = document.text, len(document.text.enriched_text)
    start = min(start, length)
    end = min(max(start, end), start + MAX_CHARACTERS, length)
    blocks = text.blocks_between(start, end)
    if blocks:
        slack = MAX_CHARACTERS // 10
        start = max(min(start, blocks[0].start), start - slack)
        end = min(max(end, blocks[-1].end), end + slack)
    first = bisect_left(document.claims, start, key=lambda claim: claim.evidence.start)
    last = bisect_right(document.claims, end - 1, key=lambda claim: claim.evidence.start)
    wanted = content_terms(query)
    terms = terms_in(text.enriched_text[start:end]) if wanted else ()
    return Stretch(
        title=text.title or document.filename,
        filename=document.filename,
        language=text.language,
        length=length,
        has_pages=document.pdf is not None,
        sections=text.structure.sections,
        pages=[page for page in text.pages if page.start <= end and start < page.end],
        start=start,
        end=end,
        blocks=[
            TextBlock(
                kind=block.kind,
                start=(at := max(block.start, start)),
                text=text.enriched_text[at : min(block.end, end)],
            )
            for block in blocks
        ],
        facts=[QuotedFact.of(document.cite(claim)) for claim in document.claims[first:last]],
        found=[(start + at, start + after) for term, at, after in terms if term in wanted],
    )
