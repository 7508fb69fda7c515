"""One query against one index: what it scores in each passage, worked out once."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ayextractor.library.database import Database
from ayextractor.library.passage_names import MOST_TERMS, Places
from ayextractor.library.passage_reader import IndexedPassage, Postings, Snapshot
from ayextractor.library.passage_rows import Mask, Rows, Scores
from ayextractor.models.embeddings.base import Vectors
from ayextractor.nlp.words import query_terms, terms_in
from ayextractor.retrieval.synonyms import synonyms_in

EVERY_ROW = slice(None)
MAX_TERMS = 64
FEW_WORDS = 3
ASIDE_WORTH, ASIDE_PENALTY = 0.5, 6
UNRELATED_SHARE, LEAST_CLOSENESS = 0.1, 1e-4
MAX_QUERY_CHARACTERS = 10_000
RERANKER_FLOOR = -8
"""Under this the reranker sees no answer at all, and its order says little."""
NO_ANSWER, LEAST_LIFT, LEAST_COVERED = -9, 0.26, 0.45
FEW_PASSAGES = 10


@dataclass(frozen=True)
class Links:
    """A column for each link. One passage may be reached by several."""

    rows: Rows
    signals: Scores
    """A row for each signal of a link."""
    strengths: Scores
    """A rough sum of the signals, from 0 to 1, for choosing among links."""
    starts: Places
    stops: Places
    """The linking name, as terms of the passage that leads."""


class QueryState:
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
        self.synonyms = synonyms_in(db, query)
        self.reranked: dict[int, float] = {}
        """By row, the scores of the passages that the reranker has read."""
        self.links: dict[int, Links] = {}
        self._read: dict[int, IndexedPassage] = {}
        self._most_lift = 0.0

    @cached_property
    def postings(self) -> dict[str, Postings]:
        """Of the query's terms that occur; of a very long query, the rarest.

        A name's terms also count as standing wherever a synonym does.
        """
        found = {term: self.index.postings(self.db, term) for term in query_terms(self.query)}
        for written, others in self.synonyms.items():
            starts = np.concatenate([self.index.places_of(self.db, name) for name in others])
            for at, (term, _, _) in enumerate(terms_in(written)):
                if term in found:
                    places = np.minimum(starts + at, starts | (MOST_TERMS - 1))
                    found[term] = self.index.postings_at(np.union1d(found[term].places, places))
        present = [term for term, each in found.items() if len(each.rows)]
        present.sort(key=lambda term: len(found[term].rows))
        return {term: found[term] for term in present[:MAX_TERMS]}

    @cached_property
    def worth(self) -> Scores:
        """Each passage's weight: less for an aside, unless only asides have the rarest term."""
        asides = self.index.asides
        rarest = next(iter(self.postings.values()), None)
        is_sought = rarest is not None and asides[rarest.rows].all()
        return np.where(asides, np.float32(1 if is_sought else ASIDE_WORTH), np.float32(1))

    @property
    def is_short_and_matched(self) -> bool:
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
    def best_bm25(self) -> float:
        return float(self.bm25.max()) or 1.0

    @cached_property
    def cosines(self) -> Scores:
        """In a large library, only those of the closest passages, and 0 for the rest."""
        if self.vector is None:
            return np.zeros(self.index.size, np.float32)
        return self.index.vectors(self.db, len(self.vector)).cosines(
            self.db, self.vector, self.allowed
        )

    @cached_property
    def closeness(self) -> Scores:
        """The cosines on one scale for every model: 1 at best, and near 0 for what is unrelated."""
        closeness, rows = np.zeros_like(self.cosines), np.flatnonzero(self.cosines != 0)
        closeness[rows] = self._lift(rows)
        return closeness

    def meaning(self, rows: Rows) -> Scores:
        """The closeness of any passages or, where the query has no vector, their words' score."""
        if self.vector is None:
            return self.bm25[rows] / self.best_bm25
        vectors, closeness = self.index.vectors(self.db, len(self.vector)), self.closeness
        if vectors.shards:
            unread = np.unique(rows[vectors.in_shards[rows] & (self.cosines[rows] == 0)])
            self.cosines[unread] = vectors.of(self.db, unread) @ self.vector
            closeness[unread] = self._lift(unread)
        return closeness[rows]

    def _lift(self, rows: Rows) -> Scores:
        above = (self.cosines[rows] - self._unrelated).clip(LEAST_CLOSENESS)
        above = self.filtered(above * self.worth[rows], rows)
        self._most_lift = self._most_lift or float(above.max(initial=0))
        return np.asarray(above / (self._most_lift or 1), np.float32)

    @cached_property
    def _unrelated(self) -> float:
        """The cosine of a passage that has nothing to do with the query. Models differ in it."""
        if self.vector is None or not self.cosines.any():
            return 0
        vectors = self.index.vectors(self.db, len(self.vector))
        cosines = vectors.sample @ self.vector if vectors.shards else self.cosines
        return float(np.quantile(cosines[cosines != 0], UNRELATED_SHARE)) if cosines.any() else 0

    def relevance(self, rows: Rows) -> Scores:
        """The reranker's scores, levelling off at its floor. What it has not read has the least."""
        if not self.reranked:
            return np.zeros(len(rows), np.float32)
        least = min(self.reranked.values())
        scores = np.array([self.reranked.get(row, least) for row in rows.tolist()], np.float32)
        return np.asarray(
            np.logaddexp(scores, RERANKER_FLOOR) + ASIDE_PENALTY * (self.worth[rows] - 1)
        )

    @property
    def matches_nothing(self) -> bool:
        """Whether its words, its meaning and the reranker all fail to point at any passage."""
        if self.vector is None or max(self.reranked.values(), default=NO_ANSWER) > NO_ANSWER:
            return False
        covered = np.zeros(self.index.size, np.float32)
        for each in self.postings.values():
            covered[each.rows] += each.rarity
        absent = min(len(query_terms(self.query)), MAX_TERMS) - len(self.postings)
        asked = sum(self.rarities.values()) + absent * self.index.rarity(1)
        floor = self._unrelated if np.count_nonzero(self.cosines) >= FEW_PASSAGES else 0
        lift = (self.filtered(self.cosines).max() - floor) / max(1 - floor, LEAST_CLOSENESS)
        return bool(
            lift < LEAST_LIFT and self.filtered(covered).max() < LEAST_COVERED * (asked or 1)
        )

    @cached_property
    def rarities(self) -> dict[str, float]:
        return {term: each.rarity for term, each in self.postings.items()}

    def passage(self, row: int) -> IndexedPassage:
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
    found = np.flatnonzero(scores > 0)
    if limit < len(found):
        positive = scores[found]
        found = found[positive >= np.partition(positive, -limit)[-limit]]
    return found[np.argsort(-scores[found], kind="stable")[:limit]]
