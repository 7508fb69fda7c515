"""The runs of a library: listing, replaying, forking and comparing them."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from ayextractor.api.blocking import run_blocking
from ayextractor.api.models import DEFAULT_LIBRARY, Progress, ReplayResult, RunDiff, RunInfo
from ayextractor.api.results import result_of
from ayextractor.config.settings import Settings
from ayextractor.library.comparison import diff_runs
from ayextractor.library.layout import DocumentFolder, documents_in, find_run
from ayextractor.library.manifest import last_finished
from ayextractor.pipeline.replaying import fork_run, replay_run

Folder = str | os.PathLike[str]


def runs(output: Folder = DEFAULT_LIBRARY) -> list[RunInfo]:
    """Every run of a library, the oldest first."""
    found = [run for document in documents_in(_root(output)) for run in _runs_of(document)]
    return sorted(found, key=lambda run: run.created_at)


def replay(
    run_id: str,
    output: Folder = DEFAULT_LIBRARY,
    *,
    from_step: int | str | None = None,
    changes: Mapping[str, Any] | None = None,
    settings: Settings | None = None,
    password: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> ReplayResult:
    """Run today's code on a run's recorded effects, and compare each step's output hash.

    With `from_step` (a phase from 1 to 4, or a step's name) this is a fork instead: a new run that
    carries what comes before that step and goes on live. Both use the run's recorded settings
    with `changes` laid over them; `settings` only supplies keys, addresses and paths.
    """
    run = find_run(_root(output), run_id)
    settings = settings or Settings()
    settings.open_log()
    secret = None if password is None else SecretStr(password)
    arguments = (settings, changes or {}, secret, on_progress)
    if from_step is None:
        fork, comparisons = None, run_blocking(replay_run(run, *arguments))
    else:
        fork, comparisons = run_blocking(fork_run(run, from_step, *arguments))
    different = [comparison.step for comparison in comparisons if not comparison.identical]
    return ReplayResult(
        run_id=fork.run.id if fork else run.id,
        identical=not different,
        steps=len(comparisons),
        live_calls=fork.live_calls if fork else 0,
        first_difference=different[0] if different else None,
        comparisons=comparisons,
        forked_from=run.id if fork else None,
        result=result_of(fork) if fork else None,
    )


def diff(before: str, after: str, output: Folder = DEFAULT_LIBRARY) -> RunDiff:
    """Compare two runs by their manifests, their steps' hashes, their files and their claims."""
    return diff_runs(find_run(_root(output), before), find_run(_root(output), after))


def _root(output: Folder) -> Path:
    return Path(output).expanduser().absolute()


def _runs_of(document: DocumentFolder) -> list[RunInfo]:
    manifests = document.manifests()
    latest = last_finished(manifests)
    return [
        RunInfo(
            run_id=run.run_id,
            document_id=run.document_id,
            filename=run.source.filename,
            status=(
                "interrupted"
                if run.status == "running" and not (run is manifests[-1] and document.is_busy())
                else run.status
            ),
            created_at=run.created_at,
            completed_at=run.completed_at,
            latest=run is latest,
            forked_from=run.inherits_from[0] if run.forked_at else None,
            error=run.error,
            run_dir=document.run(run.run_id).path,
        )
        for run in manifests
    ]
