"""A live run: it executes the steps that neither its journal nor an earlier run holds."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ayextractor.config.logs import log_context
from ayextractor.core.errors import RunStopped, StorageError
from ayextractor.core.hashing import content_hash
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.context import Context, OnProgress, Progress
from ayextractor.engine.controls import Controls, Restart
from ayextractor.engine.effects import LiveEffects
from ayextractor.engine.execution import execute, output_hash, volume_of
from ayextractor.engine.journal import Journal
from ayextractor.engine.module import Step
from ayextractor.engine.plan import Inheritance
from ayextractor.engine.recording import Recording, StepRecord
from ayextractor.engine.scheduler import schedule

log = logging.getLogger(__name__)


@dataclass
class RunOutcome:
    values: dict[str, Any] = field(default_factory=dict)
    records: dict[str, StepRecord] = field(default_factory=dict)
    live_calls: int = 0


def status_after(error: BaseException) -> tuple[Literal["paused", "failed"], str]:
    """The status in which an error leaves a run, and why."""
    if not isinstance(error, Exception):
        return "paused", "interrupted"
    return "paused" if isinstance(error, RunStopped | StorageError) else "failed", str(error)


class Run:
    def __init__(
        self,
        run_id: str,
        journal: Journal,
        blobs: Blobs,
        *,
        inheritance: Inheritance | None = None,
        services: Sequence[object] = (),
        on_progress: OnProgress | None = None,
        controls: Controls | None = None,
    ) -> None:
        self._journal = journal
        self._blobs = blobs
        self._own = Recording(run_id, journal.events, blobs)
        self._inheritance = inheritance or Inheritance()
        check = controls.check if controls else lambda: None
        self._effects = LiveEffects(journal, self._own, self._inheritance.recordings, check)
        self._services = services
        self._report = on_progress or (lambda progress: None)
        self._controls = controls
        self._hashes: dict[str, str] = {}
        self._outcome = RunOutcome()
        self._ended: dict[str, asyncio.Event] = {}
        self._restarted: set[str] = set()
        self._has_failed = False
        if controls:
            controls.begin(run_id, journal)

    @property
    def live_calls(self) -> int:
        return self._effects.live_calls

    async def execute(self, steps: Sequence[Step], inputs: Mapping[str, BaseModel]) -> RunOutcome:
        """Run the steps that no earlier call has finished."""
        for name, value in inputs.items():
            if name in self._hashes:
                continue
            blob = self._blobs.put(value.model_dump_json().encode())
            if self._own.inputs.get(name) != blob:
                self._journal.append("input", name=name, blob=blob)
            self._outcome.values[name] = value
            self._hashes[name] = content_hash(value)
        while True:
            try:
                await self._schedule(steps)
                if self._controls and self._controls.is_restarting:
                    self._controls.check()
                break
            except Restart:
                assert self._controls is not None
                self._restart(steps, self._controls)
        self._outcome.records = {step.name: self._outcome.records[step.name] for step in steps}
        self._outcome.live_calls = self._effects.live_calls
        return self._outcome

    async def _schedule(self, steps: Sequence[Step]) -> None:
        left = [step for step in steps if step.name not in self._hashes]
        self._ended = {step.name: asyncio.Event() for step in left}
        self._has_failed = False
        await schedule(left, set(self._hashes), self._step, on_error=self._fail)

    def _fail(self) -> None:
        self._has_failed = True
        self._effects.stop()
        for ended in self._ended.values():
            ended.set()

    def _restart(self, steps: Sequence[Step], controls: Controls) -> None:
        names = [step.name for step in steps]
        self._journal.append("restart", steps=names)
        self._own.forget(names)
        self._restarted.update(names)
        for name in names:
            self._hashes.pop(name, None)
        self._effects.resume()
        controls.clear_request("restart")

    async def _step(self, planned: Step) -> None:
        with log_context(step=planned.name, agent=planned.module.id):
            step, reused = planned, await self._already_done(planned)
            if reused is None:
                if self._controls:
                    step = await self._controls.gate(
                        planned, partial(self._wait_for_earlier, planned)
                    )
                is_swapped = step.signature != planned.signature
                earlier = self._recordings_for(step)
                reused = await asyncio.to_thread(self._reuse, step, earlier, is_swapped)
            record, value = reused or await self._run(step, is_swapped)
            self._outcome.values[step.name] = value
            self._outcome.records[step.name] = record
            self._hashes[step.name] = record.output_hash
            self._ended[step.name].set()
            log.info("Step %s", "reused" if reused else "finished")
            self._report(Progress(step.name, step.module.label, "reused" if reused else "done"))

    async def _wait_for_earlier(self, step: Step) -> None:
        for name, ended in self._ended.items():
            if name == step.name:
                break
            await ended.wait()
        if self._has_failed:
            raise RunStopped("another step has failed")

    async def _already_done(self, step: Step) -> tuple[StepRecord, Any] | None:
        """A step that this run finished before, or carries, passes no breakpoint or swap."""
        if self._controls is None:
            return None
        is_carried = step.name in self._inheritance.carry
        for recording in self._recordings_for(step)[: None if is_carried else 1]:
            if record := recording.steps.get(step.name):
                if record.swapped or (is_carried and record.signature != step.signature):
                    step = self._controls.catalog.as_recorded(step, record)
                    await self._wait_for_earlier(step)
                return await asyncio.to_thread(self._reuse, step, [recording], record.swapped)
        return None

    def _recordings_for(self, step: Step) -> list[Recording]:
        is_redone = step.name in self._inheritance.redo or step.name in self._restarted
        return [self._own, *(() if is_redone else self._inheritance.recordings)]

    def _reuse(
        self, step: Step, recordings: Sequence[Recording], is_swapped: bool
    ) -> tuple[StepRecord, Any] | None:
        key = step.key(self._hashes)
        for recording in recordings:
            record = recording.steps.get(step.name)
            if record is None or record.key != key:
                continue
            is_sound = record.is_settled and recording.is_current
            if not (is_sound or step.name in self._inheritance.carry):
                continue
            try:
                value = step.module.output.validate_json(self._blobs.get(record.blob))
            except (BlobLost, ValidationError):  # an earlier version may have written another shape
                continue
            if recording is not self._own:
                for effect in recording.effects_of[step.name].values():
                    self._effects.adopt(effect)
                origin = {"carried_from": recording.run_id, "swapped": is_swapped}
                record = record.model_copy(update=origin)
                self._journal.append("step_finished", **record.model_dump(mode="json"))
            return record, value
        return None

    async def _run(self, step: Step, is_swapped: bool) -> tuple[StepRecord, Any]:
        def count(done: int = 0, total: int | None = None) -> None:
            self._report(Progress(step.name, step.module.label, "running", done, total))

        ctx = Context(step.name, self._effects, self._services, count)
        started_at = datetime.now(UTC)
        self._journal.append("step_started", step=step.name, module=step.module.id)
        count()
        value, failed = await execute(step, self._outcome.values, ctx)
        record = StepRecord(
            step=step.name,
            module=step.module.id,
            version=step.module.version,
            config=step.config.model_dump(mode="json"),
            key=step.key(self._hashes),
            output_hash=await asyncio.to_thread(output_hash, step, value),
            blob=await asyncio.to_thread(self._store, step, value),
            started_at=started_at,
            completed_at=datetime.now(UTC),
            warnings=sorted(set(ctx.warnings)),
            missing=sorted(ctx.missing_parts, key=lambda part: part.message),
            discarded=ctx.discarded,
            failed=failed,
            inputs=step.inputs,
            volume=volume_of(value),
            swapped=is_swapped,
        )
        self._journal.append("step_finished", **record.model_dump(mode="json"))
        return record, value

    def _store(self, step: Step, value: Any) -> str:
        return self._blobs.put(step.module.output.dump_json(value))
