"""`search`: finding passages."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
