"""Runs today's code on a run's recorded effects, and compares each step's output."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from ayextractor.core.errors import AyExtractorError
from ayextractor.core.models.base import Frozen
from ayextractor.engine.blobs import BlobLost
from ayextractor.engine.context import Context, OnProgress, Progress
from ayextractor.engine.effects import RecordedEffects
from ayextractor.engine.execution import execute, output_hash
from ayextractor.engine.module import Step
from ayextractor.engine.plan import Plan
from ayextractor.engine.recording import Recording, StepRecord
from ayextractor.engine.scheduler import schedule


class StepComparison(Frozen):
    step: str
    identical: bool
    recorded_hash: str | None = None
    new_hash: str | None = None
    reason: str | None = None


def compare(
    name: str, record: StepRecord | None, new_hash: str | None, reason: str | None = None
) -> StepComparison:
    recorded = record.output_hash if record else None
    identical = new_hash is not None and new_hash == recorded
    if identical:
        reason = None
    elif record is None:
        reason = "the recorded run did not finish this step"
    return StepComparison(
        step=name,
        identical=identical,
        recorded_hash=recorded,
        new_hash=new_hash,
        reason=reason or (None if identical else "its output differs"),
    )


async def replay(
    plan: Plan,
    inputs: Mapping[str, BaseModel],
    recording: Recording,
    *,
    changes: Collection[str] = (),
    services: Sequence[object] = (),
    on_progress: OnProgress | None = None,
) -> list[StepComparison]:
    """Call nothing outside and write nothing.

    After a step that differs, the next ones read its recorded output, so that each reported
    difference is that step's own. `changes` names the settings to take over the recorded ones.
    """
    steps = [
        plan.as_run(step, recording.steps.get(step.name), changes)
        for step in plan.steps
        if step.name in recording.steps or not step.optional
    ]
    effects = RecordedEffects(recording)
    report = on_progress or (lambda progress: None)
    values: dict[str, Any] = dict(inputs)
    results: dict[str, StepComparison] = {}

    async def check(step: Step) -> None:
        record = recording.steps.get(step.name)
        change = record and record.module_change(step.module.id, step.module.version)

        def found(new_hash: str | None, reason: str) -> None:
            told = f"{reason}; {change}" if change else reason
            results[step.name] = compare(step.name, record, new_hash, told)

        if record is None or any(name not in values for name in step.needs):
            found(None, "its input could not be made")
            return
        report(Progress(step.name, step.module.label, "running"))
        try:
            values[step.name], _ = await execute(
                step, values, Context(step.name, effects, services)
            )
            found(
                await asyncio.to_thread(output_hash, step, values[step.name]), "its output differs"
            )
        except AyExtractorError as error:
            found(None, str(error))
        if not results[step.name].identical:
            try:
                values[step.name] = step.module.output.validate_json(
                    recording.blobs.get(record.blob)
                )
            except (BlobLost, ValidationError):
                values.pop(step.name, None)
        report(Progress(step.name, step.module.label, "done"))

    await schedule(steps, inputs, check)
    dropped = [
        compare(name, record, None, "today's pipeline has no such step")
        for name, record in recording.steps.items()
        if name not in results
    ]
    return [results[step.name] for step in steps] + dropped
