"""`runs`: listing, showing, exporting and importing them."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from ayextractor.cli.history import RunId
from ayextractor.cli.library_output import Commands
from ayextractor.cli.options import Common, emit
from ayextractor.cli.run_tables import as_data, show_run, show_value
from ayextractor.cli.terminal import out, plain


def list_runs(common: Common) -> None:
    """List the library's runs, the oldest first."""
    from ayextractor import api

    found = api.runs(common.output)
    if common.as_json:
        for run in found:
            emit(run)
        return
    if not found:
        out.print(plain(f"{common.output} has no runs yet; `ayextractor analyze FILE` makes one."))
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Run", no_wrap=True)
    for heading in ("Status", "File or question", "Note"):
        table.add_column(heading, overflow="fold")
    for run in found:
        notes = (
            run.latest and "latest",
            run.answer,
            run.imported and "imported",
            run.forked_from and f"fork of {run.forked_from}",
            *run.changes,
            run.error,
        )
        status = "stopped" if run.stopped else run.status
        cells = (run.run_id, status, run.title, ", ".join(note for note in notes if note))
        table.add_row(*map(plain, cells))
    out.print(table)


def show(
    common: Common,
    run_id: RunId,
    step: Annotated[
        str | None, typer.Argument(metavar="[STEP]", help="Show this step's output instead.")
    ] = None,
) -> None:
    """Play a run back: each loop, its stages, and what was decided."""
    from ayextractor import api

    run = api.Debugger(common.output, settings=common.settings).run(run_id)
    if step is None:
        (emit if common.as_json else show_run)(run.view())
    elif common.as_json:
        emit({"run_id": run_id, "step": step, "output": as_data(run.output(step))})
    else:
        show_value(run.output(step))


def export(
    common: Common,
    run_id: RunId,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The default is RUN_ID.zip.")
    ] = None,
) -> None:
    """Write a run as one file, with the text that it read, for anyone to replay offline."""
    from ayextractor import api

    path = api.export_run(run_id, to or f"{run_id}.zip", common.output)
    if common.as_json:
        emit({"run_id": run_id, "path": str(path)})
    else:
        out.print(plain(f"Wrote {path}"), soft_wrap=True)


def import_(common: Common, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Add an exported run to this library."""
    from ayextractor import api

    run = api.import_run(file, common.output)
    if common.as_json:
        emit(run)
    else:
        out.print(plain(f"Imported {run.run_id}: {run.title}"))


COMMANDS: Commands = {"list": list_runs, "show": show, "export": export, "import": import_}
