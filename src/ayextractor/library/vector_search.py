"""The passages that are closest to a query in meaning, without holding every vector."""

import json
from typing import Any

import numpy as np

from ayextractor.library import vector_index
from ayextractor.library.database import AMONG, Database, column
from ayextractor.library.passage_rows import Mask, RowNumbers, Rows, Scores
from ayextractor.models.embeddings.base import Vectors

PROPOSED_BY_A_SHARD, PROPOSED = 150, 500
MOST_READ = 5000
"""Where a filter leaves no more passages than this, all their vectors are compared."""
SAMPLE = 2000
Shards = dict[int, tuple[vector_index.RowIds, Any]]


class VectorSearch:
    """It holds the shards, and the vectors that are in none. Others are read when needed."""

    def __init__(self, db: Database, numbering: RowNumbers, size: int, earlier: Shards) -> None:
        self._numbering, self._size = numbering, size
        is_installed = vector_index.is_installed()
        ids = column(db, "SELECT shard FROM vector_shards") if is_installed else []
        self.shards = {key: earlier.get(key) or vector_index.read_shard(db, key) for key in ids}
        self._shard_rows = [numbering.rows(rowids) for rowids, _ in self.shards.values()]
        rowids, self._held = vector_index.of_documents(db, size, "shard IS NULL" if ids else "1")
        self._held_rows = numbering.rows(rowids)
        self._places = np.full(numbering.size, -1, np.int32)
        self._places[self._held_rows] = np.arange(len(rowids))
        self.in_shards: Mask = np.zeros(numbering.size, np.bool_)
        for rows in self._shard_rows:
            self.in_shards[rows] = True
        self.sample = self._held
        """The vectors of all passages, or of some from all over a large library."""
        if ids:
            self.sample = self.of(db, np.arange(0, numbering.size, numbering.size // SAMPLE or 1))

    def of(self, db: Database, rows: Rows) -> Vectors:
        """Zeros for a passage that has no vector. `rows` are distinct."""
        places = self._places[rows]
        if places.min(initial=0) >= 0:
            return self._held[places]
        found = np.zeros((len(rows), self._size), np.float32)
        found[places >= 0] = self._held[places[places >= 0]]
        if len(unread := np.flatnonzero(self.in_shards[rows])):
            rowids = self._numbering.rowids(rows[unread])
            query = f"SELECT rowid, vector FROM vectors WHERE rowid {AMONG} ORDER BY rowid"
            stored = db.execute(query, (json.dumps(rowids.tolist()),))
            found[unread[rowids.argsort()]] = vector_index.as_arrays(stored, self._size)[1]
        return found

    def cosines(self, db: Database, vector: Vectors, allowed: Mask | None) -> Scores:
        """With each passage that may be among the closest of those allowed, and 0 with the rest."""
        cosines = np.zeros(self._numbering.size, np.float32)
        cosines[self._held_rows] = self._held @ vector
        if self.shards:
            rows = self._proposed(vector, allowed)
            cosines[rows] = self.of(db, rows) @ vector
        return cosines

    def _proposed(self, vector: Vectors, allowed: Mask | None) -> Rows:
        if allowed is not None and len(rows := np.flatnonzero(allowed)) <= MOST_READ:
            return rows
        query, scores, found = vector_index.padded(vector[None]), [], []
        for (_, index), rows in zip(self.shards.values(), self._shard_rows, strict=True):
            mask = None if allowed is None else allowed[rows]
            own, places = index.search(query, k=PROPOSED_BY_A_SHARD, mask=mask)
            scores.append(own[0])
            found.append(rows[places[0]])
        return np.concatenate(found)[np.argsort(-np.concatenate(scores), kind="stable")[:PROPOSED]]
