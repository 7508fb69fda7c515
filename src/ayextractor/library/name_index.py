"""Which names of the library a text holds, and which passages have them too."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ayextractor.library.passage_names import (
    KEY_SHIFT,
    LONGEST_NAME,
    MENTION,
    PART,
    ROW_BITS,
    Codes,
    Keys,
    Places,
    keys_of,
)
from ayextractor.nlp.name_spans import Span

MOST_PASSAGES = 200
"""A name that more passages have links none of them, though it still leads to its homes."""
LEAST_LIBRARY = 100
"""A smaller library counts as this large, since it cannot show how rare a name is."""
LONGEST_PLAIN_NAME = 4

_EDGES = np.arange(PART + 2, dtype=np.uint64) << np.uint64(ROW_BITS)
_LENGTHS = np.arange(1, LONGEST_NAME + 1)


@dataclass(frozen=True)
class NameOccurrences:
    """An item of each array for each place where the text holds a name."""

    starts: Places
    stops: Places
    is_plain: NDArray[np.bool_]
    """Whether it is written like common words."""
    is_part: NDArray[np.bool_]
    """Whether it stands inside a longer name."""
    is_shadowed: NDArray[np.bool_]
    """Whether it stands inside a longer name that has a home."""
    specificity: NDArray[np.float32]
    """1 for a name in two passages, and 0 for one in all."""
    edges: NDArray[np.intp]
    """Where its entries of each kind begin, and where the last ends."""

    @property
    def homes(self) -> NDArray[np.intp]:
        return np.asarray(self.edges[:, MENTION] - self.edges[:, 0])


class NameIndex:
    def __init__(self, entries: Keys, size: int, common: Mapping[int, int]) -> None:
        """`common` counts the passages of the names whose entries are given only in part."""
        self._common = common
        self._entries = np.sort(entries)
        self._size = max(size, LEAST_LIBRARY)

    def find(self, codes: Codes) -> NameOccurrences:
        """A common word begins only a name of a few words."""
        starts, stops, edges = self._spans(codes)
        counts = edges[:, -1] - edges[:, 0]
        for at in np.flatnonzero(counts > MOST_PASSAGES):
            counts[at] = self._common.get(int(self._entries[edges[at, 0]]) >> KEY_SHIFT, counts[at])
        has_home = edges[:, MENTION] > edges[:, 0]
        specificity = np.log(self._size / np.maximum(counts, 2)) / np.log(self._size / 2)
        return NameOccurrences(
            starts,
            stops,
            is_plain=codes[starts] & 1 == 0,
            is_part=_inside(starts, stops, stops),
            is_shadowed=_inside(starts, stops, stops * has_home),
            specificity=specificity.astype(np.float32),
            edges=edges,
        )

    def with_synonyms(
        self, found: NameOccurrences, synonyms: Iterable[tuple[Span, Codes]]
    ) -> NameOccurrences:
        """As if another name of the same entity also stood at each of these spans."""
        parts = [found]
        for (start, stop), codes in synonyms:
            other = self.find(codes | np.uint32(1))
            whole = np.flatnonzero(other.stops - other.starts == len(codes))
            own = {name: values[whole] for name, values in vars(other).items()}
            place = {"starts": np.full(len(whole), start), "stops": np.full(len(whole), stop)}
            parts.append(NameOccurrences(**own | place))
        return NameOccurrences(
            *map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
        )

    def passages(self, found: NameOccurrences) -> tuple[Places, Places, Places]:
        """For each passage with one of these names: which name, its row, and how it has it."""
        firsts, homes = found.edges[:, 0], found.homes
        counts = found.edges[:, -1] - firsts
        counts = np.where(counts > MOST_PASSAGES, found.edges[:, PART] - firsts, counts)
        counts = np.where((counts > MOST_PASSAGES) | found.is_plain, homes, counts)
        counts *= counts <= MOST_PASSAGES
        names = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(names)) + (firsts + counts - np.cumsum(counts))[names]
        low = (self._entries[places] & np.uint64((1 << KEY_SHIFT) - 1)).astype(np.intp)
        return names, low & ((1 << ROW_BITS) - 1), low >> ROW_BITS

    def _spans(self, codes: Codes) -> tuple[Places, Places, NDArray[np.intp]]:
        starts, stops, keys = spans_of(codes if len(self._entries) else codes[:0])
        nearest = self._entries[
            np.minimum(self._entries.searchsorted(keys), len(self._entries) - 1)
        ]
        known = nearest - keys < np.uint64(1 << KEY_SHIFT)
        return starts[known], stops[known], self._entries.searchsorted(keys[known, None] + _EDGES)


def spans_of(codes: Codes) -> tuple[Places, Places, Keys]:
    """Where a name might start and stop in a text, and its key."""
    begins = (codes[:, None] & 1).astype(np.bool_)
    is_short = (_LENGTHS > 1) & (_LENGTHS <= LONGEST_PLAIN_NAME)
    starts, lengths = np.nonzero(begins | is_short)
    stops = starts + lengths + 1
    fits = stops <= len(codes)
    return starts[fits], stops[fits], keys_of(codes, starts[fits], stops[fits])


def _inside(starts: Places, stops: Places, ends: Places) -> NDArray[np.bool_]:
    """Which spans lie in a longer one. `ends` are the stops of those that count, and else 0."""
    reach = np.zeros(stops.max(initial=0) + 1, np.intp)
    np.maximum.at(reach, starts + 1, ends)
    return np.asarray((reach[starts + 1] > stops) | (np.maximum.accumulate(reach)[starts] >= stops))
