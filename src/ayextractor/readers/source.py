"""An input as bytes: checked against the size limit and loaded with its pictures."""

import html
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal
from urllib.parse import unquote

from pydantic import Field

from ayextractor.core.encoding import HEAD_BYTES, decode_text, wide_encoding
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models.base import Frozen
from ayextractor.readers.archives import (
    MEGABYTE,
    check_size,
    is_hidden,
    is_picture_name,
    natural_key,
    pack_pictures,
)
from ayextractor.readers.containers import files_around, open_container
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.formats import (
    MAIL_FORMATS,
    TEXT_FORMATS,
    container_format,
    format_of,
    is_picture,
    not_one_document,
)
from ayextractor.readers.isolation import refusing_on_failure
from ayextractor.readers.reading import ReadOptions

MAX_ATTACHMENTS = 500
MAX_LINKS = 50_000
SAMPLE_SLICES = 10

_PICTURE_LINK = re.compile(
    r"(?:\]\(\s?|\]:\s?|\bsrc=|\b(?:image|figure):: +)"
    r"""(?:<([^<>\n]{1,500})>|"([^"\n]{1,500})"|'([^'\n]{1,500})'"""
    r"""|((?:[^\s()<>]|\([^\s()]{0,20}\)){1,500}))""",
    re.IGNORECASE,
)


class Source(Frozen):
    """All that is needed to read a document again."""

    filename: str
    content: bytes
    declared_format: str | None = None
    attachments: dict[str, bytes] = {}
    """The pictures that a Markdown or HTML file shows, by `picture_key` of their address."""
    shortened: Literal["truncate", "sample"] | None = None
    """How a text file over the size limit was cut."""
    repeated_quotes: list[str] = Field(default=[], exclude_if=lambda keys: not keys)
    """Of a message, the keys of the quoted blocks that an earlier message beside it holds."""

    def picture(self, address: str) -> bytes | None:
        return self.attachments.get(picture_key(address))


def load_source(
    path: Path | list[Path], options: ReadOptions, files: Files = DISK, with_folder: bool = False
) -> Source:
    """Load a file, a member of a container, or a list or folder of pictures as one document.

    `with_folder` says that the files beside it are read too, as a container's members always are.
    """
    with explained_os_errors():
        if isinstance(path, list):
            if len(path) == 1:
                return load_source(path[0], options)
            return _load_pictures(path, files, options)
        files = files_around(path, options, files)
        if files.is_folder(path):
            pages = sorted(
                (p for p in files.files_in(path) if not is_hidden(p.name)), key=path_order
            )
            return _load_pictures(pages, files, options, name=files.resolved(path).name)
        return _load_file(path, files, options, with_folder or files is not DISK)


def check_source(source: Source, options: ReadOptions) -> Source:
    """Apply to a caller's bytes the checks that a file goes through."""
    check_size(sum(map(len, source.attachments.values())), options)
    return _fitted(source, io.BytesIO(source.content), len(source.content), options)


def picture_key(address: str) -> str:
    """One spelling for the ways in which a page can write the same relative path."""
    return unquote(re.split("[?#]", address.strip())[0]).replace("\\", "/").removeprefix("./")


def _load_file(path: Path, files: Files, options: ReadOptions, with_folder: bool) -> Source:
    size = files.size(path)
    if files is not DISK:
        check_size(size, options)
    with files.open(path) as stream:
        kind = container_format(stream, path.name)
        if kind and kind not in MAIL_FORMATS:
            open_container(path, files, options)  # It may be damaged, encrypted or over a limit.
            raise not_one_document(kind)
        stream.seek(0)
        source = _fitted(Source(filename=_printable(path.name), content=b""), stream, size, options)
    if kind:
        return _as_mail(source, path if with_folder else None, files, options)
    if not _may_show_pictures(path):
        return source
    attachments: dict[str, bytes] = {}
    room = _size_limit(options)
    for key, picture in _linked_pictures(path, files, source.content).items():
        with suppress(OSError, UnreadableDocument):
            if files.size(picture) <= room and is_picture(content := _read(picture, files)):
                attachments[key] = content
                room -= len(content)
    return source.model_copy(update={"attachments": attachments})


@refusing_on_failure()
def _as_mail(source: Source, path: Path | None, files: Files, options: ReadOptions) -> Source:
    from ayextractor.readers.mail.messages import without_attachments
    from ayextractor.readers.mail.threads import repeated_quotes

    content = without_attachments(source.content)
    quotes = repeated_quotes(path, content, files, options) if path else []
    return source.model_copy(update={"content": content, "repeated_quotes": quotes})


