"""The public surface: what the manual shows, and so what a user's program may rely on.

`python -m tests.surface` pins new commands, flags, routes and steps. A Python name is added to the
list by hand when the manual first shows it. A line is never taken out.
"""

import inspect
import re
import typing
from importlib import import_module

import typer

from ayextractor.cli.app import app
from ayextractor.pipeline.plan import PHASES
from ayextractor.research.plan import STAGES
from ayextractor.server.app import schema
from tests.places import ROOT

PINNED = ROOT / "tests" / "data" / "public_surface.txt"
PYTHON = re.compile(r"(?P<module>[\w.]+):(?P<path>[\w.]+)(\((?P<parameters>.*)\))?")


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def interfaces():
    """Every command, flag, route, parameter and step that there is now."""
    analysis = [slot.name for slots in PHASES.values() for slot in slots]
    steps = (f"step {name}" for name in (*analysis, *STAGES))
    return {*commands(typer.main.get_command(app), "kgl"), *routes(), *steps}


def commands(command, name):
    yield name
    yield from (f"{name} {flag}" for parameter in command.params for flag in parameter.opts)
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def routes():
    described = schema()
    models = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {path}"
            yield name
            yield from (f"{name} ?{each['name']}" for each in route.get("parameters", ()))
            for body in route.get("requestBody", {}).get("content", {}).values():
                model = models[body["schema"]["$ref"].rpartition("/")[2]]
                yield from (f"{name} .{field}" for field in model["properties"])


def python_has(line):
    """Whether `module:name.member(first, second, *, keyword)` holds.

    A dot after a function or a field leads into what it gives, so those types may be renamed.
    """
    wanted = PYTHON.fullmatch(line)
    found = [import_module(wanted["module"])]
    for name in wanted["path"].split("."):
        found = [member for thing in found for member in members(thing, name)]
    return any(takes(thing, wanted["parameters"]) for thing in found)


def members(thing, name):
    if isinstance(thing, property):
        thing = thing.fget
    if inspect.isroutine(thing):
        thing = typing.get_type_hints(thing)["return"]
    if inner := typing.get_args(thing):
        return [member for each in inner for member in members(each, name)]
    if name in getattr(thing, "model_fields", ()):
        return [thing.model_fields[name].annotation]
    if inspect.isclass(thing) and name in getattr(thing, "__dataclass_fields__", ()):
        return [typing.get_type_hints(thing)[name]]
    if hasattr(thing, name):
        return [getattr(thing, name)]
    return [None] if name in getattr(thing, "__annotations__", ()) else []


def takes(function, parameters):
    if parameters is None:
        return True
    placed, _, named = (re.findall(r"\w+", part) for part in parameters.partition("*"))
    own = [name for name in inspect.signature(function).parameters if name != "self"]
    return own[: len(placed)] == placed and set(named) <= set(own)


if __name__ == "__main__":
    lines = sorted(pinned() | interfaces())
    PINNED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
