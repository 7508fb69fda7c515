"""An input as bytes: checked against the size limit and loaded with its pictures."""

import html
import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal
from urllib.parse import unquote

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.core.models.base import Frozen
from ayextractor.readers.archives import (
    MEGABYTE,
    is_hidden,
    is_picture_name,
    natural_key,
    pack_pictures,
)
from ayextractor.readers.encoding import HEAD_BYTES, decode_text, wide_encoding
from ayextractor.readers.formats import TEXT_FORMATS, format_of, is_picture
from ayextractor.readers.reading import ReadOptions

MAX_ATTACHMENTS = 500
SAMPLE_SLICES = 10

_PICTURE_LINK = re.compile(
    r"""(?:\]\(\s?|\]:\s?|\bsrc=)(?:<([^<>\n]{1,500})>|"([^"\n]{1,500})"|'([^'\n]{1,500})'"""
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


def load_source(path: Path | list[Path], options: ReadOptions) -> Source:
    """Load a file, or a list or folder of pictures as one document."""
    with explained_os_errors():
        if isinstance(path, list):
            if len(path) == 1:
                return load_source(path[0], options)
            return _load_pictures(path, options)
        if path.is_dir():
            files = [file for file in _visible_entries(path) if not file.is_dir()]
            return _load_pictures(files, options, name=path.resolve().name)
        return _load_file(path, options)


def check_source(source: Source, options: ReadOptions) -> Source:
    """Apply to a caller's bytes the checks that a file goes through."""
    _check_size(sum(map(len, source.attachments.values())), options)
    return _fitted(source, io.BytesIO(source.content), len(source.content), options)


def picture_key(address: str) -> str:
    """One spelling for the ways in which a page can write the same relative path."""
    return unquote(re.split("[?#]", address.strip())[0]).replace("\\", "/").removeprefix("./")


def _load_file(path: Path, options: ReadOptions) -> Source:
    size = _file_size(path)
    with path.open("rb") as stream:
        source = _fitted(Source(filename=_printable(path.name), content=b""), stream, size, options)
    if not _may_show_pictures(path):
        return source
    attachments: dict[str, bytes] = {}
    room = _size_limit(options)
    for key, picture in _linked_pictures(path, source.content).items():
        with suppress(OSError):
            if picture.stat().st_size <= room and is_picture(content := picture.read_bytes()):
                attachments[key] = content
                room -= len(content)
    return source.model_copy(update={"attachments": attachments})


def _load_pictures(paths: list[Path], options: ReadOptions, name: str = "") -> Source:
    if not paths:
        raise UnreadableDocument("the folder or list of pictures is empty")
    _check_size(sum(map(_file_size, paths)), options)
    pictures = []
    for path in paths:
        if not is_picture(content := path.read_bytes()):
            raise UnreadableDocument(
                f"only pictures make one document together, and {_printable(path.name)} is not one",
                fix="pass the files one by one, or use `batch` for a folder of documents",
            )
        pictures.append((path.suffix.lower() if is_picture_name(path.name) else ".png", content))
    filename = f"{_printable(name or paths[0].stem)}.zip"
    return Source(filename=filename, content=pack_pictures(pictures))


def _file_size(path: Path) -> int:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableDocument("this is not a regular file", fix="save its content to a file")
    return status.st_size


def _fitted(source: Source, stream: BinaryIO, size: int, options: ReadOptions) -> Source:
    """The source with as much of the stream as the size limit allows."""
    if not size:
        raise UnreadableDocument("the file is empty")
    limit = _size_limit(options)
    if size <= limit:
        return source.model_copy(update={"content": stream.read(limit)})
    head = stream.read(HEAD_BYTES)
    if options.oversize == "reject" or not _is_plain_text(head, source):
        raise _too_large(size, options)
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


def _check_size(size: int, options: ReadOptions) -> None:
    if size > _size_limit(options):
        raise _too_large(size, options)


def _too_large(size: int, options: ReadOptions) -> DocumentTooLarge:
    return DocumentTooLarge(
        f"the file is {size / MEGABYTE:.4g} MB, over the size limit of {options.max_size_mb:g} MB",
        fix="raise MAX_DOCUMENT_SIZE_MB or split the file",
    )


def _may_show_pictures(path: Path) -> bool:
    return TEXT_FORMATS.get(path.suffix.lower()[1:]) in ("md", "html")


def _linked_pictures(page: Path, content: bytes) -> dict[str, Path]:
    """The pictures that a page refers to, as far as they lie inside its own folder."""
    folder = page.parent.resolve()
    links = _PICTURE_LINK.finditer(decode_text(content))
    keys = dict.fromkeys(picture_key(html.unescape(link[link.lastindex or 0])) for link in links)
    found: dict[str, Path] = {}
    for key in filter(is_picture_name, keys):
        if key.startswith("/") or ":" in key or len(found) == MAX_ATTACHMENTS:
            continue
        with suppress(OSError, ValueError, RuntimeError):
            picture = (folder / key).resolve()
            if picture.is_relative_to(folder) and picture.is_file():
                found[key] = picture
    return found


def pictures_shown_by(file: Path) -> list[Path]:
    with suppress(OSError):
        if _may_show_pictures(file) and file.is_file():
            with file.open("rb") as stream:
                content = stream.read(_size_limit(ReadOptions()))
            return list(_linked_pictures(file, content).values())
    return []


def _visible_entries(folder: Path) -> list[Path]:
    return sorted((p for p in folder.iterdir() if not is_hidden(p.name)), key=path_order)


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
