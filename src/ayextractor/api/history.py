"""The runs of a library: listing, replaying, forking and comparing them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ayextractor.api.blocking import run_blocking
from ayextractor.api.models import Progress, ReplayResult, RunDiff, RunInfo
from ayextractor.api.places import DEFAULT_LIBRARY, FilePath, library_at
from ayextractor.api.recorded import (
    Recorded,
    Result,
    all_runs,
    find_recorded,
    live_settings,
)
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.catalog import Swap
from ayextractor.engine.controls import Controls, saved_in, swaps_before
from ayextractor.engine.journal import read_events
from ayextractor.engine.replay import StepComparison, compare
from ayextractor.library.comparison import diff_runs


def runs(output: FilePath = DEFAULT_LIBRARY) -> list[RunInfo]:
    """Every run of a library, of either kind, the oldest first."""
    return sorted(all_runs(library_at(output)), key=lambda run: run.created_at)


def replay(
    run_id: str,
    output: FilePath = DEFAULT_LIBRARY,
    *,
    from_step: int | str | None = None,
    from_iteration: int | None = None,
    changes: Mapping[str, Any] | None = None,
    swaps: Sequence[Swap] = (),
    settings: Settings | None = None,
    password: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> ReplayResult:
    """Run today's code on a run's recorded effects, and compare each step's output hash.

    With `from_step` (a step, a stage, a saved state, or an analysis's phase from 1 to 4) or
    `from_iteration` this is a fork instead: a new run that carries what comes before that place
    and goes on live, with `swaps`. Both use the run's recorded settings with `changes` laid over
    them; `settings` only supplies keys, addresses and paths.
    """
    root, machine = library_at(output), settings or Settings()
    run = find_recorded(root, run_id, password)
    machine.open_log()
    if from_step is None and from_iteration is None:
        if swaps:
            raise ConfigurationError(
                "a replay swaps nothing", fix="fork it with --from-step or --from-iteration"
            )
        return _outcome(run_id, run_blocking(run.replay(machine, changes or {}, on_progress)))
    settings = live_settings(run, machine, changes or {})
    cut, earlier = fork_point(run, settings, from_step, from_iteration)
    controls = Controls(run.catalog(settings), swaps=[*earlier, *swaps])

    async def fork() -> tuple[Result, int]:
        return await run.work(settings, cut)(controls, on_progress)

    result, live_calls = run_blocking(fork())
    return fork_outcome(root, run_id, result, live_calls)


def diff(before: str, after: str, output: FilePath = DEFAULT_LIBRARY) -> RunDiff:
    """Compare two runs by their manifests, their steps' hashes, their files and their claims."""
    old, new = (find_recorded(library_at(output), run_id) for run_id in (before, after))
    if type(old) is not type(new):
        raise ConfigurationError("an analysis and a research run cannot be compared")
    return diff_runs(old.comparable(), new.comparable())


def fork_point(
    run: Recorded, settings: Settings, step: int | str | None, iteration: int | None
) -> tuple[str, list[Swap]]:
    """The step that a fork starts with, and the swaps that were in force there."""
    events = read_events(run.folder.journal)
    saved = {state.name: state.step for state in saved_in(events)}
    cut = run.cut_at(settings, saved.get(str(step), step), iteration)
    return cut, swaps_before(cut, events)


def fork_outcome(root: Path, parent_id: str, result: Result, live_calls: int) -> ReplayResult:
    parent, fork = find_recorded(root, parent_id), find_recorded(root, result.run_id)
    before, after = parent.folder.recording().steps, fork.comparable().records
    comparisons = [compare(done.step, before.get(done.step), done.output_hash) for done in after]
    comparisons += [
        compare(name, record, None, "the fork has no such step")
        for name, record in before.items()
        if name not in {done.step for done in after}
    ]
    made = {"live_calls": live_calls, "forked_from": parent.folder.id, "result": result}
    return _outcome(fork.folder.id, comparisons).model_copy(update=made)


def _outcome(run_id: str, comparisons: list[StepComparison]) -> ReplayResult:
    different = [comparison.step for comparison in comparisons if not comparison.identical]
    return ReplayResult(
        run_id=run_id,
        identical=not different,
        steps=len(comparisons),
        live_calls=0,
        first_difference=different[0] if different else None,
        comparisons=comparisons,
    )
