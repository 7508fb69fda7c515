"""`runs`, `replay` and `diff`: looking back at what was recorded."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from ayextractor.cli.analyze import show_result
from ayextractor.cli.options import DEGRADED, FAILED, Common, Password, emit
from ayextractor.cli.progress import progress_of
from ayextractor.cli.terminal import counted, out, plain

if TYPE_CHECKING:
    from ayextractor.api.models import ReplayResult, RunDiff

CLAIMS_SHOWN = 10

RunId = Annotated[str, typer.Argument(metavar="RUN_ID", help="As `runs` lists it.")]


def runs(common: Common) -> None:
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
    for heading in ("Status", "File", "Note"):
        table.add_column(heading, overflow="fold")
    for run in found:
        notes = (
            run.latest and "latest",
            run.forked_from and f"fork of {run.forked_from}",
            run.error,
        )
        cells = (run.run_id, run.status, run.filename, ", ".join(note for note in notes if note))
        table.add_row(*map(plain, cells))
    out.print(table)


def replay(
    common: Common,
    run_id: RunId,
    from_step: Annotated[
        str | None,
        typer.Option(
            metavar="STEP",
            help="Fork: carry what comes before this phase (1 to 4) or step, and go on live as a "
            "new run, with the changes that --set gives.",
        ),
    ] = None,
    password: Password = None,
) -> int:
    """Run a recorded analysis again offline, and check that each step gives the same result."""
    from ayextractor import api

    with progress_of(f"run {run_id}") as on_progress:
        outcome = api.replay(
            run_id,
            common.output,
            from_step=from_step,
            changes=common.changes,
            settings=common.settings,
            password=password,
            on_progress=on_progress,
        )
    if common.as_json:
        emit(outcome)
    else:
        _show_replay(outcome)
    if outcome.result:
        return DEGRADED if outcome.result.missing else 0
    return 0 if outcome.identical else FAILED


def diff(common: Common, before: RunId, after: RunId) -> None:
    """Show what differs between two runs: settings, modules, step outputs, claims and files."""
    from ayextractor import api

    difference = api.diff(before, after, common.output)
    if common.as_json:
        emit(difference)
    else:
        _show_diff(difference)


def _show_replay(outcome: "ReplayResult") -> None:
    for step in outcome.comparisons:
        verdict = Text("same   ", "green") if step.identical else Text("differs", "red")
        out.print(verdict, plain(step.step), plain(step.reason or "", "dim"))
    what = f"Fork {outcome.run_id} of {outcome.forked_from}" if outcome.result else "The replay"
    end = "is identical" if outcome.identical else f"first differs at {outcome.first_difference}"
    calls = counted(outcome.live_calls, "live call")
    out.print(plain(f"{what} {end} ({counted(outcome.steps, 'step')}, {calls}).", "bold"))
    if outcome.result:
        show_result(outcome.run_id, outcome.result)


def _show_diff(difference: "RunDiff") -> None:
    for change in difference.manifest:
        out.print(plain(f"{change.name}: {change.before} -> {change.after}"))
    if difference.identical:
        out.print("Every step gave the same output.")
        return
    out.print(plain(f"Steps that differ: {', '.join(step.name for step in difference.steps)}"))
    sides = (("-", "red", difference.claims_removed), ("+", "green", difference.claims_added))
    for sign, style, claims in sides:
        for claim in claims[:CLAIMS_SHOWN]:
            out.print(plain(f"{sign} {claim}", style))
        if len(claims) > CLAIMS_SHOWN:
            out.print(plain(f"{sign} and {len(claims) - CLAIMS_SHOWN:,} more claims", style))
    out.print(f"{counted(len(difference.files), 'file')} differ; --json lists them.")
