"""Reading stored JSON into types, and saying where it goes wrong."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

Value = TypeVar("Value")

adapter_for: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def parse_stored(content: bytes, kind: type[Value]) -> Value:
    """Fields that today's type lacks are passed over, so a type may lose one with no migration."""
    value: Value = adapter_for(kind).validate_json(content, extra="ignore")
    return value


def first_problem(error: Exception) -> str:
    """The field and its fault, or the line and column of a fault in the JSON."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    return str(error)


def describe(error: ValidationError, spell: Callable[[str], str] = str) -> str:
    """A validation error in one line."""
    problems = []
    for problem in error.errors():
        message = problem["msg"].removeprefix("Value error, ")
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "missing":
            problems.append(f"{spell(name)} must be given")
            continue
        shown = "" if name.endswith(("_key", "_url")) else f" is {problem['input']!r}"
        problems.append(
            f"{spell(name)}{shown}: {message[0].lower()}{message[1:]}" if name else message
        )
    return "; ".join(problems)
