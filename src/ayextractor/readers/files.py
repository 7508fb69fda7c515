"""Where files are: on the disk, or inside another file."""

import stat
from pathlib import Path
from typing import BinaryIO, Protocol

from ayextractor.core.errors import UnreadableDocument


class Files(Protocol):
    def size(self, path: Path) -> int: ...
    def open(self, path: Path) -> BinaryIO: ...
    def is_folder(self, path: Path) -> bool: ...
    def files_in(self, folder: Path) -> list[Path]: ...
    def resolved(self, path: Path) -> Path: ...
    def __hash__(self) -> int: ...
    def version(self, path: Path) -> object:
        """Changes when the file does, or the folder's list of files."""


class _Disk:
    def size(self, path: Path) -> int:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableDocument("this is not a regular file", fix="save its content to a file")
        return status.st_size

    def open(self, path: Path) -> BinaryIO:
        return path.open("rb")

    def is_folder(self, path: Path) -> bool:
        return path.is_dir()

    def files_in(self, folder: Path) -> list[Path]:
        return [path for path in folder.iterdir() if not path.is_dir()]

    def resolved(self, path: Path) -> Path:
        return path.resolve()

    def version(self, path: Path) -> object:
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


DISK: Files = _Disk()
