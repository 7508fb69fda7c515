"""The passage index as a query reads it. Passages are numbered from 0, in an order of content."""

import math
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from ayextractor.core.models import Passage
from ayextractor.library.database import Database
from ayextractor.library.passage_index import SLOT_BITS, TRAITS, EmbeddingMismatch, edition
from ayextractor.library.passage_names import MOST_TERMS, Codes, Places
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.models.embeddings.base import Vectors
from ayextractor.nlp.words import terms_in
from ayextractor.retrieval.name_index import NameIndex

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

K1, B = 1.2, 0.75
KEPT_OCCURRENCES = 4_000_000
TERM_OVERHEAD = 50
_SLOT_PLACES = MOST_TERMS << SLOT_BITS


@dataclass(frozen=True)
class IndexedDocument:
    """A document, and the rows of its passages."""

    document_id: str
    filename: str
    title: str
    slot: int
    first: int
    count: int
    model: str | None
    dimensions: int


@dataclass(frozen=True)
class IndexedPassage:
    document: IndexedDocument
    passage: Passage
    context: str

    @property
    def key(self) -> str:
        return passage_key(self.document.document_id, self.passage.id)


@dataclass(frozen=True)
class Postings:
    """The passages that hold a term, in order."""

    rows: Rows
    weights: Scores
    """By BM25."""
    rarity: float
    places: Places
    """Of each occurrence, in order: its row times `MOST_TERMS`, plus its position."""
    homes: tuple[Rows, Rows]
    """The passages that have it in their heading, and those that have it in their opening name."""


class Snapshot:
    """What is worth keeping between queries of one edition of the index.

    It holds no connection. Each method reads what it lacks through the caller's.
    """

    def __init__(self, db: Database) -> None:
        self.edition = edition(db)
        self.documents: dict[str, IndexedDocument] = {}
        self.size = 0
        query = (
            "SELECT document_id, filename, title, slot, model, dimensions, traits FROM passage_sets"
            " ORDER BY digest, filename, document_id"
        )
        packed = []
        for name, filename, title, slot, model, dimensions, traits in db.execute(query):
            count = len(traits) // TRAITS.itemsize
            self.documents[name] = IndexedDocument(
                name, filename, title, slot, self.size, count, model, dimensions
            )
            self.size += count
            packed.append(traits)
        self.traits = np.frombuffer(b"".join(packed), TRAITS)
        self.homes = np.ascontiguousarray(self.traits["homes"])
        self.asides: Mask = np.ascontiguousarray(self.traits["aside"])
        """The tables of contents, lists of references and the like."""
        self._in_order = list(self.documents.values())
        self._owners = np.repeat(np.arange(len(self._in_order)), [d.count for d in self._in_order])
        self._firsts = np.zeros(max((d.slot for d in self._in_order), default=0) + 1, np.intp)
        self._firsts[[d.slot for d in self._in_order]] = [d.first for d in self._in_order]
        self.models = {(d.model, d.dimensions) for d in self._in_order if d.dimensions}
        self._vectors: Vectors | None = None
        self._postings: dict[str, Postings] = {}
        self._occurrences = 0
        self._names: NameIndex | None = None

    def vectors(self, db: Database, dimensions: int) -> Vectors:
        for model, stored in self.models:
            if stored != dimensions:
                raise EmbeddingMismatch.between(f"{model} in {stored} dimensions", str(dimensions))
        if self._vectors is None:
            vectors = np.zeros((self.size, dimensions), np.float32)
            for document in self._in_order:
                if document.dimensions:
                    with db.blobopen("passage_sets", "vectors", document.slot, readonly=True) as b:
                        rows = np.frombuffer(b.read(), "<f4").reshape(-1, dimensions)
                    vectors[document.first : document.first + document.count] = rows
            self._vectors = vectors
        return self._vectors

    def names(self, db: Database) -> NameIndex:
        if self._names is None:
            parts = [np.zeros(0, np.uint64)]
            for document in self._in_order:
                with db.blobopen("passage_sets", "names", document.slot, readonly=True) as blob:
                    parts.append(np.frombuffer(blob.read(), "<u8") + np.uint64(document.first))
            self._names = NameIndex(np.concatenate(parts), self.size)
        return self._names

    def postings(self, db: Database, term: str) -> Postings:
        if (found := self._postings.get(term)) is None:
            if self._occurrences >= KEPT_OCCURRENCES:
                self._postings, self._occurrences = {}, 0
            found = self._postings[term] = self._read_postings(db, term)
            self._occurrences += len(found.places) + TERM_OVERHEAD
        return found

    def places_of(self, db: Database, phrase: str) -> Places:
        """Where each occurrence of some words in a row starts."""
        terms = enumerate(term for term, _, _ in terms_in(phrase))
        return reduce(np.intersect1d, (self.postings(db, term).places - at for at, term in terms))

    def rarity(self, passages: int) -> float:
        return math.log1p((self.size - passages + 0.5) / (passages + 0.5))

    def passage(self, db: Database, row: int) -> IndexedPassage:
        document = self._in_order[self._owners[row]]
        query = "SELECT data, context FROM passages WHERE rowid = ?"
        data, context = db.execute(query, (self._rowid(row),)).fetchone()
        return IndexedPassage(document, Passage.model_validate_json(data), context)

    def words(self, db: Database, row: int) -> tuple[list[str], Codes]:
        query = (
            "SELECT words, codes FROM passages p JOIN passage_words w ON w.rowid = p.rowid"
            " WHERE p.rowid = ?"
        )
        words, codes = db.execute(query, (self._rowid(row),)).fetchone()
        return words.split()[:MOST_TERMS], np.frombuffer(codes, "<u4")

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
        return np.array([d.document_id in wanted for d in self._in_order], np.bool_)[self._owners]

    def _rowid(self, row: int) -> int:
        document = self._in_order[int(self._owners[row])]
        return (document.slot << SLOT_BITS) + row - document.first

    def _read_postings(self, db: Database, term: str) -> Postings:
        query = (
            f"SELECT group_concat(doc * {MOST_TERMS} + min(offset, {MOST_TERMS - 1}))"
            " FROM word_instances WHERE term = ?"
        )
        (listed,) = db.execute(query, (term,)).fetchone()
        slots, within = np.divmod(np.fromstring(listed or "", np.int64, sep=","), _SLOT_PLACES)
        return self.postings_at(np.sort(self._firsts[slots] * MOST_TERMS + within))

    def postings_at(self, places: Places) -> Postings:
        """Of a term that stands at these places, which are in order."""
        owners, positions = np.divmod(places, MOST_TERMS)
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        rows, counts = owners[firsts], np.diff(firsts, append=len(owners))
        rarity = self.rarity(len(rows))
        weights = rarity * counts * (K1 + 1) / (counts + self._damping[rows])
        spans = self.homes[owners]
        inside = (spans[..., 0] <= positions[:, None]) & (positions[:, None] < spans[..., 1])
        homes = owners[inside[:, 0]], owners[inside[:, 1]]
        return Postings(rows, weights.astype(np.float32), rarity, places, homes)

    @cached_property
    def _damping(self) -> Scores:
        lengths = self.traits["length"].astype(np.float32)
        return np.asarray(
            K1 * (1 - B + B * lengths / max(lengths.sum() / max(self.size, 1), 1)), np.float32
        )
