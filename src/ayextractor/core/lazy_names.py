"""Names that a module offers, but imports only when someone asks for them."""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def lazy_names(scope: dict[str, Any]) -> Callable[[str], Any]:
    """A `__getattr__` for the module of these globals. It offers its `TYPE_CHECKING` imports."""
    homes = {
        alias.name: statement.module
        for block in ast.parse(Path(scope["__file__"]).read_bytes()).body
        if isinstance(block, ast.If)
        for statement in block.body
        if isinstance(statement, ast.ImportFrom) and statement.module
        for alias in statement.names
    }

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {scope['__name__']!r} has no attribute {name!r}")
        return scope.setdefault(name, getattr(import_module(homes[name]), name))

    return find
