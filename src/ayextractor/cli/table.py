"""`table`: the same questions put to each document."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table as Grid
from rich.text import Text

from ayextractor.cli.options import DEGRADED, Budget, Common, OnlyDocuments, OnlyTags, lines_of
from ayextractor.cli.progress import progress_of
from ayextractor.cli.quotes import place_of
from ayextractor.cli.terminal import dollars, out, plain, remark, warn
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
    budget: Budget = None,
) -> int:
    """Put the same questions to each document: one row a document, each cell with its citation."""
    from ayextractor.api.tables import Tables
    from ayextractor.review.columns import checked, column_set, columns_in
    from ayextractor.review.export import export_format

    common.limit_spending(budget)
    tables = Tables(common.output, settings=common.settings)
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
            common.show(each, f"{each.name} ({counted(len(each.columns), 'column')})")
        return 0
    costs = tables.estimate(chosen)
    if estimate:
        common.show(costs, _in_words(costs))
        return 0
    if costs.calls:
        remark(_in_words(costs))
        may_ask = sys.stdin.isatty() and not common.as_json and budget is None
        if may_ask and not typer.confirm("Go on?", default=True, err=True):
            return 0
    with progress_of(f"{counted(costs.cells, 'cell')} to read") as on_progress:
        filled = tables.fill(chosen, on_progress)
    _report(filled, common)
    if to:
        remark(f"Wrote {tables.export(chosen, to)}")
    return DEGRADED if filled.missing else 0


def _report(table: "ReviewTable", common: Common) -> None:
    common.emit(*table.rows)
    if not common.as_json:
        _show(table)
    if table.cost_usd:
        remark(f"Spent {dollars(table.cost_usd)}")
    for problem in table.missing:
        warn(f"{problem}; the same command reads the cells that are left")


def _in_words(costs: "TableEstimate") -> str:
    if not costs.calls:
        return f"{counted(costs.cells, 'cell')} to read, at no cost"
    price = "at an unknown price" if costs.cost_usd is None else f"about {dollars(costs.cost_usd)}"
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
    notes = [place_of(cited, with_file=False)] if cited else []
    notes += [cell.status] * (cell.status in ("confirmed", "corrected"))
    if old := cell.outdated:
        notes.append(f"changed since it was {old.kind}: {old.short_answer or 'no short answer'}")
    where = ", ".join(filter(None, notes))
    return Text("\n").join([shown, *[plain(where, "dim")] * bool(where)])
