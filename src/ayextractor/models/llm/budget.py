"""A spending limit that is never passed, because each call reserves its worst case first."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Spending:
    usd: float = 0.0


_shared: ContextVar[Spending | None] = ContextVar("shared_spending", default=None)


@contextmanager
def one_budget() -> Iterator[None]:
    """Make the runs that follow one another in this block share LLM_BUDGET_USD."""
    token = _shared.set(Spending())
    try:
        yield
    finally:
        _shared.reset(token)


class Budget:
    def __init__(self, limit: float | None, spent: float = 0.0) -> None:
        self.limit = limit
        self._shared = _shared.get() or Spending()
        self.spent = spent + self._shared.usd
        self._reserved: list[float] = []
        self._settled = asyncio.Event()

    async def reserve(self, amount: float) -> bool:
        """Set `amount` aside if it fits, once the calls in flight have freed what they can."""
        while not self._fits(amount):
            if not self._reserved:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._reserved.append(amount)
        return True

    def settle(self, reserved: float, cost: float) -> None:
        self._reserved.remove(reserved)
        self.spent += cost
        self._shared.usd += cost
        self._settled.set()

    def _fits(self, amount: float) -> bool:
        if self.limit is None or amount == 0:
            return True
        return self.spent + sum(self._reserved) + amount <= self.limit
