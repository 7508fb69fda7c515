"""The public surface, a line for each thing that a user's program may rely on.

`python -m tests.surface` adds what is new to the pinned list. A line is never taken out of it.
"""

import dataclasses
import inspect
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
    "ayextractor.api.extensions",
    "ayextractor.api.models",
    "ayextractor.core.models",
    "ayextractor.pipeline.plugin_kit",
    "ayextractor.testing",
)


def current():
    return {*python(), *commands(typer.main.get_command(app), "kgl"), *routes()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def python():
    things = {
        "ayextractor.config.settings.Settings": import_module(
            "ayextractor.config.settings"
        ).Settings
    }
    for name in MODULES:
        module = import_module(name)
        things |= {f"{name}.{each}": getattr(module, each) for each in module.__all__}
    seen = set()
    for name, thing in things.items():
        yield name
        if callable(thing) and thing not in seen:
            seen.add(thing)
            short = name.rpartition(".")[2]
            yield from members(short, thing) if inspect.isclass(thing) else parameters(short, thing)


def members(name, kind):
    if issubclass(kind, BaseModel):
        yield from (f"{name}.{field}" for field in kind.model_fields)
    elif dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    for own in (each for each in kind.__mro__ if each.__module__.startswith("ayextractor")):
        for attribute, value in vars(own).items():
            if attribute == "__init__":
                yield from parameters(name, value)
            elif not attribute.startswith(("_", "model_", "test_")):
                yield f"{name}.{attribute}"
                if inspect.isfunction(value):
                    yield from parameters(f"{name}.{attribute}", value)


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
