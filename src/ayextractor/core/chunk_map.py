"""Which chunk an offset belongs to."""

from bisect import bisect_right
from collections.abc import Sequence

from ayextractor.core.models import Chunk


class ChunkMap:
    """Text that two chunks share belongs to the earlier one, so nothing is counted twice."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.ids = [chunk.id for chunk in chunks]
        self._starts = [chunk.byte_offset_start for chunk in chunks]
        self._ends = [chunk.byte_offset_end for chunk in chunks]

    def position_at(self, offset: int) -> int:
        return min(bisect_right(self._ends, offset), len(self.ids) - 1)

    def id_at(self, offset: int) -> str:
        return self.ids[self.position_at(offset)]

    def own_span(self, position: int) -> tuple[int, int]:
        """The part of a chunk that does not repeat the one before it."""
        previous_end = self._ends[position - 1] if position else 0
        return max(self._starts[position], previous_end), self._ends[position]
