"""Zip files, mailboxes and messages as folders: `files.zip/plan.pdf` is a path like any other.

Nothing is unpacked to disk, so a member's name cannot lead anywhere and no copy is left behind.
"""

import io
import mmap
import os
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple, cast

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.archives import (
    check_expansion,
    check_size,
    damaged,
    is_encrypted,
    member_name,
    open_zip,
    read_member,
)
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.formats import container_format
from ayextractor.readers.isolation import refusing_on_failure
from ayextractor.readers.reading import ReadOptions

MAX_DEPTH = 5
"""Enough for a zip file in a message that is forwarded in a mailbox that is zipped."""
MAX_NAME_CHARACTERS = 200
MAX_PATH_PARTS = 50

_ANY_SIZE = ReadOptions(max_size_mb=1000, max_archive_mb=1_000_000)
"""For a container that was read before, perhaps under raised limits."""
_UNSAFE = re.compile(r'[\0-\x1f\x7f/\\:*?"<>|\ud800-\udfff]')


class Member(NamedTuple):
    parts: list[str]
    size: int
    read: Callable[[], bytes]


class Container:
    """Each member has a path of its own, even where their names are the same or unusable."""

    def __init__(self, path: Path, format_name: str, members: Iterable[Member], depth: int) -> None:
        self.path, self.format, self.depth = path, format_name, depth
        self.members: dict[Path, Member] = {}
        self.folders: dict[Path, list[Path]] = defaultdict(list)
        uses: dict[str, int] = defaultdict(int)
        for member in members:
            last = member.parts[-MAX_PATH_PARTS:]
            parts = [_UNSAFE.sub("_", part).strip()[-MAX_NAME_CHARACTERS:] for part in last]
            own = PurePath(*(part for part in parts if part.strip(".")))
            wanted = place = path / (own if own.name else "file")
            while uses[str(place).casefold()]:
                uses[str(wanted).casefold()] += 1
                place = wanted.with_stem(f"{wanted.stem} ({uses[str(wanted).casefold()]})")
            uses[str(place).casefold()] = 1
            self.members[place] = member
            self.folders[place.parent].append(place)

    @property
    def is_document(self) -> bool:
        """Whether it has a text of its own beside its members."""
        return self.format in ("eml", "msg")

    def size(self, path: Path) -> int:
        return self._member(path).size

    def open(self, path: Path) -> BinaryIO:
        return io.BytesIO(self._member(path).read())

    def is_folder(self, path: Path) -> bool:
        return path in self.folders and path not in self.members

    def files_in(self, folder: Path) -> list[Path]:
        return self.folders.get(folder, [])

    def resolved(self, path: Path) -> Path:
        return Path(os.path.normpath(path))

    def version(self, path: Path) -> object:
        return None  # A file that changes is opened as another container.

    def _member(self, path: Path) -> Member:
        if path not in self.members:
            raise FileNotFoundError(path)
        return self.members[path]


def in_memory(name: str, content: bytes) -> tuple[Path, Container]:
    """Content that is in no file, with a path to reach it by."""
    files = Container(Path(), "", [Member([PurePath(name).name], len(content), lambda: content)], 0)
    return next(iter(files.members)), files


def files_around(path: Path, options: ReadOptions, files: Files = DISK) -> Files:
    """The innermost container that the path leads through, or else `files`."""
    for parent in reversed(path.parents):
        is_file = parent in files.members if isinstance(files, Container) else parent.is_file()
        if is_file and (inner := open_container(parent, files, options)):
            files = inner
    return files


def outer_file(path: Path) -> Path:
    """The file on disk that holds a member. Any other path is its own."""
    with suppress(OSError):
        if not path.exists():
            return next(filter(Path.is_file, path.parents), path)
    return path


def has_left(member: Path) -> bool:
    """Whether its container no longer holds it. One that cannot be opened tells nothing."""
    with suppress(OSError, UnreadableDocument):
        files = files_around(member, _ANY_SIZE)
        return isinstance(files, Container) and not (
            member in files.members or member in files.folders
        )
    return False


