"""Passages: spans that are short enough to embed whole, each inside one section and one chunk."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, ExtractionResult, Passage
from ayextractor.readers.chunking.cuts import Piece, cut, packed
from ayextractor.readers.chunking.records import table_header_before

PASSAGE_TOKENS = 200
CONTEXT_CHARACTERS = 200


def cut_passages(document: ExtractionResult, chunks: Sequence[Chunk]) -> list[Passage]:
    chunk_map = ChunkMap(chunks)
    passages: list[Passage] = []
    for position, chunk in enumerate(chunks):
        for piece in _pieces(document, *chunk_map.own_span(position)):
            section = document.section_at(piece.start)
            passage = Passage(
                id=f"passage_{len(passages) + 1:04}",
                chunk_id=chunk.id,
                start=piece.start,
                end=piece.end,
                text=document.enriched_text[piece.start : piece.end],
                section=section.title if section else None,
                page=document.page_at(piece.start),
            )
            passages.append(passage)
    return passages


def in_context(document: ExtractionResult, passage: Passage) -> str:
    """The text to embed: the passage, under its heading and its table's header."""
    heading = passage.section or ""
    context = "" if passage.text.startswith(heading) else f"{heading}\n"
    context += table_header_before(document, passage.start)
    return context[:CONTEXT_CHARACTERS] + passage.text


def _pieces(document: ExtractionResult, start: int, end: int) -> Iterator[Piece]:
    text = document.enriched_text
    blocks = document.blocks_between(start, end)
    for _, group in groupby(blocks, lambda block: (document.section_at(block.start), block.zone)):
        members = list(group)
        # A heading is cut together with the block after it, so that it is no passage by itself.
        spans = [(block.start, block.end) for block in members]
        if len(members) > 1 and members[0].kind == "heading":
            spans[:2] = [(members[0].start, members[1].end)]
        parts = (
            piece
            for first, last in spans
            for piece in cut(text, max(first, start), min(last, end), PASSAGE_TOKENS)
        )
        yield from packed(parts, PASSAGE_TOKENS)
