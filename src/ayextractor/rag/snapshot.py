"""The passage index as a query reads it. Passages are numbered from 0, in an order of content."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ayextractor.embeddings.base import Vectors
from ayextractor.library.database import Database
from ayextractor.library.passage_index import SLOT_BITS, TRAITS, EmbeddingMismatch, edition
from ayextractor.library.search_backend import passage_key

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

K1, B = 1.2, 0.75
KEPT_TERMS = 20_000


@dataclass(frozen=True)
class Shelved:
    """A document, and the rows of its passages."""

    document_id: str
    filename: str
    slot: int
    first: int
    count: int
    model: str | None
    dimensions: int


@dataclass(frozen=True)
class Stored:
    document: Shelved
    passage_id: str
    section: str | None
    page: int | None
    start: int
    end: int
    text: str

    @property
    def key(self) -> str:
        return passage_key(self.document.document_id, self.passage_id)


class Snapshot:
    """What is worth keeping between queries of one edition of the index.

    It holds no connection. Each method reads what it lacks through the caller's.
    """

    def __init__(self, db: Database) -> None:
        self.edition = edition(db)
        self.documents: dict[str, Shelved] = {}
        self.size = 0
        query = (
            "SELECT document_id, filename, slot, model, dimensions, traits FROM passage_sets"
            " ORDER BY digest, filename, document_id"
        )
        packed = []
        for name, filename, slot, model, dimensions, traits in db.execute(query):
            count = len(traits) // TRAITS.itemsize
            self.documents[name] = Shelved(
                name, filename, slot, self.size, count, model, dimensions
            )
            self.size += count
            packed.append(traits)
        self.traits = np.frombuffer(b"".join(packed), TRAITS)
        self._shelf = list(self.documents.values())
        self._owners = np.repeat(np.arange(len(self._shelf)), [d.count for d in self._shelf])
        self._firsts = np.zeros(max((d.slot for d in self._shelf), default=0) + 1, np.intp)
        self._firsts[[d.slot for d in self._shelf]] = [d.first for d in self._shelf]
        self.models = {(d.model, d.dimensions) for d in self._shelf if d.dimensions}
        self._vectors: Vectors | None = None
        self._postings: dict[str, tuple[Rows, Scores]] = {}

    def vectors(self, db: Database, dimensions: int) -> Vectors:
        for model, stored in self.models:
            if stored != dimensions:
                raise EmbeddingMismatch(f"{model} in {stored} dimensions", str(dimensions))
        if self._vectors is None:
            vectors = np.zeros((self.size, dimensions), np.float32)
            for document in self._shelf:
                if document.dimensions:
                    with db.blobopen("passage_sets", "vectors", document.slot, readonly=True) as b:
                        rows = np.frombuffer(b.read(), "<f4").reshape(-1, dimensions)
                    vectors[document.first : document.first + document.count] = rows
            self._vectors = vectors
        return self._vectors

    def postings(self, db: Database, term: str) -> tuple[Rows, Scores]:
        """The passages that hold a term, and its BM25 weight in each."""
        if (found := self._postings.get(term)) is None:
            query = "SELECT group_concat(doc) FROM word_instances WHERE term = ?"
            (listed,) = db.execute(query, (term,)).fetchone()
            rows, counts = np.unique(self._rows(listed), return_counts=True)
            rarity = np.log1p((self.size - len(rows) + 0.5) / (len(rows) + 0.5))
            weights = rarity * counts * (K1 + 1) / (counts + self._damping[rows])
            if len(self._postings) >= KEPT_TERMS:
                self._postings.clear()
            found = self._postings[term] = rows, weights.astype(np.float32)
        return found

    def passage(self, db: Database, row: int) -> Stored:
        document = self._shelf[self._owners[row]]
        query = "SELECT passage_id, section, page, start, end, text FROM passages WHERE rowid = ?"
        rowid = (document.slot << SLOT_BITS) + row - document.first
        return Stored(document, *db.execute(query, (rowid,)).fetchone())

    def row_of(self, db: Database, key: str) -> int | None:
        document_id, _, passage_id = key.partition(":")
        if (document := self.documents.get(document_id)) is None:
            return None
        first = document.slot << SLOT_BITS
        query = "SELECT rowid FROM passages WHERE rowid >= ? AND rowid < ? AND passage_id = ?"
        found = db.execute(query, (first, first + document.count, passage_id)).fetchone()
        return document.first + int(found[0]) - first if found else None

    def mask(self, document_ids: list[str]) -> Mask:
        wanted = set(document_ids)
        return np.array([d.document_id in wanted for d in self._shelf], np.bool_)[self._owners]

    def _rows(self, rowids: str | None) -> Rows:
        found = np.fromstring(rowids or "", np.int64, sep=",")
        return np.asarray(self._firsts[found >> SLOT_BITS] + (found & ((1 << SLOT_BITS) - 1)))

    @cached_property
    def _damping(self) -> Scores:
        lengths = self.traits["length"].astype(np.float32)
        return np.asarray(
            K1 * (1 - B + B * lengths / max(lengths.sum() / max(self.size, 1), 1)), np.float32
        )
