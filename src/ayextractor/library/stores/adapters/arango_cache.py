"""ArangoDB as the cache of fingerprints: a collection for each library."""

from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library.near_duplicates import (
    BUCKET_CANDIDATES,
    CacheEntry,
    CacheLookupResult,
    best_match,
    buckets_of,
)
from ayextractor.library.stores.adapters.arango import ArangoConnection
from ayextractor.library.stores.cache_store import BaseCacheStore
from ayextractor.library.stores.connection import required_address
from ayextractor.library.stores.naming import key_of, library_name

CANDIDATES = (
    "FOR bucket IN @buckets RETURN"
    " (FOR d IN @@collection FILTER bucket IN d.buckets SORT d.rank LIMIT @limit RETURN d._key)"
)


class ArangoCacheStore(BaseCacheStore):
    def __init__(self, root: Path, settings: Settings) -> None:
        self._thresholds = settings
        self._collection = f"{library_name(root)}_fingerprints"
        self._connection = ArangoConnection(
            required_address(settings, "cache_arangodb_url"),
            settings.store_timeout_seconds,
            [{"name": self._collection, "indexed": "buckets[*]"}],
            database=settings.cache_arangodb_database,
        )

    async def get(self, key: str) -> CacheEntry | None:
        return next(iter(await self._entries([key_of(key)])), None)

    async def put(self, key: str, entry: CacheEntry) -> None:
        document = {
            "_key": key_of(key),
            # The server sorts text by a language's rules, and these digits as every store does.
            "rank": key.encode().hex(),
            "buckets": _buckets(entry.fingerprint),
            "entry": entry.model_dump(mode="json"),
        }
        await self._connection.write(self._collection, [document])

    async def delete(self, key: str) -> None:
        query = "FOR d IN @@collection FILTER d._key == @key REMOVE d IN @@collection"
        await self._connection.select(query, collection=self._collection, key=key_of(key))

    async def lookup_fingerprint(self, fingerprint: DocumentFingerprint) -> CacheLookupResult:
        shared = await self._connection.select(
            CANDIDATES,
            collection=self._collection,
            buckets=_buckets(fingerprint),
            limit=BUCKET_CANDIDATES,
        )
        entries = await self._entries(sorted({key for keys in shared for key in keys}))
        return best_match(fingerprint, entries, self._thresholds)

    async def list_entries(self) -> list[CacheEntry]:
        query = "FOR d IN @@collection SORT d.rank RETURN d.entry"
        found = await self._connection.select(query, collection=self._collection)
        return [*map(CacheEntry.model_validate, found)]

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _entries(self, keys: list[str]) -> list[CacheEntry]:
        query = "FOR d IN @@collection FILTER d._key IN @keys RETURN d.entry"
        found = await self._connection.select(query, collection=self._collection, keys=keys)
        return [*map(CacheEntry.model_validate, found)]


def _buckets(fingerprint: DocumentFingerprint) -> list[str]:
    """As text, since the server's indexes round numbers of more than 53 bits."""
    return [*map(str, buckets_of(fingerprint))]
