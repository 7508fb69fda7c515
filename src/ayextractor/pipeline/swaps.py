"""The modules that can fill each step of an analysis."""

from functools import cache
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.engine import registry
from ayextractor.engine.catalog import Catalog, Option
from ayextractor.models.llm.gateway import routed
from ayextractor.models.llm.providers import LOCAL, OLLAMA
from ayextractor.models.llm.routing import COMPONENTS, default_route, routes
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.roster import model_steps

UNNAMED_MODEL = f"{OLLAMA}:unnamed"


def catalog_for(settings: Settings) -> Catalog:
    """A step's options are what these settings choose, and what they would with other routes."""

    @cache
    def all_options() -> list[dict[str, Option]]:
        named = default_route(settings)
        model = _routes_to(UNNAMED_MODEL if named.is_local else str(named))
        others = (_routes_to(LOCAL), *(model | {"extraction_mode": m} for m in ("model", "hybrid")))
        return [_chosen(settings), *(_chosen(settings.changed(other)) for other in others)]

    def options(stage: str) -> dict[str, Option]:
        found: dict[str, Option] = {}
        for option in filter(None, (chosen.get(stage) for chosen in all_options())):
            found.setdefault(option.module.id, option)
        for id, module in registry.modules(stage).items():
            if module.step is None:
                found[id] = Option(module, settings.recorded(module.config_model.model_fields))
        return found

    return Catalog([step.name for step in plan_for(settings).steps], options)


def _routes_to(route: str) -> dict[str, Any]:
    return {f"llm_{component}": route for component in COMPONENTS}


def _chosen(settings: Settings) -> dict[str, Option]:
    by_model, options = model_steps(settings, routes(settings)), {}
    for step in plan_for(settings).steps:
        module, values = step.module, step.config.model_dump(mode="json")
        if "route" in values and step.name in by_model:
            module = routed(module, by_model[step.name].agent)
        if values.get("route") == UNNAMED_MODEL:
            del values["route"]  # the user has to name one
        options[step.name] = Option(module, values)
    return options
