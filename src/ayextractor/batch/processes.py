"""Workers on this machine."""

import asyncio
import os
import pickle
import signal
import subprocess
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ayextractor.batch.wire import Owner
from ayextractor.batch.worker import WorkerDied
from ayextractor.core.child_processes import start_child, take_pipes
from ayextractor.core.process_tuning import tune_process


class ProcessLink:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._reader = ThreadPoolExecutor(1)

    async def ready(self) -> None:
        if self._process is None or self._process.poll() is not None:
            self._reap()
            self._process = start_child(__name__)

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
            self._reap()
            raise WorkerDied(f"its worker ended with status {process.returncode}") from None

    def close(self) -> None:
        self._reap()
        self._reader.shutdown(wait=False)

    def _reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    tune_process()
    orders, replies = take_pipes()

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
