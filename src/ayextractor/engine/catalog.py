"""What can fill each stage of a run, and putting one module in another's place."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models.base import Frozen
from ayextractor.engine.module import Module, Step
from ayextractor.engine.recording import StepRecord
from ayextractor.engine.registry import configured


class Swap(Frozen):
    """Another module for a stage, other values in its config, or both."""

    stage: str
    module: str | None = None
    config: dict[str, Any] = {}


@dataclass(frozen=True)
class Option:
    module: Module
    values: Mapping[str, Any]
    """What the settings put in its config."""


@dataclass(frozen=True)
class Catalog:
    stages: Sequence[str]
    options: Callable[[str], Mapping[str, Option]]
    """A stage's options by module id. The first is the one that the settings choose."""

    def check_stage(self, stage: str) -> str:
        if stage not in self.stages:
            raise ConfigurationError(
                f"there is no stage {stage!r}", fix=f"name one of {', '.join(self.stages)}"
            )
        return stage

    def option(self, stage: str, module: str | None = None) -> Option:
        options = self.options(self.check_stage(stage))
        if module is None:
            return next(iter(options.values()))
        if module not in options:
            raise ConfigurationError(
                f"the stage {stage} has no module {module!r}",
                fix=f"name one of {', '.join(options)}, or install its plugin",
            )
        return options[module]

    def step(self, swap: Swap) -> Step:
        option = self.option(swap.stage, swap.module)
        id, model = option.module.id, option.module.config_model
        if unknown := sorted(swap.config.keys() - model.model_fields.keys()):
            raise ConfigurationError(
                f"{id} has no field {unknown[0]!r}",
                fix=f"it has {', '.join(model.model_fields) or 'nothing to set'}",
            )
        config = configured(id, model, {**option.values, **swap.config})
        return Step(swap.stage, option.module, config)

    def swapped(self, step: Step, swap: Swap) -> Step:
        chosen = self.step(swap)
        return replace(step, module=chosen.module, config=chosen.config)

    def as_recorded(self, step: Step, record: StepRecord, changes: Collection[str] = ()) -> Step:
        """Its secrets stay masked, so it can be carried or replayed but cannot call out.

        The fields named in `changes` are taken from the settings instead.
        """
        option = self.option(step.stage, record.module)
        model = option.module.config_model
        values = {**option.values, **record.config}
        values |= {name: value for name, value in option.values.items() if name in changes}
        known = {name: value for name, value in values.items() if name in model.model_fields}
        return replace(step, module=option.module, config=model.model_validate(known))
