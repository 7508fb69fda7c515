"""Workers on this machine.

They are started as programs of their own. That works alike on every system, and unlike
`multiprocessing` it never imports the caller's main script.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ayextractor.batch.wire import Owner
from ayextractor.batch.worker import WorkerDied
from ayextractor.core.process_tuning import tune_process

# The workers fill the cores, so threads inside each would only get in one another's way.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ProcessLink:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._reader = ThreadPoolExecutor(1)

    async def ready(self) -> None:
        if self._process is None or self._process.poll() is not None:
            self._bury()
            self._process = _start()

    def send(self, data: bytes) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):  # `receive` reports the death
                pickle.dump(data, self._process.stdin)
                self._process.stdin.flush()

    async def receive(self) -> list[bytes]:
        process = self._process
        assert process and process.stdout
        try:
            return [await asyncio.wrap_future(self._reader.submit(pickle.load, process.stdout))]
        except (OSError, EOFError, pickle.UnpicklingError):
            self._bury()
            raise WorkerDied(f"its worker ended with status {process.returncode}") from None

    def close(self) -> None:
        self._bury()
        self._reader.shutdown(wait=False)

    def _bury(self) -> None:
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


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the parent's pipes from the libraries, which find other files at 0 and 1.

    On Windows, loading a DLL touches standard input, and hangs while a thread waits to read it.
    """
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as null:
        os.dup2(null.fileno(), 0)
    os.dup2(2, 1)  # a library's print must not break a reply
    return orders, replies


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    tune_process()
    orders, replies = _take_pipes()

    def send(data: bytes) -> None:
        try:
            pickle.dump(data, replies)
            replies.flush()
        except OSError:
            os._exit(0)

    def listen() -> None:
        try:
            while True:
                owner.receive(pickle.load(orders))
        except EOFError:
            os._exit(0)  # the parent is gone, so nobody waits for the work in hand
        except Exception:
            traceback.print_exc()
            os._exit(1)

    owner = Owner(send)
    threading.Thread(target=listen, daemon=True).start()
    owner.serve()


if __name__ == "__main__":
    _serve()
