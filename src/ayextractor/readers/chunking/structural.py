"""Chunks that follow a document's headings and paragraphs.

A span that is too large is split at its strongest boundary, and so on down. A boundary's strength
comes from its kind and from the words beside it, never from a running count, so an edit leaves
the chunks away from it as they were.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ayextractor.core.models import Block, Chunk, ExtractionResult
from ayextractor.readers.chunking.cuts import SENTENCE_END, Piece, cut, piece_of, split_at
from ayextractor.readers.chunking.records import chunks_at

# The strength of the boundary before a unit. A heading's is HEADING less its level.
UNWANTED, INSIDE_BLOCK, BLOCK, HEADING, CONTENT_EDGE = 0, 1, 2, 100, 200
ATTACHED_KINDS = ("table", "image", "footnote")
SMALLEST_SHARE = 0.25
"""Of the target size: what a split leaves on each side at least, where it can."""
HASHED_CHARACTERS = 80


class Segment(NamedTuple):
    """What no chunk boundary divides: a block, or a part of one that is too large."""

    piece: Piece
    strength: tuple[int, int]


def chunk_document(
    document: ExtractionResult, target_size: int = 2000, overlap: int = 0
) -> list[Chunk]:
    """No chunk is over `target_size` tokens, the text that it repeats included."""
    return chunks_of(
        document, list(units_of(document, target_size - overlap)), target_size, overlap
    )


def chunks_of(
    document: ExtractionResult, units: Sequence[Segment], target_size: int, overlap: int
) -> list[Chunk]:
    size = target_size - overlap
    spans = [
        (units[first].piece.start, units[last - 1].piece.end) for first, last in _split(units, size)
    ]
    return chunks_at(document, spans, overlap)


def units_of(document: ExtractionResult, size: int) -> Iterator[Segment]:
    text = document.enriched_text
    levels = {section.start_position: section.level for section in document.structure.sections}
    previous = None
    for block in document.blocks:
        kind = _boundary(previous, block, levels.get(block.start, 1))
        under_heading = previous is not None and previous.kind == "heading"
        for piece in _pieces(text, block, size, size - size // 4 if under_heading else size):
            opening = text[piece.start : min(piece.end, piece.start + HASHED_CHARACTERS)]
            yield Segment(piece, (kind, zlib.crc32(opening.encode())))
            kind = INSIDE_BLOCK
        previous = block


def _boundary(previous: Block | None, block: Block, level: int) -> int:
    if previous and previous.is_content != block.is_content:
        return CONTENT_EDGE
    if previous and (previous.kind == "heading" or block.kind in ATTACHED_KINDS):
        return UNWANTED
    return HEADING - level if block.kind == "heading" else BLOCK


def _pieces(text: str, block: Block, size: int, part_size: int) -> Iterator[Piece]:
    """A block whole if it fits, or else in parts, which leave room for a heading before them."""
    whole = piece_of(text, block.start, block.end)
    if whole.tokens <= size:
        yield whole
    elif block.kind in ("table", "image", "code"):
        yield from cut(text, block.start, block.end, part_size)
    else:
        for sentence in split_at(SENTENCE_END, text, block.start, block.end):
            yield from cut(text, sentence.start, sentence.end, part_size)


def _split(units: Sequence[Segment], size: int) -> Iterator[tuple[int, int]]:
    before = [0, *accumulate(unit.piece.tokens for unit in units)]
    pending = [(0, len(units))] if units else []
    while pending:
        first, last = pending.pop()
        if before[last] - before[first] <= size:
            yield first, last
            continue
        at = _strongest(units, before, first, last, size)
        pending += [(at, last), (first, at)]


def _strongest(
    units: Sequence[Segment], before: list[int], first: int, last: int, size: int
) -> int:
    total = before[last] - before[first]

    def rank(at: int) -> tuple[bool, bool, tuple[int, int], int]:
        smaller_side = min(before[at] - before[first], before[last] - before[at])
        strength = units[at].strength
        # Among equal boundaries, as in repeated text, the middle one keeps the recursion shallow.
        balance = -abs(2 * (before[at] - before[first]) - total)
        return strength[0] != UNWANTED, smaller_side >= size * SMALLEST_SHARE, strength, balance

    return max(range(first + 1, last), key=rank)
