"""The passage index as a query reads it."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from ayextractor.core.models import SearchHit
from ayextractor.library.compression import unpacked
from ayextractor.library.database import AMONG, Database, column, number
from ayextractor.library.name_index import MOST_PASSAGES, NameIndex, spans_of
from ayextractor.library.passage_index import TRAITS, EmbeddingMismatch, edition
from ayextractor.library.passage_names import (
    KEY_SHIFT,
    MOST_TERMS,
    PART,
    ROW_BITS,
    Codes,
    Keys,
    PassageText,
    Places,
)
from ayextractor.library.passage_rows import Mask, RowNumbers, Rows, Scores
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.vector_index import IN_SLOT, SLOT_BITS
from ayextractor.library.vector_search import Shards, VectorSearch
from ayextractor.nlp.words import STOP_WORDS, terms_in

K1, B = 1.2, 0.75
KEPT_OCCURRENCES = 4_000_000
TERM_OVERHEAD = 50
HELD_NAMES = 30_000
"""Up to this many passages, reading all names once is quicker than looking each up."""
UNSCORED = {"score": 0, "original_score": 0, "backend": ""}


@dataclass
class IndexedPassage:
    """A row of the index."""

    hit: SearchHit
    """With no score yet."""
    context: str
    """The words that it implies."""
    words: list[str]
    codes: Codes

    @cached_property
    def text(self) -> PassageText:
        return PassageText.of(self.hit.section, self.hit.text, self.context)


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
    """A cache of postings, names and vectors, valid until the passages change.

    It holds no connection. Each method reads what it lacks through the caller's.
    """

    def __init__(self, db: Database, earlier: "Snapshot | None" = None) -> None:
        self.edition = edition(db)
        query = "SELECT slot, traits FROM passage_sets ORDER BY digest, filename, document_id"
        slots, counts, content = [], [], bytearray()
        for slot, traits in db.execute(query):
            slots.append(slot)
            counts.append(len(traits) // TRAITS.itemsize)
            content += traits
        self.numbering = RowNumbers(slots, counts)
        self.size = self.numbering.size
        self.traits = np.frombuffer(content, TRAITS)
        self.homes = np.ascontiguousarray(self.traits["homes"])
        self.asides: Mask = np.ascontiguousarray(self.traits["aside"])
        """The tables of contents, lists of references and the like."""
        query = "SELECT DISTINCT model, dimensions FROM passage_sets WHERE dimensions"
        self.models = db.execute(query).fetchall()
        self._shards: Shards = earlier._shards if earlier else {}
        self._vectors: VectorSearch | None = None
        self._postings: dict[str, Postings] = {}
        self._occurrences = 0
        self._names: NameIndex | None = None
        self._common_names: dict[int, int] = {}

    def vectors(self, db: Database, dimensions: int) -> VectorSearch:
        for model, stored in self.models:
            if stored != dimensions:
                raise EmbeddingMismatch.between(f"{model} in {stored} dimensions", str(dimensions))
        if self._vectors is None:
            self._vectors = VectorSearch(db, self.numbering, dimensions, self._shards)
            self._shards = self._vectors.shards
        return self._vectors

    def names(self, db: Database, *texts: Codes) -> NameIndex:
        """An index that has at least the names in these texts."""
        if self.size <= HELD_NAMES:
            if self._names is None:
                self._names = NameIndex(self._entries(db, "passage_names"), self.size, {})
            return self._names
        keys = np.unique(np.concatenate([spans_of(codes)[2] for codes in texts]))
        own = "passage_names WHERE name BETWEEN {0} AND {0} + " + str(PART)
        limited = f"(SELECT * FROM {own.format('value')} LIMIT {MOST_PASSAGES + 1})"
        entries = self._entries(db, limited, (keys >> np.uint64(ROW_BITS)).tolist())
        found, counts = np.unique(entries >> np.uint64(KEY_SHIFT), return_counts=True)
        for key in set(found[counts > MOST_PASSAGES].tolist()).difference(self._common_names):
            count = number(
                db, f"SELECT count(*) FROM {own.format('?1')}", key << KEY_SHIFT - ROW_BITS
            )
            self._common_names[key] = int(count)
        return NameIndex(entries, self.size, self._common_names)

    def _entries(self, db: Database, names: str, values: Sequence[int] = (0,)) -> Keys:
        """The entries that `names` selects for each `value`."""
        listed = f"SELECT group_concat(name || ',' || passage) FROM {names}"
        query = f"SELECT group_concat(({listed})) FROM json_each(?)"
        keys, rowids = _integers(db, query, json.dumps(values)).reshape(-1, 2).T
        return np.asarray(keys << ROW_BITS | self.numbering.rows(rowids)).view(np.uint64)

    def postings(self, db: Database, term: str) -> Postings:
        if (found := self._postings.get(term)) is None:
            if self._occurrences >= KEPT_OCCURRENCES:
                self._postings, self._occurrences = {}, 0
            found = self._postings[term] = self._read_postings(db, term)
            self._occurrences += len(found.places) + TERM_OVERHEAD
        return found

    def places_of(self, db: Database, phrase: str) -> Places:
        """Where each occurrence of some words in a row starts."""
        every = list(enumerate(term for term, _, _ in terms_in(phrase)))
        # Stop words stand in nearly every passage, so any word may take their place.
        terms = [(at, term) for at, term in every if term not in STOP_WORDS] or every
        return reduce(np.intersect1d, (self.postings(db, term).places - at for at, term in terms))

    def rarity(self, passages: int) -> float:
        return math.log1p((self.size - passages + 0.5) / (passages + 0.5))

    def passage(self, db: Database, row: int) -> IndexedPassage:
        query = (
            "SELECT document_id, filename, title, data, codes FROM passages p JOIN passage_sets"
            f" ON slot = p.rowid >> {SLOT_BITS} WHERE p.rowid = ?"
        )
        rowid = int(self.numbering.rowids(row))
        document_id, filename, title, data, codes = db.execute(query, (rowid,)).fetchone()
        fields, context, words = map(from_json, unpacked(data).split(b"\n"))
        fields |= {"id": passage_key(document_id, fields["id"]), **UNSCORED}
        hit = SearchHit(**fields, document_id=document_id, filename=filename, title=title)
        return IndexedPassage(hit, context, words.split()[:MOST_TERMS], np.frombuffer(codes, "<u4"))

    def row_of(self, db: Database, key: str) -> int | None:
        query = (
            f"SELECT v.rowid FROM passage_sets CROSS JOIN passages v ON {IN_SLOT}"
            " WHERE document_id = ? AND passage_id = ?"
        )
        found = column(db, query, *key.partition(":")[::2])
        return int(self.numbering.rows(np.array(found))[0]) if found else None

    def mask(self, db: Database, document_ids: list[str]) -> Mask:
        query = f"SELECT slot FROM passage_sets WHERE document_id {AMONG}"
        return self.numbering.mask(column(db, query, json.dumps(document_ids)))

    def _read_postings(self, db: Database, term: str) -> Postings:
        query = (
            f"SELECT group_concat(doc * {MOST_TERMS} + min(offset, {MOST_TERMS - 1}))"
            " FROM word_instances WHERE term = ?"
        )
        rowids, positions = np.divmod(_integers(db, query, term), MOST_TERMS)
        return self.postings_at(np.sort(self.numbering.rows(rowids) * MOST_TERMS + positions))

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


def _integers(db: Database, query: str, value: str) -> NDArray[np.int64]:
    """SQLite lists many numbers in one text far sooner than it hands them over one by one."""
    return np.fromstring(column(db, query, value)[0] or "", np.int64, sep=",")
