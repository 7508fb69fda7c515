"""Review tables. Cells are read in the background, and a client asks again to see them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response, UploadFile
from pydantic import BaseModel, Field

from ayextractor.api.tables import Tables
from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import ConfigurationError
from ayextractor.library.lookup import existing_run
from ayextractor.review.columns import COLUMN_SETS, ReviewColumn, checked, column_set
from ayextractor.review.export import exported
from ayextractor.review.filling import TableEstimate
from ayextractor.review.rows import Cell, ReviewTable
from ayextractor.review.store import StoredTable
from ayextractor.server.routes.common import Body
from ayextractor.server.workspace import Here

router = APIRouter(tags=["tables"])

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class TableDefinition(Body):
    name: str = Field(pattern=r"\S", max_length=120)
    questions: list[str | ReviewColumn]
    documents: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)


class ReviewRequest(BaseModel):
    question: str
    action: Literal["confirm", "correct", "reset"]
    answer: str | None = None
    """Of a correction. Null says that the document has none."""


class LiveTable(ReviewTable):
    filling: bool


async def _tables(here: Here) -> Tables:
    return Tables(here.library.path, settings=here.library.settings)


TablesDep = Annotated[Tables, Depends(_tables)]


def _table(tables: TablesDep, table_id: str) -> StoredTable:
    return tables.find(table_id)


TableDep = Annotated[StoredTable, Depends(_table)]


@router.get("/column-sets")
def list_column_sets() -> dict[str, list[ReviewColumn]]:
    """The ready-made columns for each kind of document."""
    return {name: column_set(name) for name in COLUMN_SETS}


@router.post("/columns")
def read_columns(file: UploadFile) -> list[ReviewColumn]:
    """The questions in a text file."""
    return checked(decode_text(file.file.read()).splitlines())


@router.get("/tables")
def list_tables(tables: TablesDep) -> list[StoredTable]:
    """The kept tables, without their cells."""
    return tables.kept()


@router.post("/tables", status_code=201)
def create_table(tables: TablesDep, body: TableDefinition) -> StoredTable:
    """Keep a table. Nothing is read until it is filled."""
    return _define(tables, body, "")


@router.put("/tables/{table_id}")
def change_table(
    here: Here, tables: TablesDep, table: TableDep, body: TableDefinition
) -> StoredTable:
    """Change a table's name, columns or documents."""
    here.table_jobs.stop(table)
    return _define(tables, body, table.id)


@router.delete("/tables/{table_id}", status_code=204)
def delete_table(here: Here, tables: TablesDep, table: TableDep) -> None:
    """Its cells and corrections stay, for any table that asks the same."""
    here.table_jobs.stop(table)
    tables.delete(table)


@router.get("/tables/{table_id}")
def get_table(here: Here, tables: TablesDep, table: TableDep) -> LiveTable:
    """A table's rows, as far as they have been read."""
    job = here.table_jobs.of(table)
    # Asked first, so that a table which is no longer filling has all its cells.
    state = {"filling": job.is_running, "missing": job.missing}
    return LiveTable(**dict(tables.view(table)) | state)


@router.get("/tables/{table_id}/estimate")
def estimate_table(tables: TablesDep, table: TableDep) -> TableEstimate:
    """What the pending cells would cost."""
    return tables.estimate(table)


@router.post("/tables/{table_id}/filling", status_code=202)
def fill_table(here: Here, tables: TablesDep, table: TableDep) -> None:
    """Start to read the pending cells."""
    here.table_jobs.start(tables, table)


@router.delete("/tables/{table_id}/filling", status_code=204)
def stop_filling(here: Here, table: TableDep) -> None:
    """The cells that are being read are finished and kept."""
    here.table_jobs.stop(table)


@router.get("/tables/{table_id}/export", response_class=Response)
def export_table(
    tables: TablesDep, table: TableDep, format: Literal["xlsx", "csv"] = "xlsx"
) -> Response:
    """The table with its quotes and pages, as a spreadsheet."""
    content = exported(tables.view(table), format)
    attachment = {"Content-Disposition": "attachment"}
    return Response(content, media_type=MEDIA_TYPES[format], headers=attachment)


@router.post("/documents/{document_id}/reviews")
def review_cell(tables: TablesDep, document_id: str, body: ReviewRequest) -> Cell:
    """Confirm or correct a cell, or take that back. It holds in every table with that question."""
    known = existing_run(tables.path, document_id).document.id
    if body.action == "correct":
        return tables.correct(known, body.question, body.answer)
    return (tables.confirm if body.action == "confirm" else tables.reset)(known, body.question)


def _define(tables: Tables, body: TableDefinition, id: str) -> StoredTable:
    name = " ".join(body.name.split()).casefold()
    if any(each.id != id and each.name.casefold() == name for each in tables.kept()):
        raise ConfigurationError(
            f"a table is already called {body.name}", fix="choose another name"
        )
    chosen = {"documents": body.documents, "tags": body.tags}
    return tables.define(body.questions, name=body.name, id=id, **chosen)
