"""Putting a document's passages into the index, and taking them out.

No row depends on another document. What does, such as a word's rarity or the passages that a name
links, is worked out by the query that needs it.
"""

import uuid

import numpy as np

from ayextractor.core.errors import ConfigurationError
from ayextractor.library.database import Database, column
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.library.terms import terms_in

SLOT_BITS = 24
"""A passage's row id is its document's slot, followed by this many bits of its position."""
TRAITS = np.dtype([("length", "<u4")])
TABLES = ("passages", "passage_words")
REBUILD_FIX = (
    "run `ayextractor rebuild-graph-db` with these settings to embed its passages again, or go "
    "back to its EMBEDDING_PROVIDER, EMBEDDING_MODEL and EMBEDDING_DIMENSIONS"
)


class EmbeddingMismatch(ConfigurationError):
    """Vectors of two models cannot be compared."""

    def __init__(self, stored: str, wanted: str) -> None:
        super().__init__(f"the library is embedded with {stored}, not {wanted}", fix=REBUILD_FIX)


def put(db: Database, source: DocumentPassages, origin: str = "") -> None:
    """Replace a document's passages. `origin` is what `origin_of` gives back."""
    delete(db, source.document_id)
    words = [
        [term for term, _, _ in terms_in(f"{passage.section or ''}\n{passage.text}")]
        for passage in source.passages
    ]
    traits = np.array([(len(terms),) for terms in words], TRAITS)
    vectors = source.vectors if source.passages else None
    slot = db.execute(
        "INSERT INTO passage_sets VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            source.document_id,
            source.filename,
            source.digest,
            origin,
            source.model,
            0 if vectors is None else vectors.shape[1],
            traits.tobytes(),
            b"" if vectors is None else vectors.astype("<f4").tobytes(),
        ),
    ).lastrowid
    first = (slot or 0) << SLOT_BITS
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (row, p.id, p.section, p.page, p.start, p.end, p.text)
            for row, p in enumerate(source.passages, first)
        ),
    )
    db.executemany(
        "INSERT INTO passage_words (rowid, words) VALUES (?, ?)",
        enumerate(map(" ".join, words), first),
    )
    _changed(db)


def delete(db: Database, document_id: str) -> None:
    query = "SELECT slot FROM passage_sets WHERE document_id = ?"
    for (slot,) in db.execute(query, (document_id,)).fetchall():
        span = slot << SLOT_BITS, (slot + 1) << SLOT_BITS
        for table in TABLES:
            db.execute(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", span)
        db.execute("DELETE FROM passage_sets WHERE slot = ?", (slot,))
        _changed(db)


def forget_deleted(db: Database) -> None:
    """FTS5 keeps the words of deleted rows until it merges its segments."""
    for table in TABLES[1:]:
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def origin_of(db: Database, document_id: str) -> str | None:
    found = column(db, "SELECT origin FROM passage_sets WHERE document_id = ?", document_id)
    return found[0] if found else None


def check_model(db: Database, model: str, *, apart_from: str | None = None) -> None:
    """Refuse a model other than that of the vectors in the index."""
    query = "SELECT model FROM passage_sets WHERE model != ? AND document_id IS NOT ? LIMIT 1"
    if others := column(db, query, model, apart_from):
        raise EmbeddingMismatch(others[0], model)


def edition(db: Database) -> str:
    """Differs whenever the passages do, so a reader knows whether what it keeps still holds."""
    return "".join(column(db, "SELECT value FROM meta WHERE name = 'passages'"))


def _changed(db: Database) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES ('passages', ?)", (uuid.uuid4().hex,))
