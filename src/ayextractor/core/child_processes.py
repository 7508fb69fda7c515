"""A module of this program in a process of its own, reached by pipes.

That works alike on every system, and unlike `multiprocessing` never imports the caller's script.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

# Children fill the cores, so threads inside each would only get in one another's way.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start_child(module: str, *, is_quiet: bool = False) -> "subprocess.Popen[bytes]":
    search_path = os.pathsep.join(entry for entry in sys.path if entry)
    return subprocess.Popen(
        # -P keeps the user's working folder, and any Python file in it, off the search path.
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if is_quiet else None,
        env={**ONE_THREAD, **os.environ, "PYTHONPATH": search_path},
    )


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In a child, keep the parent's pipes from the libraries, which find other files at 0 and 1.

    On Windows, loading a DLL touches standard input, and hangs while a thread waits to read it.
    """
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as null:
        os.dup2(null.fileno(), 0)
    os.dup2(2, 1)  # a library's print must not break a reply
    return orders, replies
