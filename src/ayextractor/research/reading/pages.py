"""A passage as a small document of its own, which is what the claim rules read."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, Chunk, Claim, Edit, ExtractionResult, Mention, TableData
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.mentions import find_mentions
from ayextractor.nlp.parse import Parse, ParsedSpan, ParsedText, sentences
from ayextractor.nlp.references import resolve_references
from ayextractor.readers.table_claims import table_claims
from ayextractor.research.knowledge import Reading
from ayextractor.research.material import Excerpt, SourceDocument

Placed = TypeVar("Placed", Block, Mention, Edit)


def moved(item: Placed, by: int) -> Placed:
    return item.model_copy(update={"start": item.start + by, "end": item.end + by})


def blocks_of(excerpt: Excerpt) -> list[Block]:
    return excerpt.blocks or [Block(kind="paragraph", start=excerpt.start, end=excerpt.end)]


def one_chunk(text: str) -> Chunk:
    size = len(text)
    return Chunk(
        id="passage",
        position=0,
        content=text,
        byte_offset_start=0,
        byte_offset_end=size,
        char_count=size,
        word_count=0,
        token_count_est=0,
        fingerprint="",
    )


@dataclass(frozen=True)
class Page:
    """Its offsets start at zero. A table that began before the passage gets its header back."""

    excerpt: Excerpt
    source: SourceDocument

    @property
    def origin(self) -> int:
        return self.excerpt.start - len(self.excerpt.table_header)

    @cached_property
    def document(self) -> ExtractionResult:
        text = self.excerpt.table_header + self.excerpt.text
        blocks = [moved(block, -self.origin) for block in blocks_of(self.excerpt)]
        if self.excerpt.table_header:
            blocks[0] = blocks[0].model_copy(update={"start": 0})
        return ExtractionResult(
            raw_text=text,
            enriched_text=text,
            language=self.source.language,
            title=self.source.title,
            blocks=blocks,
            tables=[
                TableData(id=block.ref, content_markdown="")
                for block in blocks
                if block.kind == "table" and block.ref
            ],
        )

    @property
    def prose(self) -> list[Block]:
        return [block for block in self.document.blocks if block.is_prose]

    def text_of(self, block: Block) -> str:
        return self.document.enriched_text[block.start : block.end]

    def language_of(self, block: Block) -> str:
        language = self.source.language if block.language == "und" else block.language
        return "en" if language == "und" else language

    def read(self, parses: list[ParsedText | None]) -> Reading:
        """Apply the claim rules to the parse of each block of prose that has one."""
        text = self.document.enriched_text
        spans = [
            ParsedSpan(start=block.start, language=self.language_of(block), parsed=parsed)
            for block, parsed in zip(self.prose, parses, strict=True)
            if parsed
        ]
        found = sentences(text, Parse(spans=spans))
        names = find_mentions(found)
        edits = resolve_references(
            found, names, find_acronyms(text), ChunkMap([one_chunk(text)]), self.source.title
        ).edits
        claims = [*extract_claims(self.document, found, names, edits), *table_claims(self.document)]
        return Reading(
            excerpt_id=self.excerpt.id,
            claims=[
                self.placed(c)
                for c in claims
                if c.evidence.start + self.origin >= self.excerpt.start
            ],
            sentences=[(each.start + self.origin, each.end + self.origin) for each in found],
            names=[moved(name, self.origin) for name in names],
            edits=[
                moved(edit, self.origin).model_copy(update={"antecedent": None}) for edit in edits
            ],
        )

    def placed(self, claim: Claim) -> Claim:
        """The claim with the offsets, page and id that it has in the whole document."""
        evidence = claim.evidence.model_copy(
            update={
                "start": claim.evidence.start + self.origin,
                "end": claim.evidence.end + self.origin,
                "page": self.excerpt.page,
                "document_id": self.excerpt.document_id,
            }
        )
        ends = {
            name: moved(end, self.origin)
            for name in ("subject_entity", "object_entity")
            if (end := getattr(claim, name))
        }
        fields = {name: value for name, value in claim if name != "id"}
        return Claim.create(**fields | ends | {"evidence": evidence})
