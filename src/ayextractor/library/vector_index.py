"""The passages' vectors, and in a large library their quantised shards, which TurboVec searches.

Shards are rows of the index, so they change in the same transaction as their documents. A shard
goes with any of its documents, and the others are then put into a new one.
"""

import secrets
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ayextractor.library.database import Database, IndexDamaged, column, number
from ayextractor.models.embeddings.base import Vectors

SHARD_VECTORS = 16_000
"""A library with fewer than twice as many has no shard, and is searched exactly."""
BITS = 2
"""For each dimension. The index only proposes passages, whose stored vectors then rank them."""
SLOT_BITS = 24
"""A passage's row id is its document's slot, followed by this many bits of its position."""
IN_SLOT = f"v.rowid BETWEEN slot << {SLOT_BITS} AND (slot + 1 << {SLOT_BITS}) - 1"
RowIds = NDArray[np.int64]


def is_installed() -> bool:
    """TurboVec has no wheel for Intel Macs, where all vectors are held in memory instead."""
    return find_spec("turbovec") is not None


def put(db: Database, slot: int, vectors: Vectors) -> None:
    kept = np.flatnonzero(vectors.any(axis=1)).tolist()
    rows = (((slot << SLOT_BITS) + at, vectors[at].astype("<f2").tobytes()) for at in kept)
    db.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
    db.execute("UPDATE passage_sets SET embedded = ? WHERE slot = ?", (len(kept), slot))


def drop_shard(db: Database, shard: int | None) -> None:
    db.execute("DELETE FROM vector_shards WHERE shard = ?", (shard,))
    db.execute("UPDATE passage_sets SET shard = NULL WHERE shard = ?", (shard,))


def seal(db: Database) -> None:
    """Put the oldest vectors that have no shard into new ones, until few are left."""
    loose = "FROM passage_sets WHERE shard IS NULL"
    while number(db, f"SELECT sum(embedded) {loose}") >= 2 * SHARD_VECTORS and is_installed():
        # While a library is embedded again, it has vectors of two sizes.
        (size,) = column(db, f"SELECT dimensions {loose} AND embedded ORDER BY slot LIMIT 1")
        shard, room, chosen = secrets.randbits(63), SHARD_VECTORS, []
        query = f"SELECT slot, embedded {loose} AND +dimensions = ? ORDER BY slot"
        for slot, count in db.execute(query, (size,)):
            chosen.append((shard, slot))
            if (room := room - count) <= 0:
                break
        db.executemany("UPDATE passage_sets SET shard = ? WHERE slot = ?", chosen)
        rowids, vectors = of_documents(db, size, "shard = ?", shard)
        index = import_module("turbovec").TurboQuantIndex(bit_width=BITS)
        index.add(padded(vectors))
        row = shard, rowids.astype("<i8").tobytes(), index.to_bytes()
        db.execute("INSERT INTO vector_shards VALUES (?, ?, ?)", row)


def read_shard(db: Database, shard: int) -> tuple[RowIds, Any]:
    """The row id at each position of a TurboVec index, and that index."""
    query = "SELECT rowids, data FROM vector_shards WHERE shard = ?"
    rowids, data = db.execute(query, (shard,)).fetchone()
    try:
        index = import_module("turbovec").TurboQuantIndex.from_bytes(data)
    except ValueError as error:  # such as a shard of another version of TurboVec
        raise IndexDamaged(
            f"the library's vector index cannot be read ({error})",
            fix="`ayextractor rebuild-graph-db` makes it again",
        ) from error
    return np.frombuffer(rowids, "<i8"), index


def of_documents(db: Database, size: int, test: str, *values: object) -> tuple[RowIds, Vectors]:
    query = (
        f"SELECT v.rowid, vector FROM passage_sets CROSS JOIN vectors v ON {IN_SLOT} WHERE {test}"
    )
    return as_arrays(db.execute(query, values), size)


def as_arrays(rows: Iterable[tuple[int, bytes]], size: int) -> tuple[RowIds, Vectors]:
    ids, content = [], bytearray()
    for rowid, vector in rows:
        ids.append(rowid)
        content += vector
    return np.array(ids, np.int64), np.frombuffer(content, "<f2").reshape(-1, size).astype("f4")


def padded(vectors: Vectors) -> Vectors:
    """TurboVec needs a multiple of eight dimensions."""
    return np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % 8))).astype(np.float32)
