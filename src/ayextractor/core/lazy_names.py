"""Names that a module offers, but imports only when someone asks for them."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import Any


def lazy_names(scope: dict[str, Any], homes: Mapping[str, Collection[str]]) -> Callable[[str], Any]:
    """A `__getattr__` for the module of these globals. `homes` lists each module's names."""

    def find(name: str) -> Any:
        for home, names in homes.items():
            if name in names:
                return scope.setdefault(name, getattr(import_module(f"ayextractor.{home}"), name))
        raise AttributeError(f"module {scope['__name__']!r} has no attribute {name!r}")

    return find
