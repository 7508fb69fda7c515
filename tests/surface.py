"""The public surface, a line for each thing that a user's program may rely on.

`python -m tests.surface` adds what is new to the pinned list. A line is never taken out of it.
"""

import dataclasses
import inspect
import typing
from importlib import import_module

import typer
from pydantic import BaseModel

from ayextractor.cli.app import app
from ayextractor.server.app import schema
from tests.places import ROOT

PINNED = ROOT / "tests" / "data" / "public_surface.txt"
MODULES = (
    "ayextractor",
    "ayextractor.api",
    "ayextractor.api.errors",
    "ayextractor.api.extensions",
    "ayextractor.api.facade",
    "ayextractor.api.models",
    "ayextractor.config.settings",
    "ayextractor.core.models",
    "ayextractor.pipeline.plugin_kit",
    "ayextractor.testing",
)
# Programs are handed a Context and a RunHandle, and never make one.
INTERNAL = ("Context.__init__", "RunHandle.__init__", "Settings.open_log", "Settings.recorded")


def current():
    return {*python(), *commands(typer.main.get_command(app), "kgl"), *routes()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def python():
    things = {}
    for name in MODULES:
        module = import_module(name)
        things |= {f"{name}.{each}": getattr(module, each) for each in module.__all__}
    yield from things
    offered = {thing: name.rpartition(".")[2] for name, thing in things.items() if callable(thing)}
    for thing, name in offered.items():
        yield from members(name, thing) if inspect.isclass(thing) else parameters(name, thing)
    for kind in held_by(offered) - offered.keys():
        yield from (f"{kind.__name__}.{field}" for field in fields(kind))


def members(name, kind):
    yield from (f"{name}.{field}" for field in fields(kind))
    for attribute, value in attributes(kind):
        if attribute == "__init__":
            yield from parameters(name, value)
        else:
            yield f"{name}.{attribute}"
            yield from parameters(f"{name}.{attribute}", value)


def fields(kind):
    if issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    is_record = dataclasses.is_dataclass(kind) or issubclass(kind, tuple)
    hints = typing.get_type_hints(kind) if is_record else {}
    return {name: hint for name, hint in hints.items() if not name.startswith("_")}


def attributes(kind):
    for own in filter(is_ours, kind.__mro__):
        for name, value in vars(own).items():
            is_hidden = name != "__init__" and name.startswith(("_", "model_", "test_"))
            if not is_hidden and not f"{kind.__name__}.{name}".startswith(INTERNAL):
                yield name, value


def held_by(offered):
    """The types that the public functions return, and those of their fields, at any depth."""
    methods = [value for kind in filter(inspect.isclass, offered) for _, value in attributes(kind)]
    functions = filter(inspect.isfunction, [*offered, *methods])
    waiting = [*offered, *(function.__annotations__.get("return") for function in functions)]
    found = set()
    while waiting:
        hint = waiting.pop()
        waiting += typing.get_args(hint)
        if inspect.isclass(hint) and is_ours(hint) and hint not in found:
            found.add(hint)
            waiting += fields(hint).values()
    return found


def is_ours(kind):
    return kind.__module__.startswith("ayextractor")


def parameters(name, function):
    """A parameter's place is pinned too, and so is the list of those that must be given."""
    if not inspect.isfunction(function):
        return
    own = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(own, 1):
        is_placed = each.kind is each.POSITIONAL_OR_KEYWORD
        yield f"{name}({each.name}{f' as {place}' * is_placed})"
    needed = [p.name for p in own if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name} needs ({', '.join(needed)})"


def commands(command, name):
    yield name
    yield from (f"{name} {flag}" for parameter in command.params for flag in parameter.opts)
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def routes():
    described = schema()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"{method.upper()} {path}"
            yield from (
                f"{method.upper()} {path} ?{p['name']}" for p in route.get("parameters", ())
            )
    for name, model in described["components"]["schemas"].items():
        yield from (f"HTTP {name}.{field}" for field in model.get("properties", ()))


if __name__ == "__main__":
    lines = current() | (pinned() if PINNED.exists() else set())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
