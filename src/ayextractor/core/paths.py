"""Paths as they are stored and shown."""

import re
from os import PathLike, fspath
from pathlib import Path

FilePath = str | PathLike[str]
_ESCAPED = re.compile(r"\\u(dc[89a-f][0-9a-f])")


def printable(path: FilePath) -> str:
    """JSON cannot hold a name that is not valid Unicode."""
    return fspath(path).encode("utf-8", "backslashreplace").decode()


def path_of(stored: str) -> Path:
    """The inverse of `printable`."""
    return Path(_ESCAPED.sub(lambda match: chr(int(match[1], 16)), stored))
