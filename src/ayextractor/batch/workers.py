"""A pool of worker processes that outlives any one of them.

Workers are started as programs of their own. That works alike on every system, and unlike
`multiprocessing` it never imports the caller's main script.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from queue import LifoQueue, SimpleQueue
from typing import Any, Generic, Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 2
"""A worker may be killed by chance, but an item that kills two is to blame."""
# The workers fill the cores, so threads inside each would only get in one another's way.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Death:
    """Stands for the result of an item whose workers died."""

    exit_status: int


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers(Generic[Item, Result]):
    """Calls a picklable function in processes that start on first need and keep their models."""

    def __init__(self, work: Callable[[Item], Result], size: int) -> None:
        self._work = work
        self._threads = ThreadPoolExecutor(size)
        self._all = [_Worker() for _ in range(size)]
        # The worker that came back last is taken first, as it has its models loaded.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.dismiss()
        self._threads.shutdown()
        for worker in self._all:
            worker.bury()

    def map(self, items: Sequence[Item]) -> Iterator[tuple[Item, Result | Death]]:
        """Each item with its result, as soon as that is there."""
        futures = {self._threads.submit(self._call, item): item for item in items}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()

    def _call(self, item: Item) -> Result | Death:
        worker = self._idle.get()
        try:
            for _ in range(ATTEMPTS):
                result: Result | Death = worker.call(self._work, item)
                if not isinstance(result, Death):
                    break
            return result
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False
        self._starting = threading.Lock()

    def call(self, work: Callable[[Any], Any], item: object) -> Any:
        with self._starting:
            if self._dismissed:
                return Death(0)
            process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps((work, item)))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.bury()
            return Death(process.returncode)

    def dismiss(self) -> None:
        """End the process at once. What it has journalled is not lost."""
        with self._starting:
            self._dismissed = True
            if self._process:
                self._process.kill()

    def bury(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()


def _start() -> "subprocess.Popen[bytes]":
    search_path = os.pathsep.join(entry for entry in sys.path if entry)
    return subprocess.Popen(
        # -P keeps the user's working folder, and any Python file in it, off the search path.
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**ONE_THREAD, **os.environ, "PYTHONPATH": search_path},
    )


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not break a reply
    calls: SimpleQueue[tuple[Callable[[Any], Any], Any]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(orders))
        except EOFError:
            os._exit(0)  # the parent is gone, so nobody waits for the work in hand
        except Exception:
            traceback.print_exc()
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        work, item = calls.get()
        replies.write(pickle.dumps(work(item)))
        replies.flush()


if __name__ == "__main__":
    _serve()
