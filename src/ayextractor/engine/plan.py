"""The steps of a run, and what it reuses from earlier runs."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError

from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.catalog import Catalog
from ayextractor.engine.module import Step
from ayextractor.engine.recording import Recording, StepRecord


@dataclass(frozen=True)
class Inheritance:
    """What a run reuses from earlier ones, which share its blobs.

    It reuses every effect whose request is the same, and every settled step whose key is the same.
    """

    recordings: Sequence[Recording] = ()
    redo: Collection[str] = ()
    """Steps to run again even so."""
    carry: Collection[str] = ()
    """Steps to reuse even if parts of their work are missing."""


@dataclass(frozen=True)
class Plan:
    phases: Mapping[str, list[Step]]
    """The phases of an analysis, or every loop that a question may take."""
    catalog: Catalog

    @property
    def steps(self) -> list[Step]:
        return [step for steps in self.phases.values() for step in steps]

    def step_named(self, wanted: int | str | None, iteration: int | None = None) -> str:
        """Find a step by its name or its stage, or a phase's first by its number or name."""
        phases = list(self.phases.values())
        if iteration is not None and not phases[0][0].repeats:
            raise ConfigurationError("an analysis has no iterations", fix="use --from-step")
        if iteration is not None and not 1 <= iteration <= len(phases):
            raise ConfigurationError(
                f"there is no loop {iteration}", fix=f"name one from 1 to {len(phases)}"
            )
        within = phases[iteration - 1] if iteration else self.steps
        names = {step.stage: step.name for step in reversed(within)}
        names |= {step.name: step.name for step in self.steps}
        for number, (phase, steps) in enumerate(self.phases.items(), start=1):
            names |= dict.fromkeys((str(number), phase), steps[0].name)
        if wanted is not None and str(wanted) not in names:
            raise ConfigurationError(
                f"there is no step {wanted!r}",
                fix=f"name a phase or loop from 1 to {len(phases)}, or one of "
                + ", ".join(self.catalog.stages),
            )
        return within[0].name if wanted is None else names[str(wanted)]

    def as_run(self, step: Step, record: StepRecord | None, changes: Collection[str] = ()) -> Step:
        """A step with its recorded module and config, where the settings alone do not decide them.

        It stays as planned if that module is gone, or no longer takes that config.
        """
        if record and (record.swapped or step.repeats):
            with suppress(ConfigurationError, ValidationError):
                return self.catalog.as_recorded(step, record, changes)
        return step

    def check_fork(self, first: str, parent: Recording) -> None:
        """Refuse a fork that would carry a step whose output today's module would not give."""
        for step in self.steps[: self._place(first)]:
            record = parent.steps.get(step.name)
            if reason := self._why_not_carried(step, record):
                raise ConfigurationError(
                    f"step {step.name} of run {parent.run_id} cannot be carried: {reason}",
                    fix=f"start from step {step.name} or an earlier one",
                )

    def fork(self, first: str, parent: Recording) -> Inheritance:
        """Carry the steps listed before `first` and run the others again."""
        names, cut = [step.name for step in self.steps], self._place(first)
        # After the cut the user may answer in another way.
        kept = [e for e in parent.events if e.get("kind") != "user" or e["step"] in names[:cut]]
        recording = Recording(parent.run_id, kept, parent.blobs)
        return Inheritance([recording], redo=names[cut:], carry=names[:cut])

    def _place(self, name: str) -> int:
        return [step.name for step in self.steps].index(self.step_named(name))

    def _why_not_carried(self, planned: Step, record: StepRecord | None) -> str | None:
        if record is None:
            return "it did not finish"
        step = self.as_run(planned, record)
        if change := record.module_change(step.module.id, step.module.version):
            return change
        if step is not planned:
            return None
        now, then = step.signature[2], record.config
        changed = sorted(name for name in now | then if now.get(name) != then.get(name))
        return f"{', '.join(changed).upper()} changed" if changed else None
