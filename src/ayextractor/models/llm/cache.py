"""Replies kept on disk, a file each, so that processes share them without a lock."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import content_hash
from ayextractor.engine.context import Context

log = logging.getLogger(__name__)

FOLDER = "replies"

Fetch = Callable[[list[str]], list[str | None]]
_elsewhere: ContextVar[Fetch | None] = ContextVar("replies_elsewhere", default=None)


@contextmanager
def reading_from(fetch: Fetch) -> Iterator[None]:
    """Read replies from another machine's cache. Writing them there is left to the caller."""
    token = _elsewhere.set(fetch)
    try:
        yield
    finally:
        _elsewhere.reset(token)


def read_replies(root: Path, files: Sequence[str]) -> list[str | None]:
    return [_read(root / file) for file in files]


class ReplyCache:
    """Never fails a run: what cannot be read is a miss, and what cannot be written is let go.

    Each file that a run reads or writes is named in its journal, so that purging the document can
    delete the replies that quote it.
    """

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._warned = False

    def get(self, ctx: Context, keys: Sequence[Any]) -> list[str | None]:
        if self._root is None:
            return [None] * len(keys)
        files = [_file(key) for key in keys]
        texts = read_replies(self._root, files)
        if None in texts and (fetch := _elsewhere.get()):
            texts = [here or there for here, there in zip(texts, fetch(files), strict=True)]
        if found := [file for file, text in zip(files, texts, strict=True) if text is not None]:
            ctx.record("cache_entry", files=found)
        return texts

    def put(self, ctx: Context, entries: Sequence[tuple[Any, str]]) -> None:
        if self._root is None or not entries:
            return
        texts = {_file(key): text for key, text in entries}
        # Named first: a crash must not leave a file that no journal knows of.
        ctx.record("cache_entry", files=list(texts))
        try:
            for file, text in texts.items():
                write_atomically(self._root / file, text)
        except StorageError as error:
            if not self._warned:
                self._warned = True
                log.warning("Model replies are not cached (%s); check CACHE_ROOT", error.cause)


def _file(key: Any) -> str:
    digest = content_hash(key).removeprefix("sha256:")
    return f"{FOLDER}/{digest[:2]}/{digest[2:]}"


def _read(path: Path) -> str | None:
    try:
        return path.read_bytes().decode()
    except (OSError, UnicodeDecodeError):
        return None
