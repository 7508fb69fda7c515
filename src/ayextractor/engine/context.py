"""`Context`, through which a module gets all that it takes from outside."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from ayextractor.core.errors import AyExtractorError
from ayextractor.core.validation import adapter_for, parse_stored
from ayextractor.engine.recording import Missing

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")
Perform = Callable[[], Awaitable[bytes]]

performing: ContextVar[str | None] = ContextVar("performing", default=None)
"""The key of the current effect, which ties events such as a call's cost to their request."""


class EffectFailed(AyExtractorError):
    """An outside call failed for good. A replay meets the same failure; a rerun tries again."""

    def __init__(self, cause: str, *, kind: str = "failed") -> None:
        super().__init__(cause)
        self.kind = kind


class Effects(Protocol):
    """Where a run's effects come from: the world and its journal, or a recording alone."""

    async def obtain(
        self, step: str, kind: str, request: Any, perform: Perform, shown: Any = None
    ) -> bytes: ...

    def record(self, event: str, /, **fields: Any) -> None: ...


class Unrecorded:
    """Effects outside any run: each is performed, and the events are kept only in memory."""

    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []

    async def obtain(
        self, step: str, kind: str, request: Any, perform: Perform, shown: Any = None
    ) -> bytes:
        return await perform()

    def record(self, event: str, /, **fields: Any) -> None:
        self.events.append({"event": event, **fields})


@dataclass(frozen=True)
class Progress:
    step: str
    label: str
    state: Literal["running", "done", "reused"]
    done: int = 0
    total: int | None = None


OnProgress = Callable[[Progress], None]


class Context:
    def __init__(
        self,
        step: str,
        effects: Effects,
        services: Sequence[object] = (),
        on_count: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.step = step
        self.warnings: list[str] = []
        self.missing_parts: list[Missing] = []
        self.discarded: list[dict[str, Any]] = []
        """What the step rejected, such as a model's claims, as JSON-like data."""
        self._effects = effects
        self._services = services
        self._on_count = on_count

    async def effect(
        self, kind: str, request: Any, perform: Perform, *, shown: Any = None
    ) -> bytes:
        """Get the recorded answer to a request, or else perform it and record the answer.

        The request is JSON-like, holds all that the answer depends on, and holds no secret.
        Only its hash is kept; `shown` is JSON-like data to keep beside it for the debugger.
        """
        return await self._effects.obtain(self.step, kind, request, perform, shown)

    async def typed_effect(
        self,
        kind: str,
        request: Any,
        returns: type[Result],
        perform: Callable[[], Awaitable[Result]],
    ) -> Result:
        """`effect` for a value that pydantic can write. A live run, too, gets it as recorded."""

        async def as_json() -> bytes:
            return adapter_for(returns).dump_json(await perform(), exclude_defaults=True)

        return parse_stored(await self.effect(kind, request, as_json), returns)

    def service(self, kind: type[Result]) -> Result:
        """Something of this machine that effects are performed with, such as a provider."""
        for service in self._services:
            if isinstance(service, kind):
                return service
        raise LookupError(f"this run has no {kind.__name__}")

    def record(self, kind: str, /, **fields: Any) -> None:
        """Add an event to the journal, outside all hashes."""
        within = {"effect": key} if (key := performing.get()) else {}
        self._effects.record(kind, **{"step": self.step, **within, **fields})

    def warn(self, message: str) -> None:
        log.warning(message)
        self.warnings.append(message)

    def missing(self, message: str, *, lasting: bool = False) -> None:
        """Say that part of the work was not done, which makes the run degraded."""
        log.warning(message)
        self.missing_parts.append(Missing(message=message, lasting=lasting))

    async def map(
        self, work: Callable[[Item], Awaitable[Result]], items: Sequence[Item], *, limit: int = 256
    ) -> list[Result]:
        """Work on up to `limit` items at once, report progress, and keep the items' order.

        After an error no further item starts, but those under way finish, so that their
        effects are recorded.
        """
        results: dict[int, Result] = {}
        errors: list[Exception] = []
        queue = enumerate(items)

        async def worker() -> None:
            for index, item in queue:
                if errors:
                    return
                try:
                    results[index] = await work(item)
                except Exception as error:
                    errors.append(error)
                else:
                    self._on_count(len(results), len(items))

        self._on_count(0, len(items))
        await asyncio.gather(*(worker() for _ in range(min(limit, len(items)))))
        if errors:
            raise errors[0]
        return [results[index] for index in range(len(items))]
