"""Writing files so that no reader sees half of one, and only their owner sees any.

On Windows a file takes its rights from its folder, and a folder that is made here is its owner's.
"""

import errno
import os
import stat
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from ayextractor.core.errors import CannotWrite

Content = bytes | str | Iterator[bytes]
FILE_MODE, FOLDER_MODE = 0o600, 0o700
OTHERS = stat.S_IRWXG | stat.S_IRWXO
REPLACE_TRIES = 40
REPLACE_WAIT_SECONDS = 0.05


def make_folder(path: Path) -> None:
    """With any parents that are missing. A folder that is there keeps its rights."""
    if not path.is_dir():
        if path.parent != path:
            make_folder(path.parent)
        path.mkdir(FOLDER_MODE, exist_ok=True)


def private(path: str, flags: int) -> int:
    """An `opener` for `open`. It also closes to others a file that was there."""
    descriptor = os.open(path, flags, FILE_MODE)
    with suppress(OSError):
        make_private(Path(path))
    return descriptor


def make_private(path: Path) -> None:
    """Close a file or folder to others. Devices, and disks that keep no rights, are let be."""
    mode = path.stat().st_mode
    if os.name == "nt" or not mode & OTHERS or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        return
    try:
        path.chmod(stat.S_IMODE(mode) & ~OTHERS)
    except OSError:
        with TemporaryFile(dir=path.parent) as probe:
            if not os.fstat(probe.fileno()).st_mode & OTHERS:
                raise


def write_atomically(path: Path, content: Content) -> None:
    """Text is written as UTF-8 with its line ends untouched, on every system."""
    draft = draft_beside(path)
    with writing(path):
        make_folder(path.parent)
        try:
            draft.touch(FILE_MODE, exist_ok=False)
            with draft.open("wb") as file:
                file.writelines(_pieces(content))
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


def write_where_asked(path: Path, content: Content) -> None:
    """Write to a path that a user named, which may be a link, a pipe or a device."""
    if not path.is_symlink() and (path.is_file() or not path.exists()):
        write_atomically(path, content)
        return
    with writing(path), open(path, "wb", opener=private) as file:
        file.writelines(_pieces(content))


def _pieces(content: Content) -> Iterable[bytes]:
    if isinstance(content, str):
        return [content.encode()]
    return [content] if isinstance(content, bytes) else content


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
        raise CannotWrite(
            f"cannot write {path}: {reason}", fix="choose a folder that you may write in"
        ) from error


def disk_full(path: Path) -> CannotWrite:
    return CannotWrite(
        f"cannot write {path}: the disk is full",
        fix="free some space and run the same command, which goes on from the last finished step",
    )
