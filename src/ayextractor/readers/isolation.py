"""Run a reader in a process of its own, so that a file that hangs or crashes it fails alone."""

import faulthandler
import os
import pickle
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from ayextractor.core.child_processes import start_child, take_pipes
from ayextractor.core.errors import AyExtractorError, DocumentTooLarge, UnreadableDocument

Result = TypeVar("Result")

GRACE_SECONDS = 5
"""How long after its time limit a child ends itself, should its parent be gone."""
_DAMAGED_FIX = "save or download it again"


def run_isolated(task: Callable[[], Result], timeout: float) -> Result:
    """Call a picklable task in a child. It travels by pipe, so no password shows in `ps`."""
    started = time.monotonic()
    with start_child(__name__, is_quiet=True) as child:
        reply = _exchange(child, pickle.dumps((task, timeout)), timeout)
    try:
        outcome = pickle.loads(reply)
    except (EOFError, pickle.UnpicklingError):
        if time.monotonic() - started >= timeout:
            raise UnreadableDocument(
                f"reading took more than {timeout:g} seconds",
                fix="raise READ_TIMEOUT_SECONDS if the file is sound",
            ) from None
        raise UnreadableDocument(
            "the file crashed its reader and is probably damaged", fix=_DAMAGED_FIX
        ) from None
    if isinstance(outcome, AyExtractorError):
        raise outcome
    return cast(Result, outcome)


@contextmanager
def refusing_on_failure() -> Iterator[None]:
    """Whatever a parser raises on a file's bytes is that file's failure."""
    try:
        yield
    except AyExtractorError:
        raise
    except (MemoryError, RecursionError) as error:
        raise DocumentTooLarge("the file is too large or too deeply nested to read") from error
    except Exception as error:
        cause = f"the file is probably damaged ({type(error).__name__}: {error})"
        raise UnreadableDocument(cause, fix=_DAMAGED_FIX) from error


def _exchange(child: "subprocess.Popen[bytes]", request: bytes, timeout: float) -> bytes:
    """Keep the child's input open until the end: it takes its closing for the parent's death."""
    assert child.stdin and child.stdout
    alarm = threading.Timer(timeout, child.kill)
    alarm.daemon = True
    alarm.start()
    try:
        with suppress(OSError):
            child.stdin.write(request)
            child.stdin.flush()
        return child.stdout.read()
    finally:
        alarm.cancel()
        child.kill()
        with suppress(OSError):
            child.stdin.close()


def _serve() -> None:
    orders, replies = take_pipes()
    with replies:
        task, timeout = pickle.load(orders)
        threading.Thread(target=_exit_with_parent, args=[orders.fileno()], daemon=True).start()
        # This watchdog fires even while native code holds the interpreter's lock.
        faulthandler.dump_traceback_later(timeout + GRACE_SECONDS, exit=True)
        pickle.dump(_outcome(task), replies)
    os._exit(0)


def _exit_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def _outcome(task: Callable[[], object]) -> object:
    try:
        with refusing_on_failure():
            return task()
    except AyExtractorError as error:
        return error


if __name__ == "__main__":
    _serve()
