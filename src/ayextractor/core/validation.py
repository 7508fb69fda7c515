"""Saying where a file that a person may have edited goes wrong."""

from pydantic import ValidationError


def first_problem(error: Exception) -> str:
    """The field and its fault, or the line and column of a fault in the JSON."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    return str(error)
