"""A chunk as the numbered lines that a model reads and cites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, Chunk, Edit, ExtractionResult
from ayextractor.core.models.claims import edits_between, with_edits
from ayextractor.nlp.grounding import GroundingText, Span
from ayextractor.readers.chunking.cuts import SENTENCE_END, cut, split_at
from ayextractor.readers.markers import table_rows

LONGEST_LINE_TOKENS = 160
LONGEST_ITEM_NUMBER = 5
"""The "2.1." of a list is no sentence, and goes with the next."""
DESCRIPTION = "\nDescription: "


@dataclass(frozen=True)
class PromptLine:
    """A sentence, a heading or a table's row, with the edits that fall inside it."""

    start: int
    end: int
    original: str
    block: Block
    edits: tuple[Edit, ...] = ()
    """A model is never shown these. They tell what the ends of its claims stand for."""

    @classmethod
    def of(cls, document: ExtractionResult, span: Span, edits: Sequence[Edit] = ()) -> "PromptLine":
        start, end = span
        own = edits_between(edits, start, end)
        block = document.blocks_between(start, end)[0]
        return cls(start, end, document.enriched_text[start:end], block, tuple(own))

    @cached_property
    def source(self) -> GroundingText:
        return GroundingText(self.original)

    @cached_property
    def edited(self) -> GroundingText:
        return GroundingText(self.words_at(Span(self.start, self.end)))

    def words_at(self, span: Span) -> str:
        """A span of the document, with the edits inside it applied."""
        words = self.original[span.start - self.start : span.end - self.start]
        return with_edits(words, span.start, self.edits)

    def place_of(self, span: Span) -> tuple[Span, bool]:
        """Where a span of the edited line is in the document, and whether an edit supplied it."""
        start, end, shift = self.start + span.start, self.start + span.end, 0
        first, last, resolved = start, end, False
        for edit in self.edits:
            opens = edit.start + shift
            closes = opens + len(edit.replacement)
            shift = closes - edit.end
            resolved |= start < closes and end > opens
            if start >= opens:
                first = edit.start if start < closes else start - shift
            if end > opens:
                last = edit.end if end <= closes else end - shift
        return Span(first, last), resolved


@dataclass(frozen=True)
class ChunkLines:
    """A chunk's lines, without those that overlap the chunk before."""

    chunk: Chunk
    lines: Sequence[PromptLine]


def excerpts(document: ExtractionResult, chunks: list[Chunk]) -> list[ChunkLines]:
    """The chunks that hold some of the document's content, as lines."""
    chunk_map = ChunkMap(chunks)
    text = document.enriched_text
    found = []
    for position, chunk in enumerate(chunks):
        start, end = chunk_map.own_span(position)
        lines = [
            PromptLine(at, to, text[at:to], block)
            for block in document.blocks_between(start, end)
            if block.is_content
            for whole in _sentences(document, block, max(block.start, start), min(block.end, end))
            for at, to, _ in cut(text, *whole, LONGEST_LINE_TOKENS)
        ]
        if any(line.block.kind != "heading" for line in lines):
            found.append(ChunkLines(chunk, lines))
    return found


def _sentences(document: ExtractionResult, block: Block, start: int, end: int) -> Iterator[Span]:
    text = document.enriched_text
    if block.kind in ("table", "image"):
        inside = block.model_copy(update={"start": start, "end": end})
        yield from (Span(row.start, row.end) for row in table_rows(document, inside))
        label = text.find(DESCRIPTION, block.start, block.end) if block.kind == "image" else -1
        if label < 0:
            return
        opens = label + len(DESCRIPTION)
        start, end = max(start, opens), min(end, text.index("\n", opens))
    if block.kind != "code" and start < end:
        opens = -1
        for at, to, _ in split_at(SENTENCE_END, text, start, end):
            opens = at if opens < 0 else opens
            if to - at > LONGEST_ITEM_NUMBER or to >= end or not text[at].isdigit():
                yield Span(opens, to)
                opens = -1
