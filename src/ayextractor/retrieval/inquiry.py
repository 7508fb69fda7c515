"""One query against one index: what it scores in each passage, worked out once."""

from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np

from ayextractor.library.database import Database
from ayextractor.models.embeddings.base import Vectors
from ayextractor.nlp.words import query_terms
from ayextractor.retrieval.names import NameIndex
from ayextractor.retrieval.snapshot import Mask, Postings, Rows, Scores, Snapshot, Stored

if TYPE_CHECKING:
    from ayextractor.retrieval.links import Links

EVERY_ROW = slice(None)
MAX_TERMS = 64
FEW_WORDS = 3
ASIDE_WORTH = 0.5
MAX_QUERY_CHARACTERS = 10_000


class Inquiry:
    def __init__(
        self,
        db: Database,
        index: Snapshot,
        query: str,
        vector: Vectors | None,
        allowed: Mask | None,
    ) -> None:
        self.db = db
        self.index = index
        self.query = query
        self.vector = vector if index.models else None
        self.allowed = allowed
        self.links: dict[int, Links] = {}
        self._read: dict[int, Stored] = {}

    @cached_property
    def postings(self) -> dict[str, Postings]:
        """Of the query's terms that occur; of a very long query, the rarest."""
        found = {term: self.index.postings(self.db, term) for term in query_terms(self.query)}
        present = [term for term, each in found.items() if len(each.rows)]
        present.sort(key=lambda term: len(found[term].rows))
        return {term: found[term] for term in present[:MAX_TERMS]}

    @cached_property
    def worth(self) -> Scores:
        """What a match counts for in each passage. A word that only asides have is sought there."""
        asides = self.index.asides
        rarest = next(iter(self.postings.values()), None)
        is_sought = rarest is not None and asides[rarest.rows].all()
        return np.where(asides, np.float32(1 if is_sought else ASIDE_WORTH), np.float32(1))

    @property
    def is_met_outright(self) -> bool:
        """Whether the query is a few words, all of which one passage has."""
        terms = query_terms(self.query)
        if not 0 < len(terms) == len(self.postings) <= FEW_WORDS:
            return False
        rows = reduce(np.intersect1d, (each.rows for each in self.postings.values()))
        return bool(self.bm25[rows].any())

    @cached_property
    def bm25(self) -> Scores:
        scores = np.zeros(self.index.size, np.float32)
        for each in self.postings.values():
            scores[each.rows] += each.weights
        return self.filtered(scores * self.worth)

    @cached_property
    def cosines(self) -> Scores:
        if self.vector is None:
            return np.zeros(self.index.size, np.float32)
        cosines = self.index.vectors(self.db, len(self.vector)) @ self.vector
        return self.filtered(cosines * self.worth)

    @cached_property
    def rarities(self) -> dict[str, float]:
        return {term: each.rarity for term, each in self.postings.items()}

    @property
    def names(self) -> NameIndex:
        return self.index.names(self.db)

    def passage(self, row: int) -> Stored:
        if row not in self._read:
            self._read[row] = self.index.passage(self.db, row)
        return self._read[row]

    def filtered(self, scores: Scores, rows: Rows | slice = EVERY_ROW) -> Scores:
        return scores if self.allowed is None else scores * self.allowed[rows]


def readable(query: str) -> str:
    """As much of a text as is searched for, without the half characters that argv can hold."""
    return query[:MAX_QUERY_CHARACTERS].encode(errors="replace").decode()


def best(scores: Scores, limit: int) -> Rows:
    """The places of the highest positive scores, the best first; of equal ones, the earlier."""
    least = np.partition(scores, -limit)[-limit] if limit < len(scores) else 0
    found = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    return found[np.argsort(-scores[found], kind="stable")[:limit]]
