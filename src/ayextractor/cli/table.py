"""`table`: the same questions put to each document."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table as Grid
from rich.text import Text

from ayextractor.cli.options import DEGRADED, Common, OnlyDocuments, OnlyTags, emit, lines_of
from ayextractor.cli.progress import progress_of
from ayextractor.cli.terminal import err, out, plain, warn
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.review.filling import TableEstimate
    from ayextractor.review.rows import Cell, ReviewTable

COLUMN_WIDTH, QUOTE_CHARACTERS = 26, 140


def table(
    common: Common,
    name: Annotated[
        str | None, typer.Argument(help="Of a kept table, or for this one. Default: the file's.")
    ] = None,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file with one question a line; - is standard input."),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="SET", help="Ready-made: contracts, papers or minutes.")
    ] = None,
    document: OnlyDocuments = None,
    tag: OnlyTags = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it as .xlsx or .csv.")
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only say what it costs.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="The most to spend.")] = None,
) -> int:
    """Put the same questions to each document: one row a document, each cell with its citation."""
    from ayextractor.api.tables import Tables
    from ayextractor.review.columns import checked, column_set, columns_in
    from ayextractor.review.export import export_format

    tables = Tables(common.output, settings=common.within(budget))
    if to:
        export_format(to.suffix.removeprefix("."))
    if questions or columns:
        asked = column_set(columns) if columns else []
        asked += checked(columns_in(lines_of(questions))) if questions else []
        # Not a bare "contracts", which would replace a table that was given that name in the page.
        name = name or (questions.name if questions else f"{columns} (ready-made)")
        kept_as = "" if estimate or name == "-" else name
        chosen = tables.define(asked, documents=document or (), tags=tag or (), name=kept_as)
    elif name and not (document or tag):
        chosen = tables.find(name)
    elif document or tag or to or estimate or not tables.kept():
        raise ConfigurationError(
            "no questions are given", fix="use --questions FILE, or --columns contracts"
        )
    else:
        for each in tables.kept():
            line = plain(f"{each.name} ({counted(len(each.columns), 'column')})")
            emit(each) if common.as_json else out.print(line)
        return 0
    costs = tables.estimate(chosen)
    if estimate:
        emit(costs) if common.as_json else out.print(plain(_in_words(costs)))
        return 0
    if costs.calls:
        err.print(plain(_in_words(costs)), soft_wrap=True)
        may_ask = sys.stdin.isatty() and not common.as_json and budget is None
        if may_ask and not typer.confirm("Go on?", default=True, err=True):
            return 0
    with progress_of(f"{counted(costs.cells, 'cell')} to read") as on_progress:
        filled = tables.fill(chosen, on_progress)
    _report(filled, as_json=common.as_json)
    if to:
        err.print(plain(f"Wrote {tables.export(chosen, to)}"), soft_wrap=True)
    return DEGRADED if filled.missing else 0


def _report(table: "ReviewTable", *, as_json: bool) -> None:
    for row in table.rows if as_json else ():
        emit(row)
    if not as_json:
        _show(table)
    if table.cost_usd:
        err.print(f"Spent ${table.cost_usd:.4f}")
    for problem in table.missing:
        warn(f"{problem}; the same command reads the cells that are left")


def _in_words(costs: "TableEstimate") -> str:
    if not costs.calls:
        return f"{counted(costs.cells, 'cell')} to read, at no cost"
    price = "at an unknown price" if costs.cost_usd is None else f"about ${costs.cost_usd:.4f}"
    return (
        f"{counted(costs.cells, 'cell')} in {counted(costs.calls, 'call')} to {costs.model}: "
        f"{costs.input_tokens + costs.output_tokens:,} tokens, {price}"
    )


def _show(table: "ReviewTable") -> None:
    """As many columns side by side as the terminal has room for."""
    fit = max(out.width // COLUMN_WIDTH - 1, 1)
    for first in range(0, len(table.columns), fit):
        grid = Grid(box=box.HORIZONTALS, show_lines=True, show_edge=False)
        grid.add_column("Document", max_width=COLUMN_WIDTH - 6, overflow="fold")
        for column in table.columns[first : first + fit]:
            grid.add_column(plain(column.heading or column.question), overflow="fold")
        for row in table.rows:
            grid.add_row(plain(row.filename), *map(_cell, row.cells[first : first + fit]))
        out.print(grid, "")


def _cell(cell: "Cell") -> Text:
    cited = cell.citations[0] if cell.answered and cell.citations else None
    shown = plain("not read" if cell.status == "pending" else "not found", "dim")
    if cell.short_answer:
        shown = plain(cell.short_answer, "bold")
    elif cited:
        words = " ".join(cited.quote.split())
        shown = plain(f"“{words[:QUOTE_CHARACTERS]}{'…' * (len(words) > QUOTE_CHARACTERS)}”")
    notes = (
        [cited.cells or (cited.section or "").rstrip("."), cited.page and f"p. {cited.page}"]
        if cited
        else []
    )
    notes += [cell.status] * (cell.status in ("confirmed", "corrected"))
    if old := cell.outdated:
        notes.append(f"changed since it was {old.kind}: {old.short_answer or 'no short answer'}")
    where = ", ".join(str(note) for note in notes if note)
    return Text("\n").join([shown, *[plain(where, "dim")] * bool(where)])
