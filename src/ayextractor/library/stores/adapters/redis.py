"""Redis or Valkey as the cache of fingerprints: a hash of entries, and a sorted set a bucket."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ayextractor.config.settings import Settings
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library.near_duplicates import (
    BUCKET_CANDIDATES,
    CacheEntry,
    CacheLookupResult,
    best_match,
    buckets_of,
)
from ayextractor.library.stores.cache_store import BaseCacheStore
from ayextractor.library.stores.connection import BATCH, LazyConnection, required_address
from ayextractor.library.stores.naming import library_id


class RedisCacheStore(BaseCacheStore):
    def __init__(self, root: Path, settings: Settings) -> None:
        address = required_address(settings, "cache_redis_url")
        timeout = settings.store_timeout_seconds
        connect = partial(
            Redis.from_url,
            settings.cache_redis_url.strip(),
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 1),
        )
        self._connection: LazyConnection[Any] = LazyConnection(
            f"Redis at {address}", lambda: closing(connect()), timeout, [address.password]
        )
        self._thresholds = settings
        self._prefix = f"ayextractor:{library_id(root)}"
        self._entries = f"{self._prefix}:entries"

    async def get(self, key: str) -> CacheEntry | None:
        return await self._connection.ask(lambda redis: _entry(redis.hget(self._entries, key)))

    async def put(self, key: str, entry: CacheEntry) -> None:
        await self._connection.ask(lambda redis: self._replace(redis, key, entry))

    async def delete(self, key: str) -> None:
        await self._connection.ask(lambda redis: self._replace(redis, key, None))

    async def lookup_fingerprint(self, fingerprint: DocumentFingerprint) -> CacheLookupResult:
        def candidates(redis: Any) -> list[CacheEntry]:
            with redis.pipeline(transaction=False) as pipeline:
                for bucket in self._buckets(fingerprint):
                    pipeline.zrange(bucket, 0, BUCKET_CANDIDATES - 1)
                keys = sorted({key for keys in pipeline.execute() for key in keys})
            return [*filter(None, map(_entry, redis.hmget(self._entries, keys)))] if keys else []

        return best_match(fingerprint, await self._connection.ask(candidates), self._thresholds)

    async def list_entries(self) -> list[CacheEntry]:
        found: dict[bytes, bytes] = {}
        cursor = 0

        def next_page(redis: Any) -> int:
            after, page = redis.hscan(self._entries, cursor, count=BATCH)
            found.update(page)
            return int(after)

        while cursor := await self._connection.ask(next_page):
            pass
        return [CacheEntry.model_validate_json(found[key]) for key in sorted(found)]

    async def aclose(self) -> None:
        await self._connection.aclose()

    def _replace(self, redis: Any, key: str, entry: CacheEntry | None) -> None:
        """An entry has one writer at a time: whoever holds its document's lock."""
        old = _entry(redis.hget(self._entries, key))
        with redis.pipeline() as transaction:
            for bucket in self._buckets(old.fingerprint) if old else ():
                transaction.zrem(bucket, key)
            if entry is None:
                transaction.hdel(self._entries, key)
            else:
                transaction.hset(self._entries, key, entry.model_dump_json())
                for bucket in self._buckets(entry.fingerprint):
                    transaction.zadd(bucket, {key: 0})
            transaction.execute()

    def _buckets(self, fingerprint: DocumentFingerprint) -> list[str]:
        return [f"{self._prefix}:bucket:{bucket}" for bucket in buckets_of(fingerprint)]


def _entry(stored: bytes | None) -> CacheEntry | None:
    return None if stored is None else CacheEntry.model_validate_json(stored)
