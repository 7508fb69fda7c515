"""When a call may start: a free slot, no rate limit in force, and the run not stopped."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from copy import copy

from ayextractor.core.errors import RunStopped
from ayextractor.models.llm.providers import OLLAMA
from ayextractor.models.llm.routing import Route

DEFAULT_CONCURRENCY = 16
# More calls than this only queue on one local model, where their deadlines run out.
OLLAMA_CONCURRENCY = 2


class Traffic:
    def __init__(self, concurrency: int | None) -> None:
        self.answered: Counter[Route] = Counter()
        self._slots = asyncio.Semaphore(concurrency or DEFAULT_CONCURRENCY)
        self._ollama_slots = asyncio.Semaphore(concurrency or OLLAMA_CONCURRENCY)
        self._held_until: dict[Route, float] = defaultdict(float)
        self._stopping = asyncio.Event()
        self._stop = RunStopped("")

    @asynccontextmanager
    async def slot(self, route: Route) -> AsyncIterator[None]:
        async with self._ollama_slots if route.provider == OLLAMA else nullcontext(), self._slots:
            yield

    def hold(self, route: Route, seconds: float) -> None:
        """Start no call on this route for a while."""
        self._held_until[route] = max(self._held_until[route], time.monotonic() + seconds)

    async def cleared(self, route: Route) -> None:
        """Return once a call may start on this route, or raise the run's stop."""
        while (wait := self._held_until[route] - time.monotonic()) > 0:
            await self.pause(wait)
        self._raise_if_stopped()

    async def pause(self, seconds: float) -> None:
        """Sleep, unless the run stops meanwhile."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopping.wait()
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
