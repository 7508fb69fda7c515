"""Which parts of a query each passage matches, so that a chain can be asked to match them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ayextractor.library.passage_names import MOST_TERMS
from ayextractor.library.passage_rows import Rows, Scores
from ayextractor.nlp.words import terms_in
from ayextractor.retrieval.query_state import MAX_TERMS, QueryState

COVERS = ("words", "words at all", "phrases", "home", "whole home", "rare words")
"""The ways in which a passage can match a part of the query."""
LONGEST_GAP = 3


@dataclass(frozen=True)
class Candidates:
    rows: Rows
    covers: Scores
    """By way of matching, part of the query and passage."""
    meaning: Scores
    """The cosine to the query or, where that has no vector, the score of its words."""


class Coverage:
    """Every signal is a share of the query's best, so that weights suit any library or model."""

    def __init__(self, state: QueryState) -> None:
        self._state = state
        terms = list(state.postings.values())
        phrases = list(self._phrases())[:MAX_TERMS]
        self._width = width = max(len(terms), len(phrases), 1)
        best = state.best_bm25
        self._rarities = np.zeros((width, 1), np.float32)
        self._rarities[: len(terms), 0] = [term.rarity / best for term in terms]
        parts = [
            *((at, term.rows, term.weights / best) for at, term in enumerate(terms)),
            *(
                (width + at, rows, np.full(len(rows), state.index.rarity(len(rows)) / best))
                for at, rows in enumerate(phrases)
            ),
            *(
                ((2 + home) * width + at, rows, np.ones(len(rows)))
                for at, term in enumerate(terms)
                for home, rows in enumerate(term.homes)
            ),
            (0, np.zeros(0, np.intp), np.zeros(0)),
        ]
        self._parts = np.repeat([part[0] for part in parts], [len(part[1]) for part in parts])
        self._rows = np.concatenate([part[1] for part in parts])
        self._values = np.concatenate([part[2] for part in parts], dtype=np.float32)

    def candidates(self, rows: Rows) -> Candidates:
        """`rows` are distinct."""
        index = self._state.index
        column = np.full(index.size, -1, np.int32)
        column[rows] = np.arange(len(rows))
        columns = column[self._rows]
        kept = np.flatnonzero(columns >= 0)
        table = np.zeros((4 * self._width, len(rows)), np.float32)
        table[self._parts[kept], columns[kept]] = self._values[kept]
        layers = table.reshape(4, self._width, len(rows))
        words, phrases, homes = layers[0], layers[1], layers[2:]
        shares = (homes.sum(axis=1) / index.homes[rows, :, 2].T.clip(1)).clip(max=1)[:, None]
        covers = [
            words,
            (words > 0) * self._rarities,
            phrases,
            (homes * shares).max(axis=0) * self._rarities,
            (homes * (shares == 1)).max(axis=0) * self._rarities,
            (words > 0) * self._rarities**2 / (self._rarities.max() or 1),
        ]
        weighed = np.array(covers, np.float32) * self._state.worth[rows]
        return Candidates(rows, weighed, self._state.meaning(rows))

    def roughly(self, rows: Rows) -> Scores:
        """How well each matches, from about 0 to 1."""
        both = self._state.bm25[rows] / self._state.best_bm25 + self._state.meaning(rows)
        return np.asarray(both / 2, np.float32)

    def _phrases(self) -> Iterator[Rows]:
        """For each two neighbouring terms of the query, the passages that have them so too."""
        postings = self._state.postings
        terms = enumerate(term for term, _, _ in terms_in(self._state.query))
        placed = [(at, term) for at, term in terms if term in postings]
        pairs = dict.fromkeys((a, b, to - at) for (at, a), (to, b) in pairwise(placed))
        for first, second, gap in pairs:
            if gap <= LONGEST_GAP:
                few, many = sorted((postings[first].places + gap, postings[second].places), key=len)
                both = few[many.take(many.searchsorted(few), mode="clip") == few]
                if len(both):
                    yield np.unique(both // MOST_TERMS)
