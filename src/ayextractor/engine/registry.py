"""What can fill a stage or a slot, by id: the program's own modules, and plugins."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar, get_args, overload

from pydantic import BaseModel, SecretStr, ValidationError

from ayextractor.config.env_file import read_env_file
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.validation import describe
from ayextractor.engine.module import Module

Class = TypeVar("Class")
Result = TypeVar("Result")
Config = TypeVar("Config", bound=BaseModel)

ID = re.compile(r"[a-z][a-z_]*\.[a-z][a-z0-9_]*")

_modules: dict[tuple[str, str], Module] = {}
"""By stage and id: an analysis and a question each have an `extract.local`."""
_classes: dict[str, type] = {}


class Decorator(Protocol):
    @overload
    def __call__(self, thing: type[Class], /) -> type[Class]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, thing: Callable[..., Result], /) -> Module[Result]: ...


def register(
    id: str, *, version: str = "1.0.0", label: str | None = None, step: str | None = None
) -> Decorator:
    """Offer a function `(data, config, ctx)` as a module, or a class as a back end.

    The id is the category, a dot and a name, as in `reason.conservative`. A module fills the stage
    that its category names, or else `step`. Raise `version` whenever the output can change.
    """
    if not ID.fullmatch(id):
        raise ConfigurationError(
            f"{id!r} cannot be a plugin's id", fix="write it like search.my_engine"
        )

    def enter(thing: Any) -> Any:
        if isinstance(thing, type):
            _classes[id] = thing
            return thing
        module = Module(id, version, label or id, thing, step=step)
        _modules[step or module.category, id] = module
        return module

    return enter


def modules(stage: str | None = None) -> dict[str, Module]:
    """What can fill a stage. With none, every module whose id says which stage it fills."""
    return {
        id: module
        for (fills, id), module in sorted(_modules.items())
        if fills == (stage or module.category)
    }


def classes(category: str | None = None) -> dict[str, type]:
    return {id: _classes[id] for id in sorted(_classes) if category in (None, id.partition(".")[0])}


def module_named(id: str) -> Module:
    known = modules()
    if id not in known:
        close = difflib.get_close_matches(id, known, n=1, cutoff=0.8)
        raise ConfigurationError(
            f"there is no module {id!r}",
            fix=f"did you mean {close[0]}?" if close else "`ayextractor plugins` lists them",
        )
    return known[id]


def secret_variables(id: str, model: type[BaseModel]) -> dict[str, str]:
    """The variable that holds each secret field: SEARCH_MINE_API_KEY for search.mine's api_key."""
    return {
        name: f"{id}_{name}".replace(".", "_").upper()
        for name, field in model.model_fields.items()
        if SecretStr in (field.annotation, *get_args(field.annotation))
    }


def configured(id: str, model: type[Config], values: Mapping[str, Any]) -> Config:
    """A config of these values. Secrets are never recorded, so they come from the environment."""
    variables = secret_variables(id, model)
    secrets = {
        name: os.environ.get(variable) or read_env_file().get(variable.lower())
        for name, variable in variables.items()
    }
    given = {name: value for name, value in values.items() if name not in variables}
    try:
        return model.model_validate(given | {k: v for k, v in secrets.items() if v})
    except ValidationError as error:
        names = {str(problem["loc"][0]) for problem in error.errors() if problem["loc"]}
        unset = sorted(variables[name] for name in names & variables.keys())
        cause = "a secret is not set" if unset else describe(error)
        raise ConfigurationError(
            f"{id}: {cause}", fix=f"set {' and '.join(unset)}" if unset else None
        ) from None
