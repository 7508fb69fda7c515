"""Which documents the index holds. Where a function takes a folder, it may be no library yet."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from ayextractor.core.models.base import Frozen
from ayextractor.library import index
from ayextractor.library.database import AMONG, Database, column, number
from ayextractor.library.layout import DocumentFolder, RunFolder

SAMPLE = 16


class SearchFilters(Frozen):
    """A document must pass all that are given."""

    documents: list[str] = []
    """Ids or file names."""
    tags: list[str] = []
    after: date | None = None
    before: date | None = None
    """Both days are included. A document with no date of its own has that of its analysis."""


def sample_runs(root: Path) -> dict[str, str]:
    """The runs of a sample of the documents, drawn by the random digits that end their ids."""
    index.heal_if_touched(root)
    query = (
        f"SELECT document_id, run_id FROM documents ORDER BY substr(document_id, -8) LIMIT {SAMPLE}"
    )
    return dict(sorted(_rows(root, query)))


def current_run(root: Path, document_id: str) -> RunFolder | None:
    rows = _rows(root, "SELECT run_id FROM documents WHERE document_id = ?", document_id)
    return DocumentFolder(root, document_id).run(rows[0][0]) if rows else None


def document_ids(root: Path) -> set[str]:
    return {id for (id,) in _rows(root, "SELECT document_id FROM documents")}


def documents_at(root: Path, places: list[str]) -> list[str]:
    """The documents that were read from one of these paths or URLs."""
    query = f"SELECT DISTINCT document_id FROM sources WHERE NOT is_copy AND path {AMONG}"
    return [id for (id,) in _rows(root, query, json.dumps(places))]


def documents_to_replace(root: Path, filename: str | None, sha256: str | None) -> list[str]:
    """The documents with that file name, unless the library has these bytes already."""
    query = (
        "SELECT document_id FROM documents WHERE json_extract(data, '$.filename') = ?"
        " AND NOT EXISTS (SELECT 1 FROM sources JOIN documents USING (document_id)"
        " WHERE sha256 = ?) ORDER BY document_id"
    )
    return [id for (id,) in _rows(root, query, filename, sha256)]


def run_of_bytes(root: Path, sha256: str) -> RunFolder | None:
    """The current analysis of exactly this content."""
    query = (
        "SELECT document_id, run_id FROM sources JOIN documents USING (document_id)"
        " WHERE sha256 = ? AND NOT is_copy ORDER BY document_id"
    )
    runs = (DocumentFolder(root, id).run(run_id) for id, run_id in _rows(root, query, sha256))
    return next((run for run in runs if run.manifest().source.sha256 == sha256), None)


def is_held_elsewhere(root: Path, path: str, sha256: str) -> bool:
    """Whether the library has these bytes, but not as the original at this path."""
    query = "SELECT max(path = ? AND NOT is_copy) FROM sources WHERE sha256 = ?"
    return _rows(root, query, path, sha256) == [(0,)]


def count_documents(db: Database) -> int:
    return int(number(db, "SELECT count(*) FROM documents"))


def titles(db: Database) -> Iterator[tuple[str, str, str]]:
    """Each document's id, title and file name."""
    return db.execute(
        "SELECT document_id, json_extract(data, '$.title'), json_extract(data, '$.filename')"
        " FROM documents ORDER BY document_id"
    )


def with_most_claims(db: Database, limit: int) -> list[str]:
    query = (
        "SELECT document_id FROM documents ORDER BY json_extract(data, '$.claim_count') DESC,"
        " json_extract(data, '$.filename') LIMIT ?"
    )
    return column(db, query, limit)


def documents_passing(db: Database, filters: SearchFilters) -> list[str]:
    having = "SELECT document_id FROM facets WHERE kind"
    first, last = (filters.after or date.min).isoformat(), (filters.before or date.max).isoformat()
    tests = [f"{having} = 'tag' AND value = ?"] * len(filters.tags)
    values = [*filters.tags]
    if filters.documents:
        by_id = f"SELECT document_id FROM documents WHERE document_id {AMONG}"
        tests.insert(0, f"{by_id} UNION {having} IN ('filename', 'copy name') AND value {AMONG}")
        values = [json.dumps(filters.documents)] * 2 + values
    if filters.after or filters.before or not tests:
        tests.append(f"{having} = 'day' AND value BETWEEN ? AND ?")
        values += [first, last]
    return column(db, " INTERSECT ".join(tests) + " ORDER BY 1", *values)


def _rows(root: Path, query: str, *values: object) -> list[Any]:
    if not root.is_dir():
        return []
    with index.opened(root) as db:
        return db.execute(query, values).fetchall()
