"""The fingerprints in the index, and the groups of documents that count as one source."""

import json
from collections.abc import Collection, Iterator
from functools import lru_cache

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core.models import DocumentFingerprint
from ayextractor.library.compression import packed, unpacked
from ayextractor.library.database import AMONG, Database, column
from ayextractor.library.near_duplicates import BUCKET_CANDIDATES, CacheEntry, buckets_of, compare

CACHE_SIZE = 5000


def put(db: Database, key: str, entry: CacheEntry) -> None:
    delete(db, key)
    db.execute("INSERT INTO fingerprints VALUES (?, ?)", (key, packed(entry)))
    rows = ((bucket, key) for bucket in buckets_of(entry.fingerprint))
    db.executemany("INSERT INTO buckets VALUES (?, ?)", rows)


def delete(db: Database, key: str) -> None:
    db.execute("DELETE FROM fingerprints WHERE document_id = ?", (key,))
    db.execute("DELETE FROM buckets WHERE document_id = ?", (key,))


def get(db: Database, key: str) -> CacheEntry | None:
    found = column(db, "SELECT entry FROM fingerprints WHERE document_id = ?", key)
    return CacheEntry.model_validate_json(unpacked(found[0])) if found else None


def entries(db: Database) -> list[CacheEntry]:
    found = column(db, "SELECT entry FROM fingerprints ORDER BY document_id")
    return [CacheEntry.model_validate_json(unpacked(entry)) for entry in found]


def candidates(db: Database, fingerprint: DocumentFingerprint) -> Iterator[CacheEntry]:
    query = "SELECT document_id FROM buckets WHERE bucket = ? ORDER BY document_id LIMIT ?"
    buckets = buckets_of(fingerprint)
    keys = {key for bucket in buckets for key in column(db, query, bucket, BUCKET_CANDIDATES)}
    return filter(None, (get(db, key) for key in sorted(keys)))


def source_groups(
    db: Database, documents: Collection[str], thresholds: CorpusSettings
) -> dict[str, str]:
    """For each of these documents, the first of those that are copies or editions of it."""

    @lru_cache(CACHE_SIZE)
    def fingerprint(document_id: str) -> DocumentFingerprint:
        (entry,) = column(db, "SELECT entry FROM fingerprints WHERE document_id = ?", document_id)
        return CacheEntry.model_validate_json(unpacked(entry)).fingerprint

    @lru_cache(CACHE_SIZE)
    def alike(one: str, other: str) -> bool:
        return compare(fingerprint(one), fingerprint(other), thresholds) is not None

    earlier_of: dict[str, str] = {}

    def first(key: str) -> str:
        while key in earlier_of:
            key = earlier_of[key]
        return key

    shared = (
        "SELECT json_group_array(document_id) FROM buckets WHERE bucket IN (SELECT bucket FROM"
        f" buckets WHERE document_id {AMONG}) GROUP BY bucket HAVING count(*) > 1"
    )
    for (bucket,) in db.execute(shared, (json.dumps(list(documents)),)):
        members = sorted(json.loads(bucket), key=lambda key: fingerprint(key).exact_hash)
        for position, member in enumerate(members):
            for earlier in members[: min(position, BUCKET_CANDIDATES)]:
                one, other = sorted((first(earlier), first(member)))
                if one != other and alike(earlier, member):
                    earlier_of[other] = one
    return {document_id: first(document_id) for document_id in documents}
