"""A review table's rows. A cell holds the user's review, or else the reader's answer."""

from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.hashing import sha256_hex
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.run_reader import RunReader
from ayextractor.models.llm.routing import default_route
from ayextractor.research.answering.sentences import share_of
from ayextractor.research.answering.vetoes import NO, YES
from ayextractor.review.columns import ReviewColumn
from ayextractor.review.store import CellAnswer, CellReview, StoredTable, cells_of, changing_cells

VERSION = 1
"""Raised when cells would be read differently, so that they are read again."""
LOCAL_READERS = ("small", "large")
"""From the weaker to the stronger. Any language model counts as stronger still."""


class Cell(CellAnswer):
    question: str
    status: Literal["pending", "read", "confirmed", "corrected"]
    outdated: CellReview | None = None
    """The user's review of an earlier version of the document."""


class ReviewRow(BaseModel):
    document_id: str
    filename: str
    cells: list[Cell]


class ReviewTable(StoredTable):
    rows: list[ReviewRow]
    pending: int
    """How many cells are still to be read."""
    missing: list[str] = []
    """Why some cells could not be read."""
    cost_usd: float | None = 0
    """Of the cells that were read just now. None if the model's price is unknown."""


def reader_id(settings: Settings) -> str:
    route = default_route(settings)
    return f"{settings.research_reader if route.is_local else route} {VERSION}"


def run_of(root: Path, record: DocumentRecord) -> RunFolder:
    return DocumentFolder(root, record.document_id).run(record.run_id)


@lru_cache(4096)
def text_version(run: RunFolder) -> str:
    """A hash of the run's text, so that a new analysis of the same text keeps its cells."""
    return sha256_hex(RunReader(run).text())[:16]


def review_row(
    root: Path, record: DocumentRecord, columns: list[ReviewColumn], reader: str
) -> ReviewRow:
    kept, current = cells_of(root, record.document_id), text_version(run_of(root, record))

    def cell(column: ReviewColumn) -> Cell:
        read, review = kept.cells.get(column.key), kept.reviews.get(column.key)
        if review and review.text_hash == current:
            return Cell(question=column.question, status=review.kind, **_answer(review))
        if read and read.text_hash == current and _is_reusable(read.reader, reader):
            return Cell(question=column.question, status="read", outdated=review, **_answer(read))
        return Cell(question=column.question, status="pending", outdated=review)

    return ReviewRow(
        document_id=record.document_id, filename=record.filename, cells=[*map(cell, columns)]
    )


def review_cell(
    root: Path,
    record: DocumentRecord,
    column: ReviewColumn,
    reader: str,
    kind: str | None,
    answer: str,
) -> Cell:
    """`kind` is `confirmed`, `corrected`, or None to take a review back."""
    with changing_cells(root, record.document_id) as kept:
        (cell,) = review_row(root, record, [column], reader).cells
        said = _answer(cell)
        if kind == "corrected":
            said |= {"short_answer": answer or None, "answered": bool(answer)}
            # A quote stays only if it has words of the new answer.
            is_polar = answer.lower() in (YES, NO)
            quotes = [c for c in cell.citations if is_polar or share_of(answer, c.quote)]
            said |= {"confidence": None, "citations": quotes}
        elif kind and cell.status == "pending":
            raise ConfigurationError("that cell has not been read yet", fix="fill its table")
        kept.reviews.pop(column.key, None)
        if kind:
            version = text_version(run_of(root, record))
            kept.reviews[column.key] = CellReview.model_validate(
                said | {"kind": kind, "at": datetime.now(UTC), "text_hash": version}
            )
    return review_row(root, record, [column], reader).cells[0]


def _answer(stored: CellAnswer) -> dict[str, Any]:
    return stored.model_dump(include=set(CellAnswer.model_fields))


def _is_reusable(earlier: str, now: str) -> bool:
    """Whether the earlier reader is the same or stronger. Its cells may have been paid for."""
    names = (reader.split()[0] for reader in (earlier, now))
    before, after = ([*LOCAL_READERS, name].index(name) for name in names)
    return earlier == now or before > after
