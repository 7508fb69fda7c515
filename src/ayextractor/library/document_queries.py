"""Which documents the index holds, by id, path, content or name. No library gives none."""

import json
from pathlib import Path
from typing import Any

from ayextractor.library import index
from ayextractor.library.database import AMONG
from ayextractor.library.layout import DocumentFolder, RunFolder

SAMPLE = 16


def sample_runs(root: Path) -> dict[str, str]:
    """The runs of some documents. An id ends in random digits."""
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
    """Those that were read from one of these paths or URLs."""
    query = f"SELECT DISTINCT document_id FROM sources WHERE NOT is_copy AND path {AMONG}"
    return [id for (id,) in _rows(root, query, json.dumps(places))]


def documents_to_replace(root: Path, filename: str | None, sha256: str | None) -> list[str]:
    """Those of that name, unless the library has these bytes already."""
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


def _rows(root: Path, query: str, *values: object) -> list[Any]:
    if not root.is_dir():
        return []
    with index.opened(root) as db:
        return db.execute(query, values).fetchall()