def open_container(path: Path, files: Files, options: ReadOptions) -> Container | None:
    """None for a file of another kind."""
    is_mail = path.suffix.lower() in (".eml", ".msg")
    cached = _open_mail if is_mail else _open_on_disk if files is DISK else _open_nested
    return cached(path, files, files.version(path), options)


def _open_container(path: Path, files: Files, _: object, options: ReadOptions) -> Container | None:
    size = files.size(path)
    depth = files.depth + 1 if isinstance(files, Container) else 1
    if depth > 1:
        check_size(size, options)
    stream = cast(BinaryIO, _Reopened(path)) if files is DISK else files.open(path)
    format_name = container_format(stream, path.name)
    if format_name is None:
        return None
    stream.seek(0)
    if format_name == "zip":
        members = _zipped(stream)
    elif format_name == "mbox":
        check_expansion(size, 0, options)
        members = _messages(stream, path if files is DISK else None, options)
    else:
        check_size(size, options)
        members = _attachments(stream.read())
    check_expansion(sum(member.size for member in members), len(members), options)
    if members and depth > MAX_DEPTH:
        cause = f"archives and messages are nested more than {MAX_DEPTH} deep"
        raise DocumentTooLarge(cause, fix="unpack it first")
    return Container(path, format_name, members, depth)


# A batch comes back to a container for each member, in any order. Of one on disk only the list of
# members is kept; the others hold their bytes.
_open_on_disk = lru_cache(1024)(_open_container)
_open_nested = lru_cache(24)(_open_container)
_open_mail = lru_cache(MAX_DEPTH)(_open_container)


def _zipped(stream: BinaryIO) -> list[Member]:
    archive = open_zip(stream)
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if entries and all(map(is_encrypted, entries)):
        raise UnreadableDocument("the archive is encrypted", fix="unpack it first")
    return [
        Member(re.split(r"[/\\]", member_name(e)), e.file_size, partial(read_member, archive, e))
        for e in entries
    ]


@refusing_on_failure()
def _messages(stream: BinaryIO, file: Path | None, options: ReadOptions) -> list[Member]:
    from ayextractor.readers.mail.mailboxes import find_messages, unescaped

    turn = threading.Lock()

    def read(start: int, end: int) -> bytes:
        with turn:
            stream.seek(start)
            return unescaped(stream.read(end - start))

    with ExitStack() as opened:
        number = opened.enter_context(file.open("rb")).fileno() if file else None
        mapped = None if number is None else mmap.mmap(number, 0, access=mmap.ACCESS_READ)
        content = opened.enter_context(mapped) if mapped else stream.read()
        found = list(find_messages(content, options))
    return [Member([name], end - start, partial(read, start, end)) for name, start, end in found]


@refusing_on_failure()
def _attachments(content: bytes) -> list[Member]:
    from ayextractor.readers.mail.messages import parse_mail, part_content, part_name

    def read(data: bytes, is_cut: bool) -> bytes:
        if is_cut:
            raise damaged()
        return data

    mail = parse_mail(content)
    cut = mail.cut_part
    named = [(part_name(part), part_content(part), part is cut) for part in mail.attachments]
    return [Member([name], len(data), partial(read, data, is_cut)) for name, data, is_cut in named]


class _Reopened(io.RawIOBase):
    """A file that is open only while it is read, so that Windows lets the user move it."""

    def __init__(self, path: Path) -> None:
        self._path, self._at = path, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        at = offset + (0, self._at, whence == os.SEEK_END and self._path.stat().st_size)[whence]
        if at < 0:
            raise OSError("a position before the start of the file")
        self._at = at
        return at

    def read(self, size: int | None = -1) -> bytes:
        with self._path.open("rb") as stream:
            stream.seek(self._at)
            content = stream.read(size)
        self._at += len(content)
        return content
