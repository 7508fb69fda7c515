"""Review tables: the same questions put to each document."""

from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_where_asked, writing
from ayextractor.core.hashing import typed_id
from ayextractor.core.paths import FilePath
from ayextractor.engine.context import Progress
from ayextractor.library import index
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.document_queries import SearchFilters
from ayextractor.library.filters import documents_chosen, filters_for
from ayextractor.library.labels import told_apart
from ayextractor.library.layout import DEFAULT_LIBRARY, library_at
from ayextractor.library.lookup import NotInLibrary, existing_library, find_present
from ayextractor.models.llm.usage import total_cost
from ayextractor.review import store
from ayextractor.review.columns import MAX_CHARACTERS, ReviewColumn, checked, column_set
from ayextractor.review.export import exported
from ayextractor.review.filling import TableEstimate, TableFiller
from ayextractor.review.rows import Cell, ReviewTable, reader_id, review_cell, review_row
from ayextractor.review.store import StoredTable

Questions = Iterable[str | ReviewColumn] | str


class Tables:
    """A library's review tables. A cell is read once, whichever tables show it."""

    def __init__(
        self, output: FilePath = DEFAULT_LIBRARY, *, settings: Settings | None = None
    ) -> None:
        self.path = library_at(output)
        self.settings = settings or Settings()

    def kept(self) -> list[StoredTable]:
        """The tables that have a name."""
        return sorted(store.saved_tables(self.path), key=lambda each: each.name.casefold())

    def find(self, name: str) -> StoredTable:
        """The table with that name or id."""
        for each in self.kept():
            if name.casefold() in (each.id, each.name.casefold()):
                return each
        raise NotInLibrary(f"there is no table {name!r}", fix="`kgl table` lists them")

    def define(
        self,
        questions: Questions,
        *,
        documents: Collection[str] = (),
        tags: Collection[str] = (),
        name: str = "",
        id: str = "",
    ) -> StoredTable:
        """Choose questions and documents. With a `name`, it replaces that table, or that `id`."""
        columns = checked(column_set(questions) if isinstance(questions, str) else questions)
        filters = filters_for(existing_library(self.path), documents, tags)
        table = StoredTable(
            name=" ".join(name.split()),
            columns=columns,
            documents=filters.documents,
            tags=filters.tags,
        )
        if not self._records(table):
            raise NotInLibrary(
                "no document of the library is among those chosen",
                fix="`ayextractor docs list` shows them, with their tags",
            )
        if table.name:
            same = (t.id for t in self.kept() if t.name.casefold() == table.name.casefold())
            table.id = id or next(same, typed_id("table", datetime.now(UTC).isoformat()))
            table.write(store.table_file(self.path, table.id))
        return table

    def delete(self, table: StoredTable) -> None:
        """Delete a table. Its cells and corrections stay, for any table that asks the same."""
        with writing(path := store.table_file(self.path, table.id)):
            path.unlink(missing_ok=True)

    def view(self, table: StoredTable) -> ReviewTable:
        """Its rows as they are now, without reading any cell."""
        reader = reader_id(self.settings)
        rows = [review_row(self.path, each, table.columns, reader) for each in self._records(table)]
        pending = sum(cell.status == "pending" for row in rows for cell in row.cells)
        own = table.model_dump(include=set(StoredTable.model_fields))
        return ReviewTable(**own, rows=told_apart(rows, self.path), pending=pending)

    def estimate(self, table: StoredTable) -> TableEstimate:
        """What its pending cells would cost. This calls no model."""
        return TableFiller(self.path, self.settings, self._records(table), table.columns).estimate()

    def fill(
        self, table: StoredTable, on_progress: Callable[[Progress], None] | None = None
    ) -> ReviewTable:
        """Read the pending cells. Those that were read before an interruption are kept."""
        done, total = 0, self.view(table).pending

        def report(cells: int) -> None:
            nonlocal done
            done += cells
            if on_progress:
                on_progress(Progress("cells", "Reading cells", "running", done, total))

        filling = TableFiller(self.path, self.settings, self._records(table), table.columns, report)
        if total:
            run_blocking(filling.run())
        spent = {"missing": sorted(set(filling.missing)), "cost_usd": total_cost(filling.calls)}
        return self.view(table).model_copy(update=spent)

    def confirm(self, document: str, question: str) -> Cell:
        """Keep a cell as it is, whatever reads the document later."""
        return self._review(document, question, "confirmed")

    def correct(self, document: str, question: str, answer: str | None) -> Cell:
        """Give a cell your own answer. None says that the document has none."""
        if len(answer := " ".join((answer or "").split())) > MAX_CHARACTERS:
            raise ConfigurationError(f"an answer has at most {MAX_CHARACTERS:,} characters")
        return self._review(document, question, "corrected", answer)

    def reset(self, document: str, question: str) -> Cell:
        """Take a confirmation or a correction back."""
        return self._review(document, question, None)

    def export(self, table: StoredTable, to: FilePath) -> Path:
        """Write a table as XLSX or CSV, by the file's extension."""
        path = Path(to).expanduser()
        write_where_asked(path, exported(self.view(table), path.suffix.removeprefix(".")))
        return path

    def _review(self, document: str, question: str, kind: str | None, answer: str = "") -> Cell:
        only = StoredTable(columns=[], documents=[find_present(self.path, document).id])
        (record,), column = self._records(only), ReviewColumn(question=question)
        return review_cell(self.path, record, column, reader_id(self.settings), kind, answer)

    def _records(self, table: StoredTable) -> list[DocumentRecord]:
        index.heal_if_touched(existing_library(self.path))
        filters = SearchFilters(documents=table.documents, tags=table.tags)
        chosen = documents_chosen(self.path, filters)
        with index.opened(self.path) as db:
            records = index.records(db)
        wanted = {r.document_id for r in records} if chosen is None else set(chosen)
        rows = (record for record in records if record.document_id in wanted)
        return sorted(rows, key=lambda record: (record.filename.casefold(), record.document_id))


def table(
    questions: Questions,
    output: FilePath = DEFAULT_LIBRARY,
    *,
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    name: str = "",
    settings: Settings | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> ReviewTable:
    """Put each question to each document. With a `name`, the table is kept for the page.

    A question may be `heading | question`. A string in place of the list names a column set.
    """
    tables = Tables(output, settings=settings)
    defined = tables.define(questions, documents=documents, tags=tags, name=name)
    return tables.fill(defined, on_progress)
