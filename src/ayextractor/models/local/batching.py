"""Dynamic batching: what several threads ask of a model at once is run as one batch."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """A lone call runs at once. Those that arrive meanwhile make up the next batch."""

    def __init__(self, run: Callable[[list[Item]], Iterable[Result]]) -> None:
        self._run = run
        self._waiting: deque[tuple[Sequence[Item], Future[list[Result]]]] = deque()
        self._running = threading.Lock()

    def __call__(self, items: Sequence[Item]) -> list[Result]:
        own: Future[list[Result]] = Future()
        self._waiting.append((items, own))
        with self._running:
            if not own.done():
                calls = [self._waiting.popleft() for _ in range(len(self._waiting))]
                try:
                    results = iter(list(self._run([item for asked, _ in calls for item in asked])))
                except BaseException as error:
                    for _, future in calls:
                        future.set_exception(error)
                else:
                    for asked, future in calls:
                        future.set_result(list(islice(results, len(asked))))
        return own.result()
