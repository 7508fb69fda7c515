"""Running a plan in stages, so that its caller can stop after the first few steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from ayextractor.engine.blobs import Blobs
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.journal import Journal
from ayextractor.engine.module import Step
from ayextractor.engine.run import Gate, Inheritance, Outcome, Run


@dataclass
class Stages:
    """Each stage finds the earlier ones' steps in the journal; nobody hears of those twice."""

    run_id: str
    journal: Journal
    blobs: Blobs
    inputs: Mapping[str, BaseModel]
    inheritance: Inheritance
    services: Sequence[object]
    on_progress: OnProgress | None
    gate: Gate | None
    live_calls: int = 0
    _done: dict[str, Step] = field(default_factory=dict)

    async def go(self, steps: Sequence[Step]) -> Outcome:
        earlier = dict(self._done)

        async def gate(step: Step) -> Step:
            if step.name not in earlier:
                self._done[step.name] = await self.gate(step) if self.gate else step
            return self._done[step.name]

        def report(progress: Progress) -> None:
            if self.on_progress and progress.step not in earlier:
                self.on_progress(progress)

        outcome = await Run(
            self.run_id,
            self.journal,
            self.blobs,
            inheritance=self.inheritance,
            services=self.services,
            on_progress=report,
            gate=gate,
        ).go(steps, self.inputs)
        self.live_calls += outcome.live_calls
        return outcome


def leading_to(name: str, steps: Sequence[Step]) -> list[Step]:
    """A step and all that it needs, out of steps that are listed after what they need."""
    needed = {name}
    for step in reversed(steps):
        if step.name in needed:
            needed.update(step.module.needs)
    return [step for step in steps if step.name in needed]
