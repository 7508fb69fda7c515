"""`context`: gathering what the graph knows of a query."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
