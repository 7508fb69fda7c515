"""`runs`: listing, showing, exporting and importing them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ayextractor.cli.options import Command, Common, RunId, emit
from ayextractor.cli.run_tables import as_data, show_run, show_value
from ayextractor.cli.terminal import say, show_table

if TYPE_CHECKING:
    from ayextractor.api.models import RunInfo


def list_runs(common: Common) -> None:
    """List the library's runs, the oldest first."""
    from ayextractor import api

    found = api.runs(common.output)
    if common.as_json:
        common.emit(*found)
    elif found:
        show_table(("Run", "Status", "File or question", "Note"), map(_row, found))
    else:
        say(f"{common.output} has no runs yet; `ayextractor analyze FILE` makes one.")


def _row(run: "RunInfo") -> tuple[str, ...]:
    notes = (
        run.latest and "latest",
        run.answer,
        run.imported and "imported",
        run.forked_from and f"fork of {run.forked_from}",
        *run.changes,
        run.error,
    )
    status = "stopped" if run.stopped else run.status
    return run.run_id, status, run.title, ", ".join(note for note in notes if note)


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
        common.show(run.view(), show_run)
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
    common.show({"run_id": run_id, "path": str(path)}, f"Wrote {path}")


def import_(common: Common, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Add an exported run to this library."""
    from ayextractor import api

    run = api.import_run(file, common.output)
    common.show(run, f"Imported {run.run_id}: {run.title}")


COMMANDS: dict[str, Command] = {
    "list": list_runs,
    "show": show,
    "export": export,
    "import": import_,
}
