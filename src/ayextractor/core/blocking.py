"""Calling the asynchronous core from ordinary code."""

import asyncio
import contextvars
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

INTERRUPT_POLL_SECONDS = 0.2


def run_blocking(work: Coroutine[Any, Any, Result]) -> Result:
    """Run a coroutine to its end, also where an event loop is running, as in a notebook."""
    if not _loop_is_running():
        return asyncio.run(work)
    loop = asyncio.new_event_loop()
    task = loop.create_task(work, context=contextvars.copy_context())

    async def outcome() -> Result:
        return await task

    def in_own_loop() -> Result:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(outcome())

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(in_own_loop)
        try:
            # On Windows, Ctrl-C does not break a wait that has no time limit.
            while not future.done():
                wait([future], INTERRUPT_POLL_SECONDS)
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(task.cancel)
            raise
        return future.result()


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
