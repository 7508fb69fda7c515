"""library.sqlite: its tables, and transactions on it and on the files beside it.

It keeps SQLite's rollback journal. Unlike a write-ahead log, that works on network disks and in
folders that may only be read, and leaves no second file in which deleted text lives on.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ayextractor.core.errors import CannotWrite, StorageError
from ayextractor.core.files import FILE_MODE, disk_full, make_private, writing
from ayextractor.core.format_version import FORMAT_VERSION, check_format
from ayextractor.library.compression import SHARED_WORDS

Database = sqlite3.Connection

BUSY_SECONDS = 600
CACHE_KB = 64_000
AMONG = "IN (SELECT value FROM json_each(?))"
"""Tests a column against a list that is bound as JSON."""
DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)

SCHEMA = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

CREATE TABLE folders (document_id TEXT PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
CREATE TABLE sources (document_id TEXT, sha256 TEXT, path TEXT, is_copy INTEGER);
CREATE INDEX sources_by_document ON sources (document_id);
CREATE INDEX sources_by_hash ON sources (sha256);
CREATE INDEX sources_by_path ON sources (path);

CREATE TABLE fingerprints (document_id TEXT PRIMARY KEY, entry BLOB);
CREATE TABLE buckets (bucket INTEGER, document_id TEXT, PRIMARY KEY (bucket, document_id))
    WITHOUT ROWID;
CREATE INDEX buckets_by_document ON buckets (document_id);

CREATE TABLE documents (document_id TEXT PRIMARY KEY, run_id TEXT, co_mentions TEXT, data TEXT);
CREATE TABLE facets (kind TEXT, value TEXT, document_id TEXT,
    PRIMARY KEY (kind, value, document_id)) WITHOUT ROWID;
CREATE INDEX facets_by_document ON facets (document_id);
CREATE TABLE claims (document_id TEXT, claim_id TEXT, position INTEGER, start INTEGER,
    end INTEGER, subject INTEGER, object INTEGER, named TEXT,
    PRIMARY KEY (document_id, claim_id)) WITHOUT ROWID;
CREATE TABLE claim_blocks (document_id TEXT, block INTEGER, data BLOB,
    PRIMARY KEY (document_id, block));
CREATE TABLE claim_keys (document_id TEXT, node INTEGER, claim_id TEXT, key INTEGER);
CREATE INDEX claim_keys_by_member ON claim_keys (document_id, node);
CREATE INDEX claim_keys_by_key ON claim_keys (key);
CREATE TABLE statements (document_id TEXT, source INTEGER, position INTEGER, target INTEGER,
    relation TEXT, negated INTEGER, salience REAL, claims INTEGER, first_day TEXT, last_day TEXT,
    literal_key TEXT, literal BLOB, data BLOB);
CREATE INDEX statements_by_source ON statements (document_id, source);
CREATE INDEX statements_by_target ON statements (document_id, target) WHERE target NOT NULL;
CREATE TABLE members (document_id TEXT, node INTEGER, digest TEXT, sense_id TEXT, name TEXT,
    type TEXT, salience REAL, claims INTEGER, mentions INTEGER, has_profile INTEGER, data BLOB,
    PRIMARY KEY (document_id, node));
CREATE INDEX members_by_sense ON members (sense_id, digest, mentions);
CREATE TABLE senses (sense_id TEXT PRIMARY KEY, entity_id TEXT, data BLOB) WITHOUT ROWID;
CREATE INDEX senses_by_entity ON senses (entity_id);
CREATE TABLE names (key TEXT, sense_id TEXT, is_own INTEGER, is_local INTEGER,
    PRIMARY KEY (key, sense_id)) WITHOUT ROWID;
CREATE TABLE ties (tie TEXT, sense_id TEXT, word TEXT, PRIMARY KEY (sense_id, tie)) WITHOUT ROWID;
CREATE INDEX ties_by_tie ON ties (tie);
CREATE INDEX ties_by_word ON ties (word) WHERE word NOT NULL;
CREATE TABLE findings (finding_id TEXT PRIMARY KEY, kind TEXT, data TEXT);
CREATE INDEX findings_by_kind ON findings (kind);
CREATE TABLE concerns (subject TEXT, finding_id TEXT, PRIMARY KEY (subject, finding_id))
    WITHOUT ROWID;
CREATE TABLE scores (key TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID;
CREATE TABLE passage_sets (slot INTEGER PRIMARY KEY, document_id TEXT UNIQUE, filename TEXT,
    title TEXT, digest TEXT, origin TEXT, model TEXT, dimensions INTEGER, embedded INTEGER,
    shard INTEGER, traits BLOB);
CREATE INDEX passage_sets_by_model ON passage_sets (model, dimensions);
CREATE INDEX passage_sets_by_shard ON passage_sets (shard, embedded);
CREATE TABLE passages (rowid INTEGER PRIMARY KEY, passage_id TEXT, data BLOB, codes BLOB,
    names BLOB);
CREATE TABLE passage_names (name INTEGER, passage INTEGER, PRIMARY KEY (name, passage))
    WITHOUT ROWID;
CREATE TABLE vectors (rowid INTEGER PRIMARY KEY, vector BLOB);
CREATE TABLE vector_shards (shard INTEGER PRIMARY KEY, rowids BLOB, data BLOB);
CREATE VIRTUAL TABLE passage_words USING fts5 (words, content = '', columnsize = 0,
    tokenize = "ascii tokenchars '.#+'");
CREATE VIRTUAL TABLE word_instances USING fts5vocab (passage_words, instance);
"""
RULES_VERSION = 12
"""Raise it when the same files give other rows, so that every index is made again."""
SCHEMA_ID = zlib.crc32(f"{RULES_VERSION}{SCHEMA}".encode() + SHARED_WORDS) >> 1


