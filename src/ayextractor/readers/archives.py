"""Zip and tar files, opened within the limits on expansion."""

import io
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import BinaryIO

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.token_limit import refuse_dense_markup

MEGABYTE = 1024 * 1024
MAX_MEMBERS = 50_000
PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif")
ZIP_SIGNATURE = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""The start of Office 97-2003 files, Outlook messages and encrypted Office files."""

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "comicinfo.xml", "__macosx")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED_FLAG, _UTF8_FLAG = 1, 0x800
_LONG_ENTRY_BYTES = 400


class Package:
    """A zip file whose members are found by name in any letter case."""

    def __init__(self, content: bytes, options: ReadOptions) -> None:
        self._zip = open_zip(content)
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        check_expansion(sum(member.file_size for member in members), len(members), options)
        self._options = options
        self._size_read = 0
        self._tags_read = 0
        self.names = [member.filename for member in members]
        self._members = {_folded(member.filename): member for member in members}
        self._members.update({member.filename: member for member in members})

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str) -> bytes | None:
        member = self._members.get(name) or self._members.get(_folded(name))
        if member is None:
            return None
        # A member that is read many times counts each time.
        self._size_read += member.file_size
        check_expansion(self._size_read, 0, self._options)
        content = read_member(self._zip, member)
        if not is_picture_name(name):
            self._tags_read += content.count(b"<")
            refuse_dense_markup(self._tags_read, self._options)
        return content


def open_zip(content: bytes | BinaryIO) -> zipfile.ZipFile:
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    try:
        # `ZipFile` loads the whole list of members, and has no public way to ask for its size.
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        entries, list_bytes = end[4:6] if end else (0, 0)
        check_expansion(0, max(entries, list_bytes // _LONG_ENTRY_BYTES), ReadOptions())
        return zipfile.ZipFile(stream)
    except _ZIP_ERRORS as error:
        raise damaged() from error


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if is_encrypted(member):
        raise UnreadableDocument("the archive is encrypted", fix="unpack it first")
    # Only these two methods stop at the size that the directory declares, true or not.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableDocument("the zip file's compression is unusual", fix="unpack it first")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _ZIP_ERRORS as error:
        raise damaged() from error


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED_FLAG)


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without saying so."""
    with suppress(UnicodeError):
        if not member.flag_bits & _UTF8_FLAG:
            return member.filename.encode("cp437").decode()
    return member.filename


def pack_pictures(pictures: list[tuple[str, bytes]]) -> bytes:
    """A zip file that depends only on the pictures, their extensions and their order."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, (extension, picture) in enumerate(pictures, 1):
            member = zipfile.ZipInfo(f"page-{number:05}{extension}")
            member.create_system = 0
            archive.writestr(member, picture)
    return buffer.getvalue()


def unpack_pictures(content: bytes, options: ReadOptions) -> list[bytes]:
    """The pictures of a zip or tar file that holds nothing else, in natural order."""
    if content.startswith(ZIP_SIGNATURE):
        package = Package(content, options)
        members = {name: package.read(name) or b"" for name in package.names if _is_page(name)}
    else:
        members = dict(_tar_pictures(content, options))
    if not members:
        raise UnreadableDocument("the archive is empty")
    return [members[name] for name in sorted(members, key=natural_key)]


def first_tar_file(content: bytes) -> str | None:
    """The name of the first visible file, if the bytes are a tar archive, compressed or not."""
    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r|*") as archive:
            for member in archive:
                if member.isfile() and not is_hidden(member.name):
                    return member.name
                if member.offset_data + member.size > MEGABYTE:
                    break
    except (tarfile.TarError, EOFError):
        pass
    return None


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(PICTURE_EXTENSIONS)


def is_hidden(name: str) -> bool:
    """Whether a path leads to a hidden file, a lock file or one that the system keeps."""
    parts = PurePosixPath(name.lower()).parts
    return any(part.startswith((".", "~$")) or part in _SYSTEM_FILES for part in parts)


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sort `page2` before `page10`, whatever the letter case."""
    pieces = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


def _tar_pictures(content: bytes, options: ReadOptions) -> Iterator[tuple[str, bytes]]:
    size = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r|*") as archive:
            for count, member in enumerate(archive, 1):
                size += member.size
                check_expansion(size, count, options)
                if member.isfile() and _is_page(member.name):
                    stream = archive.extractfile(member)
                    yield member.name, stream.read() if stream else b""
    except (tarfile.TarError, EOFError) as error:
        raise damaged() from error


def _is_page(name: str) -> bool:
    if not is_hidden(name) and not is_picture_name(name):
        raise UnreadableDocument(
            "the archive holds other files than pictures", fix="unpack it and pass the folder"
        )
    return not is_hidden(name)


def check_size(size: int, options: ReadOptions) -> None:
    if size > options.max_size_mb * MEGABYTE:
        raise DocumentTooLarge(
            f"the file is {size / MEGABYTE:.4g} MB, "
            f"over the size limit of {options.max_size_mb:g} MB",
            fix="raise MAX_DOCUMENT_SIZE_MB or split the file",
        )


def check_expansion(size: int, members: int, options: ReadOptions) -> None:
    if size > options.max_archive_mb * MEGABYTE:
        raise DocumentTooLarge(
            f"the file unpacks to more than the limit of {options.max_archive_mb:g} MB",
            fix="raise MAX_ARCHIVE_SIZE_MB if you trust it",
        )
    if members > MAX_MEMBERS:
        raise DocumentTooLarge(f"the archive holds more than {MAX_MEMBERS:,} files", fix="split it")


def check_time(started: float, options: ReadOptions) -> None:
    """Enforce the time limit on a listing, which runs in this process, from a `thread_time`."""
    if time.thread_time() - started > options.timeout_seconds:
        raise DocumentTooLarge(
            f"listing what the file holds took more than {options.timeout_seconds:g} seconds",
            fix="raise READ_TIMEOUT_SECONDS if the file is sound",
        )


def _folded(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").casefold()


def refuse_encrypted_odf(package: Package) -> None:
    if b"encryption-data" in (package.read("META-INF/manifest.xml") or b""):
        raise protected()


def protected() -> UnreadableDocument:
    return UnreadableDocument(
        "the file is encrypted", fix="save a copy that is not protected by a password"
    )


def damaged() -> UnreadableDocument:
    return UnreadableDocument("the file is damaged or cut short", fix="save or download it again")
