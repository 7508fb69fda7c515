"""The stages of one loop, and the modules that can fill each."""

import pkgutil
import re
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine import registry
from ayextractor.engine.catalog import Catalog, Option, Swap
from ayextractor.engine.module import Module, Step
from ayextractor.engine.plan import Plan
from ayextractor.engine.plugins import load_plugins
from ayextractor.models.llm.gateway import routed
from ayextractor.models.llm.routing import default_route
from ayextractor.research import stages

STAGES = ("query", "search", "ingest", "extract", "merge", "store", "synthesize", "reason")
MODEL_STAGES = ("query", "synthesize", "reason")
"""The stages that use a language model if one is named. Answers need no claims from one."""
FIRST_STATE = "first_state"
STEP_NAME = re.compile(rf"iter([1-9]\d*)_({'|'.join(STAGES)})")


def step_name(iteration: int, stage: str) -> str:
    return f"iter{iteration}_{stage}"


def loop_of(step: str) -> int:
    match = STEP_NAME.fullmatch(step)
    if match is None:
        raise ConfigurationError(
            f"there is no step {step!r}",
            fix=f"name one like iter1_extract; see {', '.join(STAGES)}",
        )
    return int(match[1])


def stage_of(step: str) -> str:
    """A step of an analysis is its own stage."""
    return match[2] if (match := STEP_NAME.fullmatch(step)) else step


def keyless_module(stage: str) -> str:
    return "search.multi" if stage == "search" else f"{stage}.local"


def catalog_for(settings: Settings) -> Catalog:
    _import_stages()
    load_plugins(settings.plugins_dir)
    for id in settings.research_modules:
        if registry.module_named(id).category not in STAGES:
            raise ConfigurationError(f"RESEARCH_MODULES names {id}, which fills no stage")
    return Catalog(STAGES, cache(partial(_options, settings)))


def plan_for(catalog: Catalog, loops: int) -> Plan:
    return Plan({f"iter{n}": _loop_steps(catalog, n) for n in range(1, loops + 1)}, catalog)


def _loop_steps(catalog: Catalog, iteration: int) -> list[Step]:
    def earlier(stage: str) -> str | None:
        return step_name(iteration - 1, stage) if iteration > 1 else None

    reads = {"state": earlier("reason") or FIRST_STATE}
    reads_before = {f"previous_{stage}": earlier(stage) for stage in STAGES}
    steps: list[Step] = []
    for stage in STAGES:
        steps.append(
            replace(
                catalog.step(Swap(stage=stage)),
                name=step_name(iteration, stage),
                repeats=stage,
                optional=True,
                reads=reads_before | reads | {step.stage: step.name for step in steps},
                follows=steps[-1].name if steps else earlier("reason"),
            )
        )
    return steps


@cache
def _import_stages() -> None:
    for found in pkgutil.iter_modules(stages.__path__):
        import_module(f"{stages.__name__}.{found.name}")


def _options(settings: Settings, stage: str) -> dict[str, Option]:
    offered = registry.modules(stage)
    named = [id for id in reversed(settings.research_modules) if id in offered]
    with_model = [f"{stage}.model"] * (
        stage in MODEL_STAGES and not default_route(settings).is_local
    )
    order = [*named, *with_model, keyless_module(stage), *offered]
    return {id: _option(offered[id], settings) for id in order if id in offered}


def _option(module: Module, settings: Settings) -> Option:
    """A config's fields take the settings of the same names, and `route` the default model."""
    earlier = STAGES[: STAGES.index(module.category)]
    readable = {"goal", "state", *earlier, *(f"previous_{stage}" for stage in STAGES)}
    if unknown := sorted(set(module.needs) - readable):
        raise ConfigurationError(
            f"{module.id} reads {unknown[0]!r}, which is not there before its stage",
            fix=f"it can read goal, state, previous_STAGE{''.join(f', {s}' for s in earlier)}",
        )
    fields = module.config_model.model_fields
    recorded = settings.recorded_for_research()
    values: dict[str, Any] = {name: recorded[name] for name in fields if name in recorded}
    if "route" not in fields:
        return Option(module, values)
    if not (route := default_route(settings)).is_local:
        values["route"] = str(route)
    return Option(routed(module, module.category), values)
