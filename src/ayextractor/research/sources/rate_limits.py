"""Keeping to a service's rate limit, across all the runs of a process."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

POLL_SECONDS = 0.05


class RateLimit:
    """One request at a time to each host, and a pause between two.

    `waits` are the seconds to wait after each 429, where the service does not say how long.
    """

    def __init__(self, seconds: float, waits: tuple[float, ...] = ()) -> None:
        self.seconds = seconds
        self.waits = waits
        self._turns: dict[str, threading.Lock] = {}
        self._ended: dict[str, float] = {}

    @asynccontextmanager
    async def turn(self, host: str) -> AsyncIterator[None]:
        # Runs in different threads have different event loops, so the lock is a thread's.
        lock = self._turns.setdefault(host, threading.Lock())
        while not lock.acquire(blocking=False):
            await asyncio.sleep(POLL_SECONDS)
        try:
            if host in self._ended:
                await asyncio.sleep(self._ended[host] + self.seconds - time.monotonic())
            yield
        finally:
            self._ended[host] = time.monotonic()
            lock.release()
