"""Where a new document's fingerprints are looked up, to find one that is already analysed."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core.files import write_atomically, writing
from ayextractor.core.format_version import FileDamaged, StoredFile
from ayextractor.core.locks import lock_named
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library import fingerprint_table, index
from ayextractor.library.layout import check_document_id
from ayextractor.library.near_duplicates import (
    BUCKET_CANDIDATES,
    CacheEntry,
    CacheLookupResult,
    best_match,
    buckets_of,
)
from ayextractor.library.stores.connection import SqliteConnection


class BaseCacheStore(ABC):
    """The fingerprints of one library. An entry's key is its document's id."""

    @abstractmethod
    async def get(self, key: str) -> CacheEntry | None: ...

    @abstractmethod
    async def put(self, key: str, entry: CacheEntry) -> None: ...

    @abstractmethod
    async def delete(self, key: str) -> None: ...

    @abstractmethod
    async def lookup_fingerprint(self, fingerprint: DocumentFingerprint) -> CacheLookupResult:
        """The closest entry at the strictest level that has one."""

    @abstractmethod
    async def list_entries(self) -> list[CacheEntry]:
        """In the order of their keys."""

    async def aclose(self) -> None:  # noqa: B027 (not every store holds a connection)
        """Let go of any connection."""


class SqliteCacheStore(BaseCacheStore):
    """The library's own index."""

    def __init__(self, root: Path, thresholds: CorpusSettings) -> None:
        self._read = SqliteConnection(lambda: index.opened(root)).ask
        self._write = SqliteConnection(lambda: index.opened(root, write=True)).ask
        self._thresholds = thresholds

    async def get(self, key: str) -> CacheEntry | None:
        return await self._read(lambda db: fingerprint_table.get(db, key))

    async def put(self, key: str, entry: CacheEntry) -> None:
        await self._write(lambda db: fingerprint_table.put(db, key, entry))

    async def delete(self, key: str) -> None:
        await self._write(lambda db: fingerprint_table.delete(db, key))

    async def lookup_fingerprint(self, fingerprint: DocumentFingerprint) -> CacheLookupResult:
        found = await self._read(lambda db: list(fingerprint_table.candidates(db, fingerprint)))
        return best_match(fingerprint, found, self._thresholds)

    async def list_entries(self) -> list[CacheEntry]:
        return await self._read(fingerprint_table.entries)


class _JsonIndex(StoredFile):
    buckets: dict[int, list[str]] = {}


class JsonCacheStore(BaseCacheStore):
    """`index.json` and a file for each entry. What cannot be read there is a miss."""

    def __init__(self, folder: Path, thresholds: CorpusSettings) -> None:
        self._folder = folder
        self._thresholds = thresholds

    async def get(self, key: str) -> CacheEntry | None:
        with suppress(OSError, ValidationError):
            return CacheEntry.model_validate_json(self._entry_file(key).read_bytes())
        return None

    async def put(self, key: str, entry: CacheEntry) -> None:
        await asyncio.to_thread(self._replace, key, entry)

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(self._replace, key, None)

    async def lookup_fingerprint(self, fingerprint: DocumentFingerprint) -> CacheLookupResult:
        buckets = self._buckets()
        shared = (buckets.get(bucket, []) for bucket in buckets_of(fingerprint))
        keys = sorted({key for keys in shared for key in keys[:BUCKET_CANDIDATES]})
        return best_match(fingerprint, await self._entries(keys), self._thresholds)

    async def list_entries(self) -> list[CacheEntry]:
        return await self._entries(sorted(f.stem for f in self._folder.glob("entries/*.json")))

    async def _entries(self, keys: list[str]) -> list[CacheEntry]:
        return [entry for key in keys if (entry := await self.get(key))]

    def _replace(self, key: str, entry: CacheEntry | None) -> None:
        with writing(self._folder), lock_named(self._folder, "index"):
            buckets = {n: [k for k in keys if k != key] for n, keys in self._buckets().items()}
            if entry is None:
                self._entry_file(key).unlink(missing_ok=True)
            else:
                write_atomically(self._entry_file(key), entry.model_dump_json(indent=2))
                for bucket in buckets_of(entry.fingerprint):
                    buckets[bucket] = sorted([*buckets.get(bucket, []), key])
            filled = _JsonIndex(buckets={n: keys for n, keys in buckets.items() if keys})
            write_atomically(self._folder / "index.json", filled.model_dump_json())

    def _buckets(self) -> dict[int, list[str]]:
        with suppress(FileDamaged):
            return _JsonIndex.read(self._folder / "index.json").buckets
        return {}

    def _entry_file(self, key: str) -> Path:
        return self._folder / "entries" / f"{check_document_id(key)}.json"
