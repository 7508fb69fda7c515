"""Passages numbered from 0 and ordered by content, so that no ranking depends on an id."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ayextractor.library.vector_index import SLOT_BITS, RowIds

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]


class RowNumbers:
    """Converts between those rows and the row ids of the index."""

    def __init__(self, slots: Sequence[int], counts: Sequence[int]) -> None:
        """Each document's slot and number of passages, in that order."""
        self.size = sum(counts)
        self._slots, self._counts = np.array(slots, np.int64), np.array(counts, np.intp)
        self._starts = np.cumsum(self._counts) - self._counts
        self._firsts = np.zeros(max(slots, default=0) + 1, np.intp)
        self._firsts[self._slots] = self._starts

    def rows(self, rowids: RowIds) -> Rows:
        return np.asarray(self._firsts[rowids >> SLOT_BITS] + (rowids & (1 << SLOT_BITS) - 1))

    def rowids(self, rows: Rows | int) -> RowIds:
        owners = self._starts.searchsorted(rows, "right") - 1
        return np.asarray((self._slots[owners] << SLOT_BITS) + rows - self._starts[owners])

    def mask(self, slots: Sequence[int]) -> Mask:
        return np.repeat(np.isin(self._slots, slots), self._counts)