def _load_pictures(paths: list[Path], files: Files, options: ReadOptions, name: str = "") -> Source:
    if not paths:
        raise UnreadableDocument("the folder or list of pictures is empty")
    check_size(sum(map(files.size, paths)), options)
    pictures = []
    for path in paths:
        if not is_picture(content := _read(path, files)):
            raise UnreadableDocument(
                f"only pictures make one document together, and {_printable(path.name)} is not one",
                fix="pass the files one by one, or use `batch` for a folder of documents",
            )
        pictures.append((path.suffix.lower() if is_picture_name(path.name) else ".png", content))
    filename = f"{_printable(name or paths[0].stem)}.zip"
    return Source(filename=filename, content=pack_pictures(pictures))


def _read(path: Path, files: Files) -> bytes:
    with files.open(path) as stream:
        return stream.read()


def _fitted(source: Source, stream: BinaryIO, size: int, options: ReadOptions) -> Source:
    """The source with as much of the stream as the size limit allows."""
    if not size:
        raise UnreadableDocument("the file is empty")
    limit = _size_limit(options)
    if size <= limit:
        return source.model_copy(update={"content": stream.read(limit)})
    head = stream.read(HEAD_BYTES)
    if options.oversize == "reject" or not _is_plain_text(head, source):
        check_size(size, options)
    slices = SAMPLE_SLICES if options.oversize == "sample" else 1
    content = b"".join(_whole_lines(stream, size, limit, slices, wide_encoding(head) or "ascii"))
    return source.model_copy(update={"content": content, "shortened": options.oversize})


def _is_plain_text(head: bytes, source: Source) -> bool:
    with suppress(UnreadableDocument):
        return format_of(head, source.filename, source.declared_format) in ("txt", "md")
    return False


def _whole_lines(
    stream: BinaryIO, size: int, limit: int, slices: int, encoding: str
) -> Iterator[bytes]:
    """Evenly spread stretches of a text, each cut at line ends and closed by a blank line."""
    newline = "\n".encode(encoding)
    length = max(limit // slices - 2 * len(newline), 0)
    for index in range(slices):
        start = (size - length) * index // max(slices - 1, 1)
        stream.seek(start + -start % len(newline))
        piece = stream.read(length)
        first = piece.find(newline) if index else 0
        last = piece.rfind(newline) if start + length < size else len(piece)
        if not 0 <= first < last:
            first, last = 0, len(piece)
        yield piece[first - first % len(newline) : last - last % len(newline)] + newline * 2


def _size_limit(options: ReadOptions) -> int:
    return int(options.max_size_mb * MEGABYTE)


def _may_show_pictures(path: Path) -> bool:
    return TEXT_FORMATS.get(path.suffix.lower()[1:]) in ("md", "html", "rst")


def _linked_pictures(page: Path, files: Files, content: bytes) -> dict[str, Path]:
    """The pictures that a page refers to, as far as they lie inside its own folder."""
    folder = files.resolved(page.parent)
    links = islice(_PICTURE_LINK.finditer(decode_text(content)), MAX_LINKS)
    keys = dict.fromkeys(picture_key(html.unescape(link[link.lastindex or 0])) for link in links)
    found: dict[str, Path] = {}
    for key in filter(is_picture_name, keys):
        if key.startswith("/") or ":" in key or len(found) == MAX_ATTACHMENTS:
            continue
        with suppress(OSError, ValueError, RuntimeError, UnreadableDocument):
            picture = files.resolved(folder / key)
            if picture.is_relative_to(folder) and files.size(picture):
                found[key] = picture
    return found


def pictures_shown_by(file: Path, files: Files, options: ReadOptions) -> list[Path]:
    with suppress(OSError, UnreadableDocument):
        if _may_show_pictures(file) and files.size(file) <= _size_limit(options):
            return list(_linked_pictures(file, files, _read(file, files)).values())
    return []


def path_order(path: Path) -> list[tuple[list[str | int], str]]:
    return [natural_key(part) for part in path.parts]


def _printable(name: str) -> str:
    """A file's name without the lone surrogates that stand for undecodable bytes."""
    return decode_text(os.fsencode(name)) if re.search("[\ud800-\udfff]", name) else name


@contextmanager
def explained_os_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UnreadableDocument("the file does not exist", fix="check the path") from error
    except OSError as error:
        cause = f"the file cannot be read ({(error.strerror or str(error)).lower()})"
        raise UnreadableDocument(cause, fix="check the path and its permissions") from error
