"""Admitting a call under a rate limit and a budget, a run's own or those that runs share."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    asynccontextmanager,
    contextmanager,
    nullcontext,
    suppress,
)
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from typing import Protocol

from ayextractor.core.errors import BudgetReached, RunStopped
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.providers import OLLAMA
from ayextractor.models.llm.routing import Route

RESUME = "then run the same command to resume"
DEFAULT_CONCURRENCY = 16
# More calls than this only queue on one local model, where their deadlines run out.
OLLAMA_CONCURRENCY = 2


@dataclass
class Bill:
    """What a call may cost at most, and what it is known or feared to have cost so far."""

    worst: float
    usd: float = 0.0


class SharedLimits(Protocol):
    """The `CallLimits` of many runs, which another process may keep."""

    def admitted(self, route: Route, bill: Bill) -> AbstractAsyncContextManager[None]: ...

    def hold(self, route: Route, seconds: float) -> None: ...


_shared: ContextVar[SharedLimits | None] = ContextVar("shared_limits", default=None)


@contextmanager
def sharing(limits: SharedLimits) -> Iterator[None]:
    """Hold the calls of this block to these limits, besides those of their own run."""
    token = _shared.set(limits)
    try:
        yield
    finally:
        _shared.reset(token)


class CallLimits:
    """A call starts with a free slot, room in the budget, no rate limit in force and no stop."""

    def __init__(self, concurrency: int | None, budget: Budget) -> None:
        self.budget = budget
        self.answered: Counter[Route] = Counter()
        self._slots = asyncio.Semaphore(concurrency or DEFAULT_CONCURRENCY)
        self._ollama_slots = asyncio.Semaphore(concurrency or OLLAMA_CONCURRENCY)
        self._held_until: dict[Route, float] = defaultdict(float)
        self._stopping = asyncio.Event()
        self._stop = RunStopped("")

    @asynccontextmanager
    async def admitted(self, route: Route, bill: Bill) -> AsyncIterator[None]:
        """Wait until a call may start, or raise `RunStopped`. The bill is settled on leaving."""
        async with self._ollama_slots if route.provider == OLLAMA else nullcontext(), self._slots:
            if not await self.budget.reserve(bill.worst):
                raise self.stop(self._budget_reached(route, bill.worst))
            try:
                while (wait := self._held_until[route] - time.monotonic()) > 0:
                    await self.pause(wait)
                self._raise_if_stopped()
                shared = _shared.get()
                async with shared.admitted(route, bill) if shared else nullcontext():
                    yield
            except RunStopped as stop:
                raise self.stop(stop) from None
            finally:
                self.budget.settle(bill.worst, bill.usd)

    def hold(self, route: Route, seconds: float) -> None:
        """Start no call on this route for a while."""
        self._held_until[route] = max(self._held_until[route], time.monotonic() + seconds)
        if shared := _shared.get():
            shared.hold(route, seconds)

    async def pause(self, seconds: float) -> None:
        """Sleep, unless the run stops meanwhile."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
        self._raise_if_stopped()

    def stop(self, reason: RunStopped) -> RunStopped:
        """Stop the run, and return the error to raise. The first cause stands for all calls."""
        if not self._stopping.is_set():
            self._stop = reason
            self._stopping.set()
        return copy(self._stop)

    def _raise_if_stopped(self) -> None:
        if self._stopping.is_set():
            raise copy(self._stop)

    def _budget_reached(self, route: Route, worst: float) -> BudgetReached:
        return BudgetReached(
            f"{route}: the budget of ${self.budget.limit:g} is reached "
            f"(${self.budget.spent:.4f} is spent, and the next call may cost ${worst:.4f})",
            fix=f"raise --budget (LLM_BUDGET_USD), {RESUME}",
        )
