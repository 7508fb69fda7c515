"""A chunk as the numbered lines that a model reads and cites."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, Chunk, Edit, ExtractionResult
from ayextractor.nlp.grounding import GroundingText, Span
from ayextractor.pipeline.prompting.templates import one_line
from ayextractor.readers.chunking.cuts import SENTENCE_END, cut, split_at
from ayextractor.readers.markers import table_rows

LONGEST_LINE_TOKENS = 160
LONGEST_HEADING = 200
DESCRIPTION = "\nDescription: "


@dataclass(frozen=True)
class PromptLine:
    """A sentence, a heading or a table's row, with the edits that fall inside it."""

    start: int
    end: int
    original: str
    block: Block
    edits: tuple[Edit, ...] = ()

    @cached_property
    def source(self) -> GroundingText:
        """The line with its edits applied."""
        parts, done = [], 0
        for edit in self.edits:
            parts += [self.original[done : edit.start - self.start], edit.replacement]
            done = edit.end - self.start
        return GroundingText("".join([*parts, self.original[done:]]))

    @cached_property
    def unedited(self) -> "PromptLine":
        return replace(self, edits=()) if self.edits else self

    @cached_property
    def shown(self) -> "PromptLine":
        """As a model sees it. Acronyms stay short, since they are joined to their names later."""
        edits = tuple(edit for edit in self.edits if edit.kind != "acronym")
        return self if edits == self.edits else replace(self, edits=edits)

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


def excerpts(
    document: ExtractionResult, chunks: list[Chunk], edits: Sequence[Edit] = ()
) -> list[ChunkLines]:
    """The chunks that hold some of the document's content, as lines."""
    chunk_map = ChunkMap(chunks)
    text = document.enriched_text
    found = []
    for position, chunk in enumerate(chunks):
        start, end = chunk_map.own_span(position)
        lines = [
            PromptLine(at, to, text[at:to], block, _edits_inside(edits, at, to))
            for block in document.blocks_between(start, end)
            if block.is_content
            for whole in _sentences(document, block, max(block.start, start), min(block.end, end))
            for at, to, _ in cut(text, *whole, LONGEST_LINE_TOKENS)
        ]
        if any(line.block.kind != "heading" for line in lines):
            found.append(ChunkLines(chunk, lines))
    return found


def whereabouts(document: ExtractionResult, offset: int) -> str:
    """The title and the nearest heading: no number or page, which an edit elsewhere would move."""
    section = document.section_at(offset)
    names = (document.title, section.title if section else "")
    return " > ".join(dict.fromkeys(one_line(name)[:LONGEST_HEADING] for name in names if name))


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
        yield from (Span(at, to) for at, to, _ in split_at(SENTENCE_END, text, start, end))


def _edits_inside(edits: Sequence[Edit], start: int, end: int) -> tuple[Edit, ...]:
    first = bisect_left(edits, start, key=lambda edit: edit.start)
    return tuple(edits[first : bisect_left(edits, end + 1, key=lambda edit: edit.end)])
