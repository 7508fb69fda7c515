"""Writing files so that no reader sees half of one."""

import errno
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ayextractor.core.errors import StorageError

REPLACE_TRIES = 40
REPLACE_WAIT_SECONDS = 0.05


def write_atomically(path: Path, content: bytes | str) -> None:
    """Text is written as UTF-8 with its line ends untouched, on every system."""
    draft = draft_beside(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            _replace(path, draft)
        finally:
            with suppress(OSError):
                draft.unlink(missing_ok=True)


def _replace(path: Path, draft: Path) -> None:
    """Windows refuses for as long as another process is reading the file."""
    for _ in range(REPLACE_TRIES):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(REPLACE_WAIT_SECONDS)
    draft.replace(path)


def write_where_asked(path: Path, content: bytes | str) -> None:
    """Write to a path that a user named, which may be a link, a pipe or a device."""
    if not path.is_symlink() and (path.is_file() or not path.exists()):
        write_atomically(path, content)
        return
    with writing(path):
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def draft_beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message that says what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)):
            raise disk_full(path) from error
        reason = os.strerror(error.errno).lower() if error.errno else error
        raise StorageError(
            f"cannot write {path}: {reason}", fix="choose a folder that you may write in"
        ) from error


def disk_full(path: Path) -> StorageError:
    return StorageError(
        f"cannot write {path}: the disk is full",
        fix="free some space and run the same command, which goes on from the last finished step",
    )
