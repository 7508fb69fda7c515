"""Putting a document's passages into the index, and taking them out.

No row depends on another document. What does, such as a word's rarity or the passages that a name
links, is worked out by the query that needs it.
"""

import json
import uuid
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import PurePath
from typing import Self

import numpy as np

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models import Block, ExtractionResult, Mention, Passage
from ayextractor.library import vector_index
from ayextractor.library.compression import packed, unpacked
from ayextractor.library.database import Database, column
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.library.passage_names import (
    HEADING_CHARACTERS,
    NO_NAMES,
    ROW_BITS,
    PassageNames,
    PassageText,
    capitalised_words,
    names_of,
)
from ayextractor.library.vector_index import SLOT_BITS
from ayextractor.nlp.words import STOP_WORDS, content_terms
from ayextractor.readers.chunking.passages import is_data, located, title_of

TRAITS = np.dtype([("length", "<u4"), ("body", "<u2"), ("homes", "<u2", (2, 3)), ("aside", "?")])
"""Each home, the heading and then the opening name, has a span and a number of content words."""
ASIDES = ("toc", "bibliography", "index", "boilerplate")
"""The zones that are full of a document's words and names, and say nothing about them."""
REBUILD_FIX = (
    "run `ayextractor rebuild-graph-db` with these settings to embed its passages again, or go "
    "back to its EMBEDDING_PROVIDER, EMBEDDING_MODEL and EMBEDDING_DIMENSIONS"
)


class EmbeddingMismatch(ConfigurationError):
    """Vectors of two models cannot be compared."""

    @classmethod
    def between(cls, stored: str, wanted: str) -> Self:
        return cls(f"the library is embedded with {stored}, not {wanted}", fix=REBUILD_FIX)


def put(db: Database, source: DocumentPassages, origin: str = "") -> None:
    """Replace a document's passages. `origin` is what `origin_of` gives back."""
    delete(db, source.document_id)
    if source.document:
        source = replace(source, passages=located(source.document, source.passages))
    title = title_of(source.document) if source.document else ""
    contexts, wordings, names = _read(source)
    asides = [_is_aside(passage, source.document) for passage in source.passages]
    names = [NO_NAMES if aside else own for own, aside in zip(names, asides, strict=True)]
    about = f"{title} {PurePath(source.filename).stem}"
    terms = [_terms(w, p, about) for w, p in zip(wordings, source.passages, strict=True)]
    traits = np.array(list(map(_traits, wordings, terms, names, asides)), TRAITS)
    vectors = source.vectors if source.passages else None
    described = source.document_id, source.filename, title, source.digest, origin, source.model
    slot = (
        db.execute(
            "INSERT INTO passage_sets VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, NULL, ?)",
            (*described, 0 if vectors is None else vectors.shape[1], traits.tobytes()),
        ).lastrowid
        or 0
    )
    rows = zip(source.passages, contexts, map(" ".join, terms), names, strict=True)
    for rowid, (passage, context, words, own) in enumerate(rows, slot << SLOT_BITS):
        data = packed(passage, context, words)  # FTS5 needs the words again to delete them
        keys = (own.entries >> np.uint64(ROW_BITS)).astype("<i8")
        row = rowid, passage.id, data, own.codes.astype("<u4").tobytes(), keys.tobytes()
        db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", row)
        db.execute("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", (rowid, words))
        db.executemany("INSERT INTO passage_names VALUES (?, ?)", zip(keys.tolist(), repeat(rowid)))
    if vectors is not None:
        vector_index.put(db, slot, vectors)
    _changed(db)


def delete(db: Database, document_id: str) -> None:
    query = "SELECT slot, shard FROM passage_sets WHERE document_id = ?"
    for slot, shard in db.execute(query, (document_id,)).fetchall():
        own = f"WHERE rowid >= {slot << SLOT_BITS} AND rowid < {slot + 1 << SLOT_BITS}"
        for rowid, data, keys in db.execute(f"SELECT rowid, data, names FROM passages {own}"):
            db.execute(
                "INSERT INTO passage_words (passage_words, rowid, words) VALUES ('delete', ?, ?)",
                (rowid, json.loads(unpacked(data).split(b"\n")[-1])),
            )
            names = zip(np.frombuffer(keys, "<i8").tolist(), repeat(rowid))
            db.executemany("DELETE FROM passage_names WHERE name = ? AND passage = ?", names)
        for table in ("passages", "vectors"):
            db.execute(f"DELETE FROM {table} {own}")
        db.execute("DELETE FROM passage_sets WHERE slot = ?", (slot,))
        vector_index.drop_shard(db, shard)
        _changed(db)


