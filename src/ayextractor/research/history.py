"""A question's recording, read by loop and by stage."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from ayextractor.engine.recording import Recording, StepRecord, Value
from ayextractor.research.plan import STAGES, loop_of, stage_of, step_name
from ayextractor.research.state import ResearchState

FIRST_REASON = "A first search for the question."


class RunHistory(Recording):
    @cached_property
    def records(self) -> list[StepRecord]:
        """Of the finished steps, in the order of the loops and their stages."""
        return sorted(
            self.steps.values(), key=lambda r: (loop_of(r.step), STAGES.index(stage_of(r.step)))
        )

    def loops(self) -> Iterator[tuple[int, list[StepRecord]]]:
        for iteration, records in groupby(self.records, lambda record: loop_of(record.step)):
            yield iteration, list(records)

    def outputs(self, stage: str, returns: type[Value]) -> Iterator[Value]:
        """What a stage gave in each loop."""
        return filter(None, (self.output(step, returns) for step in self._steps_of(stage)))

    def last(self, stage: str, returns: type[Value]) -> Value:
        """What a stage gave last, or else an empty value."""
        steps = self._steps_of(stage)
        return (self.output(steps[-1], returns) if steps else None) or returns()

    def state_after(self, iteration: int) -> ResearchState | None:
        return self.output(step_name(iteration, "reason"), ResearchState)

    def _steps_of(self, stage: str) -> list[str]:
        return [record.step for record in self.records if stage_of(record.step) == stage]

    def _parse(self, content: bytes, returns: type[Value]) -> Value:
        if not self.is_current:
            from ayextractor.research.format_1 import upgraded

            content = upgraded(content, returns)
        return super()._parse(content, returns)


def reason_after(state: ResearchState | None) -> str:
    """Why the loop after this state is run."""
    return state.decision.reason if state and state.decision else FIRST_REASON
