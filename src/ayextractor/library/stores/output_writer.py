"""Where a run's files go."""

import asyncio
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from ayextractor.core.errors import StorageError
from ayextractor.core.files import draft_beside, write_atomically, writing


class BaseOutputWriter(ABC):
    """Paths are relative to the library and use `/`."""

    @abstractmethod
    async def write(self, path: str, content: bytes | str) -> None: ...

    @abstractmethod
    async def read(self, path: str) -> bytes:
        """Raise `FileNotFoundError` if there is no such file."""

    @abstractmethod
    async def exists(self, path: str) -> bool: ...

    @abstractmethod
    async def copy(self, src: str, dst: str) -> None:
        """Copy a file or a folder."""

    @abstractmethod
    async def create_symlink(self, target: str, link: str) -> None:
        """Point `link` at `target`, which is relative to the link's folder."""

    @abstractmethod
    async def list_dir(self, path: str) -> list[str]:
        """The names of a folder's files and folders, in order. A missing folder is empty."""

    @abstractmethod
    async def delete(self, path: str) -> None:
        """Delete a file or a folder, if it is there."""

    async def upload(self, folder: str, files: Mapping[str, Path]) -> None:
        """Write files of this machine into a folder, under these names."""
        for name, file in files.items():
            await self.write(f"{folder}/{name}", await asyncio.to_thread(file.read_bytes))

    async def aclose(self) -> None:  # noqa: B027 (not every writer holds a connection)
        """Let go of any connection."""


def check_inside(path: str) -> str:
    if Path(path).anchor or path.startswith("/") or ".." in Path(path).parts:
        raise StorageError(f"{path!r} is outside the library")
    return path


class LocalWriter(BaseOutputWriter):
    def __init__(self, root: Path) -> None:
        self._root = root

    async def write(self, path: str, content: bytes | str) -> None:
        await asyncio.to_thread(write_atomically, self._at(path), content)

    async def read(self, path: str) -> bytes:
        return await asyncio.to_thread(self._at(path).read_bytes)

    async def exists(self, path: str) -> bool:
        return self._at(path).exists()

    async def copy(self, src: str, dst: str) -> None:
        if not self._at(src).is_dir():
            await self.write(dst, await self.read(src))
            return
        with writing(self._at(dst)):
            await asyncio.to_thread(
                shutil.copytree, self._at(src), self._at(dst), dirs_exist_ok=True
            )

    async def create_symlink(self, target: str, link: str) -> None:
        """Where links are not allowed, as on most Windows accounts, a file holds the target."""
        path = self._at(link)
        draft = draft_beside(path)
        with writing(path):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)  # what copying a library with links followed leaves here
            try:
                draft.symlink_to(Path(target), target_is_directory=True)
                draft.replace(path)
            except (OSError, NotImplementedError):
                draft.unlink(missing_ok=True)
                path.unlink(missing_ok=True)
                write_atomically(path, f"{target}\n")

    async def list_dir(self, path: str) -> list[str]:
        return sorted(entry.name for entry in self._at(path).glob("*"))

    async def delete(self, path: str) -> None:
        found = self._at(path)
        with writing(found):
            if found.is_dir() and not found.is_symlink():
                await asyncio.to_thread(shutil.rmtree, found)
            else:
                found.unlink(missing_ok=True)

    def _at(self, path: str) -> Path:
        return self._root / check_inside(path)