def forget_deleted(db: Database) -> None:
    """FTS5 keeps the words of deleted rows until it merges its segments."""
    db.execute("INSERT INTO passage_words (passage_words) VALUES ('optimize')")


def document_ids(db: Database) -> list[str]:
    return column(db, "SELECT document_id FROM passage_sets")


def origin_of(db: Database, document_id: str) -> str | None:
    found = column(db, "SELECT origin FROM passage_sets WHERE document_id = ?", document_id)
    return found[0] if found else None


def check_model(db: Database, model: str, *, apart_from: str | None = None) -> None:
    """Refuse a model other than that of the vectors in the index."""
    query = (
        "SELECT model FROM passage_sets WHERE (model < ?1 OR model > ?1)"
        " AND document_id IS NOT ?2 LIMIT 1"
    )
    if others := column(db, query, model, apart_from):
        raise EmbeddingMismatch.between(others[0], model)


def edition(db: Database) -> str:
    """A version stamp of the passages, by which a cache knows that it is stale."""
    return "".join(column(db, "SELECT value FROM meta WHERE name = 'passages'"))


def _read(source: DocumentPassages) -> tuple[list[str], list[PassageText], list[PassageNames]]:
    proper = sorted((m for m in source.mentions if m.proper), key=lambda m: (m.start, m.name))
    starts = [mention.start for mention in proper]
    within = [
        proper[bisect_left(starts, p.start) : bisect_left(starts, p.end)] for p in source.passages
    ]
    contexts = list(map(_context, source.passages, within))
    wordings = [
        PassageText.of(p.section, p.text, context)
        for p, context in zip(source.passages, contexts, strict=True)
    ]
    rows = [bool(source.document and is_data(source.document, p)) for p in source.passages]
    known = capitalised_words(w for w, is_rows in zip(wordings, rows, strict=True) if not is_rows)
    names = [
        NO_NAMES if is_rows else names_of(w, _written(p, own), known, _code(p, source.document))
        for p, w, own, is_rows in zip(source.passages, wordings, within, rows, strict=True)
    ]
    return contexts, wordings, names


def _context(passage: Passage, mentions: Sequence[Mention]) -> str:
    """The words that a passage implies: its pronouns' antecedents, and its headings."""
    headings = [heading[:HEADING_CHARACTERS] for heading in passage.headings[:-1]]
    said = f"{passage.section or ''}\n{passage.text}"
    unsaid = dict.fromkeys([*(mention.name for mention in mentions), *headings])
    return ", ".join(name for name in unsaid if name not in said)


def _written(passage: Passage, mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    for mention in mentions:
        start, end = mention.start - passage.start, mention.end - passage.start
        if (at := passage.text.find(mention.name, start, end)) >= 0:
            yield at, at + len(mention.name)


def _is_aside(passage: Passage, document: ExtractionResult | None) -> bool:
    blocks = _blocks(passage, document)
    return bool(blocks) and all(block.zone in ASIDES or block.kind == "heading" for block in blocks)


def _code(passage: Passage, document: ExtractionResult | None) -> list[tuple[int, int]]:
    listings = (block for block in _blocks(passage, document) if block.kind == "code")
    return [(max(b.start - passage.start, 0), b.end - passage.start) for b in listings]


def _blocks(passage: Passage, document: ExtractionResult | None) -> Sequence[Block]:
    return document.blocks_between(passage.start, passage.end) if document else ()


def _terms(wording: PassageText, passage: Passage, about: str) -> list[str]:
    """A passage's terms, followed once by those of its document's name and its table's heads."""
    own = [term for term, _, _ in wording.terms]
    above = content_terms(f"{about} {passage.caption} {passage.table_header}")
    return own + sorted(above.difference(own))


def _traits(
    wording: PassageText, terms: list[str], names: PassageNames, aside: bool
) -> tuple[object, ...]:
    homes = [
        (first, last, len({term for term, _, _ in wording.terms[first:last]} - STOP_WORDS))
        for first, last in (names.heading, names.opening)
    ]
    return len(terms), wording.body, homes, aside


def _changed(db: Database) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES ('passages', ?)", (uuid.uuid4().hex,))
