"""Locks that the processes which share a library take by name."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ayextractor.core.errors import StorageError
from ayextractor.core.files import FILE_MODE, make_folder, writing

LOCK_POLL_SECONDS = 0.2


def lock_named(root: Path, name: str) -> FileLock:
    """The system frees the lock of a dead process."""
    with suppress(OSError):  # whoever takes the lock meets the error again
        make_folder(root / ".locks")
    return FileLock(root / ".locks" / f"{name}.lock", mode=FILE_MODE, thread_local=False)


@asynccontextmanager
async def locked(root: Path, name: str) -> AsyncIterator[None]:
    lock = lock_named(root, name)
    while not _acquired(lock):
        await asyncio.sleep(LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def is_held(lock: FileLock) -> bool:
    """In a library that may only be read, no lock can be tried, and none counts as held."""
    with suppress(StorageError):
        if not _acquired(lock):
            return True
        lock.release()
    return False


def _acquired(lock: FileLock) -> bool:
    with writing(Path(lock.lock_file)):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
    return True
