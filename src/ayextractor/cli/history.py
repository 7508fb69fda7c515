"""`replay`, `resume` and `diff`: going back to what was recorded."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ayextractor.cli.options import DEGRADED, FAILED, Common, Password, RunId
from ayextractor.cli.progress import progress_of
from ayextractor.cli.stepping import (
    Breaks,
    Swaps,
    attend,
    outcome_of,
    parse_swaps,
    session,
    show_outcome,
)
from ayextractor.cli.terminal import out, plain, say
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import ReplayResult, RunDiff

CLAIMS_SHOWN = 10


def replay(
    common: Common,
    run_id: Annotated[
        str, typer.Argument(metavar="RUN_ID", help="As `runs` lists it, or an exported file.")
    ],
    from_step: Annotated[
        str | None,
        typer.Option(
            metavar="STEP",
            help="Fork: carry what comes before this step, stage, saved state or phase (1 to 4), "
            "and go on live as a new run, with the changes that --set and --swap give.",
        ),
    ] = None,
    from_iteration: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Fork a research run at this loop.")
    ] = None,
    breaks: Breaks = None,
    swap: Swaps = None,
    password: Password = None,
) -> int:
    """Run a recorded run again offline, and check that each step gives the same result."""
    from ayextractor import api
    from ayextractor.debugger.replays import fork_outcome

    if Path(run_id).is_file():
        run_id = api.import_run(run_id, common.output).run_id
    if from_step is None and from_iteration is None:
        if breaks or swap:
            raise ConfigurationError(
                "--break and --swap are for a fork", fix="add --from-step or --from-iteration"
            )
        with progress_of(f"run {run_id}") as on_progress:
            outcome = api.replay(
                run_id,
                common.output,
                changes=common.changes,
                settings=common.settings,
                password=password,
                on_progress=on_progress,
            )
        common.show(outcome, _show_replay)
        return 0 if outcome.identical else FAILED
    with session(common, f"fork of {run_id}") as terminal:
        fork = terminal.debugger.run(run_id, password=password).fork(
            from_step,
            from_iteration=from_iteration,
            changes=common.changes,
            swaps=parse_swaps(swap),
            breakpoints=breaks or (),
        )
        result = outcome_of(fork, terminal)
    if result is None:
        return DEGRADED
    outcome = fork_outcome(terminal.debugger.path, run_id, result, fork.live_calls)
    common.show(outcome, _show_replay)
    return DEGRADED if result.missing else 0


def resume(
    common: Common,
    run_id: RunId,
    breaks: Breaks = None,
    swap: Swaps = None,
    password: Password = None,
) -> int:
    """Go on with a paused, interrupted or failed run, with only the breakpoints named here."""
    with session(common, f"run {run_id}") as terminal:
        run = terminal.debugger.run(run_id, password=password)
        if run.view().status not in ("completed", "partial"):
            for change in parse_swaps(swap):
                run.swap(change.stage, change.module, change.config)
            run.set_breakpoints(breaks or ())
            run.resume()
        return attend(run, terminal)


def diff(common: Common, before: RunId, after: RunId) -> None:
    """Show what differs between two runs: settings, modules, step outputs, claims and files."""
    from ayextractor import api

    difference = api.diff(before, after, common.output)
    common.show(difference, _show_diff)


def _show_replay(outcome: "ReplayResult") -> None:
    for step in outcome.comparisons:
        verdict = Text("same   ", "green") if step.identical else Text("differs", "red")
        out.print(verdict, plain(step.step), plain(step.reason or "", "dim"))
    what = f"Fork {outcome.run_id} of {outcome.forked_from}" if outcome.result else "The replay"
    end = "is identical" if outcome.identical else f"first differs at {outcome.first_difference}"
    calls = counted(outcome.live_calls, "live call")
    say(f"{what} {end} ({counted(outcome.steps, 'step')}, {calls}).", "bold")
    if outcome.result:
        show_outcome(outcome.result)


def _show_diff(difference: "RunDiff") -> None:
    for change in difference.manifest:
        say(f"{change.name}: {change.before} -> {change.after}")
    if difference.identical:
        out.print("Every step gave the same output.")
        return
    say(f"Steps that differ: {', '.join(step.name for step in difference.steps)}")
    sides = (("-", "red", difference.claims_removed), ("+", "green", difference.claims_added))
    for sign, style, claims in sides:
        for claim in claims[:CLAIMS_SHOWN]:
            out.print(plain(f"{sign} {claim}", style))
        if rest := claims[CLAIMS_SHOWN:]:
            out.print(plain(f"{sign} and {counted(len(rest), 'more claim')}", style))
    if answer := difference.answer:
        old, new = ((text or "").splitlines() for text in (answer.before, answer.after))
        out.print("The answers differ:")
        for line in difflib.ndiff(old, new):
            if line[0] in "+-" and line[2:].strip():
                out.print(plain(line, "red" if line[0] == "-" else "green"))
    out.print(f"{counted(len(difference.files), 'file differs', 'files differ')}; see --json.")
