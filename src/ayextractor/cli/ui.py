"""`ui`: serving the debugger."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