class IndexDamaged(StorageError):
    """The file is no database, or its pages do not fit together."""


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[Database]:
    if write or not path.exists():
        with writing(path):
            # Never open it a second time: closing that would free this process's locks on it.
            with suppress(FileExistsError):
                path.touch(FILE_MODE, exist_ok=False)
            make_private(path)
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            yield db
    except sqlite3.Error as error:
        raise _explained(error, path) from error


def in_memory(name: str) -> Database:
    """A connection to a database that this process keeps for as long as one to it is open."""
    address = f"file:{name}?mode=memory&cache=shared"
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)


@contextmanager
def scratch() -> Iterator[Database]:
    """A database in a temporary file that has no name, and goes even if the process is killed."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            yield db
    except sqlite3.OperationalError as error:
        raise CannotWrite(
            f"the temporary copy of the index cannot be used ({error})",
            fix="free some space in the temporary folder, or name another with TMPDIR",
        ) from error


@contextmanager
def transaction(db: Database, *, write: bool = True) -> Iterator[Database]:
    """A writer takes the lock at the start, so it cannot fail for a lock half-way."""
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield db


@contextmanager
def side_file(path: Path, schema: Sequence[str], *, write: bool) -> Iterator[Database]:
    """A transaction on a database other than the index. A newer format is refused."""
    with connect(path, write=write) as db:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        check_format(found, path)
        for statement in schema:
            db.execute(statement)
        if not found:
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        with transaction(db, write=write):
            yield db


def is_current(db: Database, path: Path) -> bool:
    """Whether the tables are those of this program. A newer format is refused."""
    check_format(db.execute("PRAGMA user_version").fetchone()[0], path)
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == SCHEMA_ID)


def reset(db: Database) -> None:
    """Replace all tables by empty ones, inside the caller's transaction."""
    # A virtual table has no page, and must go before the tables that hold its data.
    for name in column(db, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"):
        db.execute(f'DROP TABLE IF EXISTS "{name}"')
    for statement in SCHEMA.split(";"):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    db.execute(f"PRAGMA application_id = {SCHEMA_ID}")


def number(db: Database, query: str, *values: object) -> float:
    """The only value of the only row, with 0 for null."""
    return db.execute(query, values).fetchone()[0] or 0


def column(db: Database, query: str, *values: object) -> list[Any]:
    """The first column of every row."""
    return [row[0] for row in db.execute(query, values)]


def _explained(error: sqlite3.Error, path: Path) -> StorageError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return disk_full(path)
    if code in DAMAGE:
        return IndexDamaged(
            f"{path} is damaged ({error})", fix="`ayextractor rebuild-graph-db` makes it again"
        )
    return CannotWrite(
        f"{path} cannot be used ({error})",
        fix="check that its folder can be written to and the disk is not full",
    )
