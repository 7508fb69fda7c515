"""CACHE_ROOT: replies, vectors and extractions, a file each, so that processes need no lock."""

import json
import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.engine.context import Context

log = logging.getLogger(__name__)
Fetch = Callable[[list[str], float], list[bytes | None]]

_elsewhere: ContextVar[Fetch | None] = ContextVar("cache_elsewhere", default=None)


@contextmanager
def reading_from(fetch: Fetch) -> Iterator[None]:
    """Also read another machine's cache. Writing there is left to the caller."""
    token = _elsewhere.set(fetch)
    try:
        yield
    finally:
        _elsewhere.reset(token)


class FileCache:
    """Never fails a run: what cannot be read is a miss, and what cannot be written is dropped.

    A key is a hash. Each file that a run reads or writes is named in its journal, so that purging
    a document can delete the files that come from it.
    """

    def __init__(self, settings: LLMSettings, folder: str = "replies") -> None:
        self._root = settings.cache_root if settings.cache_enabled else None
        self._folder = folder
        self._warned = False

    def get(
        self, ctx: Context | None, keys: Sequence[str], max_age: float = math.inf
    ) -> list[bytes | None]:
        """`max_age` is in seconds."""
        if self._root is None:
            return [None] * len(keys)
        files = list(map(self._file, keys))
        found = self.read(files, max_age)
        if None in found and (fetch := _elsewhere.get()):
            found = [
                here or there for here, there in zip(found, fetch(files, max_age), strict=True)
            ]
        if ctx and (used := [file for file, content in zip(files, found, strict=True) if content]):
            ctx.record("cache_entry", files=used)
        return found

    def put(self, ctx: Context | None, entries: Mapping[str, bytes]) -> None:
        files = {self._file(key): content for key, content in entries.items()}
        if ctx and self._root and files:
            # Named first: a crash must not leave a file that no journal knows of.
            ctx.record("cache_entry", files=list(files))
        self.write(files)

    async def recall(
        self,
        ctx: Context,
        kind: str,
        request: object,
        keys: Sequence[str],
        max_age: float = math.inf,
    ) -> list[str | None]:
        """`get` as an effect, so that a replay needs no cache."""

        async def look_up() -> bytes:
            return json.dumps(list(map(as_text, self.get(ctx, keys, max_age)))).encode()

        return list(json.loads(await ctx.effect(kind, request, look_up)))

    async def remember(
        self, ctx: Context, kind: str, request: object, entries: Mapping[str, bytes]
    ) -> None:
        """`put` as an effect, so that a replay writes nothing."""

        async def store() -> bytes:
            self.put(ctx, entries)
            return b""

        await ctx.effect(kind, request, store)

    def read(self, files: Sequence[str], max_age: float) -> list[bytes | None]:
        def content(file: str) -> bytes | None:
            with suppress(OSError):
                if self._root and time.time() - (self._root / file).stat().st_mtime <= max_age:
                    return (self._root / file).read_bytes()
            return None

        return list(map(content, files))

    def write(self, files: Mapping[str, bytes]) -> None:
        if self._root is None:
            return
        try:
            for file, content in files.items():
                write_atomically(self._root / file, content)
        except StorageError as error:
            if not self._warned:
                self._warned = True
                log.warning("Nothing is cached (%s); check CACHE_ROOT", error.cause)

    def _file(self, key: str) -> str:
        digest = key.removeprefix("sha256:")
        return f"{self._folder}/{digest[:2]}/{digest[2:]}"


def as_text(content: bytes | None) -> str | None:
    with suppress(UnicodeDecodeError):
        return content.decode() if content else None
    return None
