"""What can fill a stage or a slot, by id: the program's own modules, and plugins."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, SecretStr, ValidationError

from ayextractor.config.env_file import read_env_file
from ayextractor.config.settings import describe
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.module import Module

Registered = TypeVar("Registered", bound=Callable[..., Any])
Entry = TypeVar("Entry")
Config = TypeVar("Config", bound=BaseModel)

ID = re.compile(r"[a-z][a-z_]*\.[a-z][a-z0-9_]*")

_modules: dict[str, Module] = {}
_classes: dict[str, type] = {}


def register(
    id: str, *, version: str = "1.0.0", label: str | None = None
) -> Callable[[Registered], Registered]:
    """Offer a function `(data, config, ctx)` as a module, or a class as a back end.

    The id is the category, a dot and a name, as in `reason.conservative`. Raise `version` whenever
    the output can change.
    """
    if not ID.fullmatch(id):
        raise ConfigurationError(
            f"{id!r} cannot be a plugin's id", fix="write it like search.my_engine"
        )

    def enter(thing: Registered) -> Registered:
        if isinstance(thing, type):
            _classes[id] = thing
        else:
            _modules[id] = Module(id, version, label or id, thing)
        return thing

    return enter


def modules(category: str | None = None) -> dict[str, Module]:
    return _of(category, _modules)


def classes(category: str | None = None) -> dict[str, type]:
    return _of(category, _classes)


def _of(category: str | None, entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {id: entries[id] for id in sorted(entries) if category in (None, id.partition(".")[0])}


def module_named(id: str) -> Module:
    if id not in _modules:
        close = difflib.get_close_matches(id, _modules, n=1, cutoff=0.8)
        raise ConfigurationError(
            f"there is no module {id!r}",
            fix=f"did you mean {close[0]}?" if close else "`ayextractor plugins` lists them",
        )
    return _modules[id]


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
