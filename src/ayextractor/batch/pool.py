"""A pool of workers that outlives any one of them."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import wait
from typing import Any, Self, TypeVar

from ayextractor.batch.worker import Channel, Worker, WorkerDied
from ayextractor.config.logs import NOTICE
from ayextractor.models.llm.limits import CallLimits

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 2
"""A worker may be killed by chance, but an item that kills two is to blame."""
INTERRUPT_POLL_SECONDS = 0.2


class Pool:
    """Gives each worker one item at a time, and holds all their model calls to `limits`.

    Workers start on first need and keep their models. A thread of the pool's own serves them, so
    they never wait for the caller to look at a result.
    """

    def __init__(self, links: Sequence[Channel], limits: CallLimits) -> None:
        self._workers = [Worker(link, limits) for link in links]
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def map(
        self, work: Callable[[Item, Worker], Awaitable[Result]], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Result | WorkerDied]]:
        """Each item with its result, as soon as that is there."""
        todo = deque((item, 1) for item in items)
        done: asyncio.Queue[tuple[Item, Result | WorkerDied] | Exception]
        done = asyncio.Queue(len(self._workers))
        has_work = asyncio.Event()

        async def keep_busy(worker: Worker) -> None:
            # A worker takes an item only once it is there, as a cluster may have no room for it.
            while todo or await has_work.wait():
                await worker.link.ready()
                if not todo:
                    has_work.clear()
                    continue
                item, attempt = todo.popleft()
                try:
                    await done.put((item, await work(item, worker)))
                except WorkerDied as death:
                    if attempt == ATTEMPTS:
                        await done.put((item, death))
                        continue
                    log.log(NOTICE, "Another worker takes up %s, as %s", item, death)
                    todo.appendleft((item, attempt + 1))
                    has_work.set()

        async def guarded(worker: Worker) -> None:
            try:
                await keep_busy(worker)
            except Exception as error:
                await done.put(error)

        tasks = [asyncio.run_coroutine_threadsafe(guarded(w), self._loop) for w in self._workers]
        for _ in items:
            if isinstance(result := self._await(done.get()), Exception):
                raise result
            yield result
        for task in tasks:
            task.cancel()

    def _await(self, work: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        # On Windows, Ctrl-C does not break a wait that has no time limit.
        while not future.done():
            wait([future], INTERRUPT_POLL_SECONDS)
        return future.result()

    def _serve(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._closing.wait())
        finally:
            for worker in self._workers:
                worker.link.close()
