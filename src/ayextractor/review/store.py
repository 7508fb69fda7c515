"""Tables and cells as the library keeps them: a file for each table, and one for each document.

A cell belongs to a document and a question, not to a table, so no table pays for it twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal

from ayextractor.core.files import writing
from ayextractor.core.format_version import StoredFile
from ayextractor.core.locks import lock_named
from ayextractor.core.models import Citation, LLMCallRecord
from ayextractor.core.models.base import Frozen
from ayextractor.library import index
from ayextractor.library.layout import TABLES
from ayextractor.models.llm.stats import RunUsage
from ayextractor.review.columns import ReviewColumn


class StoredTable(StoredFile):
    id: str = ""
    """Empty if it is not kept."""
    name: str = ""
    columns: list[ReviewColumn]
    documents: list[str] = []
    """Their ids. With none, every document that has the tags is a row, a later one too."""
    tags: list[str] = []


class CellAnswer(Frozen):
    short_answer: str | None = None
    answered: bool = False
    """Whether a passage answers it. If not, the closest may still be cited."""
    citations: list[Citation] = []
    confidence: float | None = None
    """Of the local reader's short answer."""


class CellReview(CellAnswer):
    """The user's confirmation or correction of a cell."""

    kind: Literal["confirmed", "corrected"]
    at: datetime
    text_hash: str
    """Of the version of the document that was reviewed."""


class StoredCell(CellAnswer):
    text_hash: str
    reader: str


class DocumentCells(StoredFile):
    """A document's cells and reviews, both by their column's key."""

    cells: dict[str, StoredCell] = {}
    reviews: dict[str, CellReview] = {}
    calls: list[LLMCallRecord] = []


def saved_tables(root: Path) -> list[StoredTable]:
    return [StoredTable.read(path) for path in sorted(root.glob(f"{TABLES}/*.json"))]


def table_file(root: Path, table_id: str) -> Path:
    return root / TABLES / f"{table_id}.json"


def cells_of(root: Path, document_id: str) -> DocumentCells:
    path = _cells_file(root, document_id)
    return DocumentCells.read(path) if path.exists() else DocumentCells()


def table_usage(root: Path) -> Iterator[RunUsage]:
    """For the library's statistics, in which each call counts as a question."""
    for path in sorted(root.glob(f"{TABLES}/cells/*.json")):
        for call in DocumentCells.read(path).calls:
            yield RunUsage(None, "", call.timestamp, call.latency_ms / 1000, 0, [call])


@contextmanager
def changing_cells(root: Path, document_id: str) -> Iterator[DocumentCells]:
    """Nothing is written for a document that was removed while it was being read."""
    with writing(root / TABLES), lock_named(root, TABLES):
        yield (kept := cells_of(root, document_id))
        with index.opened(root) as db:
            if index.record_of(db, document_id):
                kept.write(_cells_file(root, document_id))


def erase_cells(root: Path, document_id: str) -> None:
    """Delete a document's cells and its rows. A table of that document alone goes too."""
    with writing(root / TABLES), lock_named(root, TABLES):
        _cells_file(root, document_id).unlink(missing_ok=True)
        for table in (each for each in saved_tables(root) if document_id in each.documents):
            table.documents.remove(document_id)
            if table.documents:
                table.write(table_file(root, table.id))
            else:
                table_file(root, table.id).unlink()


def _cells_file(root: Path, document_id: str) -> Path:
    return root / TABLES / "cells" / f"{document_id}.json"
