"""The runs of a library: listing, replaying, forking, comparing and exporting them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ayextractor.api.debugging import Debugger
from ayextractor.api.models import Progress, ReplayResult, RunDiff, RunInfo
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.files import write_where_asked
from ayextractor.core.paths import FilePath
from ayextractor.debugger import archive
from ayextractor.debugger.replays import fork_outcome, replay_run
from ayextractor.debugger.runs import all_runs, info_of, open_run, workflow_of
from ayextractor.engine.catalog import Swap
from ayextractor.engine.comparison import diff_runs
from ayextractor.library.layout import DEFAULT_LIBRARY, library_at
from ayextractor.pipeline.inputs import secret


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
    run = open_run(root, run_id)
    machine.open_log()
    if from_step is None and from_iteration is None:
        if swaps:
            raise ConfigurationError(
                "a replay swaps nothing", fix="fork it with --from-step or --from-iteration"
            )
        return run_blocking(replay_run(run, machine, changes or {}, secret(password), on_progress))
    with Debugger(root, settings=machine, on_progress=on_progress) as debugger:
        fork = debugger.run(run_id, password=password).fork(
            from_step, from_iteration=from_iteration, changes=changes, swaps=swaps
        )
        return fork_outcome(root, run_id, fork.result(), fork.live_calls)


def diff(before: str, after: str, output: FilePath = DEFAULT_LIBRARY) -> RunDiff:
    """Compare two runs by their manifests, their steps' hashes, their files and their claims."""
    old, new = (open_run(library_at(output), run_id) for run_id in (before, after))
    if type(old) is not type(new):
        raise ConfigurationError("an analysis and a research run cannot be compared")
    return diff_runs(*(workflow_of(run).comparable(run) for run in (old, new)))


def export_run(run_id: str, to: FilePath, output: FilePath = DEFAULT_LIBRARY) -> Path:
    """Write a run as one file, from which any library can replay it. It holds the text it read."""
    path = Path(to).expanduser()
    write_where_asked(path, archive.packed(open_run(library_at(output), run_id)))
    return path


def import_run(file: FilePath, output: FilePath = DEFAULT_LIBRARY) -> RunInfo:
    """Add an exported run to a library. A research run whose id is taken gets a new one."""
    return info_of(run_blocking(archive.adopt(Path(file).expanduser(), library_at(output))))
