"""Replaying a recorded run, and finding where a fork of it starts and how it differs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, SecretStr

from ayextractor.config.settings import Settings
from ayextractor.debugger.runs import AnyRun, Result, open_run, workflow_of
from ayextractor.engine.catalog import Swap
from ayextractor.engine.context import OnProgress
from ayextractor.engine.controls import is_outdated, saved_in, swaps_before
from ayextractor.engine.plan import Plan
from ayextractor.engine.replay import StepComparison, compare, replay


class ReplayResult(BaseModel):
    run_id: str
    """The run that was replayed or, for a fork, the new one."""
    identical: bool
    steps: int
    live_calls: int
    first_difference: str | None
    """The name of the first step whose output differs."""
    comparisons: list[StepComparison]
    forked_from: str | None = None
    result: Result | None = None
    """What a fork made."""


async def replay_run(
    run: AnyRun,
    machine: Settings,
    changes: Mapping[str, Any],
    password: SecretStr | None,
    on_progress: OnProgress | None,
) -> ReplayResult:
    workflow = workflow_of(run)
    settings = run.settings(machine, {**changes, "llm_budget_usd": None})
    async with workflow.outside(run, settings, password) as services:
        comparisons = await replay(
            workflow.plan(run, settings),
            workflow.inputs(run),
            run.recording(),
            changes={name.lower() for name in changes},
            services=services,
            on_progress=on_progress,
        )
    return _outcome(run.id, comparisons)


def fork_point(
    run: AnyRun, plan: Plan, step: int | str | None, iteration: int | None, swaps: Sequence[Swap]
) -> tuple[str, list[Swap]]:
    """The step that a fork starts with, and its swaps: those in force there, then the user's."""
    events = run.events()
    saved = {state.name: state.step for state in saved_in(events)}
    cut = plan.step_named(saved.get(str(step), step), iteration)
    named = {swap.stage: swap.module for swap in swaps if swap.module}
    earlier = (
        old for old in swaps_before(cut, events) if named.get(old.stage, old.module) == old.module
    )
    return cut, [*(old for old in earlier if not is_outdated(old, events, plan.catalog)), *swaps]


def fork_outcome(root: Path, parent_id: str, result: Result, live_calls: int) -> ReplayResult:
    fork, before = open_run(root, result.run_id), open_run(root, parent_id).recording().steps
    after = fork.manifest().modules
    comparisons = [compare(name, before.get(name), new.output_hash) for name, new in after.items()]
    comparisons += [
        compare(name, record, None, "the fork has no such step")
        for name, record in before.items()
        if name not in after
    ]
    made = {"live_calls": live_calls, "forked_from": parent_id, "result": result}
    return _outcome(fork.id, comparisons).model_copy(update=made)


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
