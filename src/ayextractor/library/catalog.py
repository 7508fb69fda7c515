"""Which document some bytes or a path belong to: an index that the runs' manifests can remake."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ayextractor.core.errors import StorageError
from ayextractor.core.files import disk_full, writing
from ayextractor.core.format_version import FORMAT_VERSION, check_format
from ayextractor.library.layout import INDEX, DocumentFolder, documents_in, new_document_id
from ayextractor.library.manifest import RunSource

BUSY_SECONDS = 120
SCHEMA = (
    "CREATE TABLE sources (document_id TEXT, sha256 TEXT, path TEXT,"
    " PRIMARY KEY (document_id, sha256))",
    "CREATE INDEX sources_by_hash ON sources (sha256)",
    "CREATE INDEX sources_by_path ON sources (path)",
)


def claim_document(root: Path, source: RunSource, document_id: str | None) -> DocumentFolder:
    """Known bytes keep their id, and new bytes at a known path are that document's next version."""
    with _transaction(root) as db:
        document_id = (
            document_id
            or _first(db, "sha256", source.sha256)
            or _first(db, "path", source.path)
            or new_document_id()
        )
        _add(db, document_id, source)
    return DocumentFolder(root, document_id)


def refresh(document: DocumentFolder) -> None:
    """Bring a document's entries into line with its runs."""
    with _transaction(document.root) as db:
        _index(db, document)


def _index(db: sqlite3.Connection, document: DocumentFolder) -> None:
    """A document is known by its latest finished run and by any that began after it."""
    db.execute("DELETE FROM sources WHERE document_id = ?", (document.id,))
    for run in reversed(document.manifests()):
        _add(db, document.id, run.source)
        if run.is_finished:
            break


def _add(db: sqlite3.Connection, document_id: str, source: RunSource) -> None:
    db.execute(
        "INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", (document_id, source.sha256, source.path)
    )


def _first(db: sqlite3.Connection, column: str, value: str | None) -> str | None:
    query = f"SELECT min(document_id) FROM sources WHERE {column} = ?"
    found: str | None = db.execute(query, (value,)).fetchone()[0]
    return found


@contextmanager
def _transaction(root: Path) -> Iterator[sqlite3.Connection]:
    path = root / INDEX
    with writing(root):
        root.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            check_format(version, path)
            if not version:
                _create(db, root)
            yield db
            db.execute("COMMIT")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise disk_full(path) from error
        raise StorageError(
            f"the index {path} cannot be used ({error})",
            fix="check that the folder can be written to and the disk is not full; if the file "
            "is damaged, delete it, and it is made again from the documents",
        ) from error


def _create(db: sqlite3.Connection, root: Path) -> None:
    for statement in SCHEMA:
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for document in documents_in(root):
        _index(db, document)
