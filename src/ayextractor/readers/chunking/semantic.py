"""Chunks that end where the subject changes.

The units and the splitting are those of the structural strategy. Only a boundary's strength
differs: it is how unlike the text before it and the text after it are.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from ayextractor.core.models import Chunk, ExtractionResult
from ayextractor.models.embeddings.base import Vectors
from ayextractor.readers.chunking.structural import (
    BLOCK,
    CONTENT_EDGE,
    UNWANTED,
    Segment,
    chunks_of,
    units_of,
)

Embed = Callable[[Sequence[str]], Awaitable[Vectors]]

WINDOW_TOKENS = 150
"""How much text on each side of a boundary is compared. One short line says too little."""
UNIT_CHARACTERS = 2000
HEADING_BONUS = 0.1
STEPS = 100
"""Distances are rounded, so that no processor's last digits move a boundary."""


async def chunk_by_meaning(
    document: ExtractionResult, embed: Embed, target_size: int = 2000, overlap: int = 0
) -> list[Chunk]:
    text, size = document.enriched_text, target_size - overlap
    units = await asyncio.to_thread(lambda: list(units_of(document, size)))
    if sum(unit.piece.tokens for unit in units) > size:
        texts = [text[start:end][:UNIT_CHARACTERS] for (start, end, _), _ in units]
        shifts = _shifts(await embed(texts), [unit.piece.tokens for unit in units], size)
        units = [_weighed(unit, shift) for unit, shift in zip(units, shifts, strict=True)]
    return await asyncio.to_thread(chunks_of, document, units, target_size, overlap)


def _shifts(vectors: Vectors, tokens: Sequence[int], size: int) -> list[float]:
    """For each unit, the cosine distance between the text before it and the text from it on."""
    window = min(WINDOW_TOKENS, size // 2)

    def side(positions: range) -> Vectors:
        total, room = np.zeros_like(vectors[0]), window
        for at in positions:
            total += min(tokens[at], room) * vectors[at]
            if (room := room - max(tokens[at], 1)) <= 0:
                break
        direction: Vectors = total / max(float(np.linalg.norm(total)), 1e-9)
        return direction

    count = len(tokens)
    return [1 - float(side(range(at - 1, -1, -1)) @ side(range(at, count))) for at in range(count)]


def _weighed(unit: Segment, shift: float) -> Segment:
    kind, tie = unit.strength
    if kind in (UNWANTED, CONTENT_EDGE):
        return unit
    shift += HEADING_BONUS if kind > BLOCK else 0
    return Segment(unit.piece, (min(BLOCK + round(STEPS * max(shift, 0)), CONTENT_EDGE - 1), tie))
