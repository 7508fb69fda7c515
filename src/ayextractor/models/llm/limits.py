"""Admitting a call under a rate limit and a budget, a run's own or those that runs share."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol

from ayextractor.core.errors import BudgetReached, RunStopped
from ayextractor.models.llm.budget import Budget, OverBudget
from ayextractor.models.llm.routing import Route
from ayextractor.models.llm.traffic import Traffic

RESUME = "then run the same command to resume"


@dataclass
class Bill:
    """What a call may cost at most, and what it is known or feared to have cost so far."""

    worst: float
    usd: float = 0.0


class SharedLimits(Protocol):
    """The `Limits` of many runs, which another process may keep."""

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


@dataclass(frozen=True)
class CallLimits:
    traffic: Traffic
    budget: Budget

    @asynccontextmanager
    async def admitted(self, route: Route, bill: Bill) -> AsyncIterator[None]:
        """Wait until a call may start, or raise `RunStopped`. The bill is settled on leaving."""
        async with self.traffic.slot(route):
            await self._reserve(route, bill.worst)
            try:
                await self.traffic.cleared(route)
                async with self._admitted_by_all(route, bill):
                    yield
            finally:
                self.budget.settle(bill.worst, bill.usd)

    def hold(self, route: Route, seconds: float) -> None:
        """Start no call on this route for a while."""
        self.traffic.hold(route, seconds)
        if shared := _shared.get():
            shared.hold(route, seconds)

    async def _reserve(self, route: Route, worst: float) -> None:
        try:
            await self.budget.reserve(worst)
        except OverBudget:
            reached = BudgetReached(
                f"{route}: the budget of ${self.budget.limit:g} is reached "
                f"(${self.budget.spent:.4f} is spent, and the next call may cost ${worst:.4f})",
                fix=f"raise --budget (LLM_BUDGET_USD), {RESUME}",
            )
            raise self.traffic.stop(reached) from None

    @asynccontextmanager
    async def _admitted_by_all(self, route: Route, bill: Bill) -> AsyncIterator[None]:
        if (shared := _shared.get()) is None:
            yield
            return
        try:
            async with shared.admitted(route, bill):
                yield
        except RunStopped as stop:
            raise self.traffic.stop(stop) from None
