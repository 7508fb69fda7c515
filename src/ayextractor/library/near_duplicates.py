"""How alike two documents are by their fingerprints, and the buckets in which alike ones meet."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core.models import DocumentFingerprint
from ayextractor.core.models.base import Frozen

HitLevel = Literal["exact", "content", "structural", "semantic", "constellation"]
LEVELS: tuple[HitLevel, ...] = get_args(HitLevel)

SIMHASH_BITS = 64
SIMHASH_BAND_DIGITS = 4
"""Of four bands, one is the same wherever three bits or fewer differ."""
PERMUTATION_DIGITS = 8
MINHASH_BAND_DIGITS = 4 * PERMUTATION_DIGITS
"""Of 32 bands, one is the same for 99% of the pairs that share 60% of their wording."""
MIN_SHARED_SECTIONS = 3
"""Fewer may be a licence and a legal notice."""
BUCKET_CANDIDATES = 16
"""The most documents of one bucket that another is compared with."""


class CacheEntry(Frozen):
    document_id: str
    fingerprint: DocumentFingerprint
    result_path: str
    created_at: datetime
    pipeline_version: str


class CacheLookupResult(Frozen):
    hit_level: HitLevel | None = None
    matched_entry: CacheEntry | None = None
    similarity_score: float | None = None
    is_reusable: bool = False
    """Whether the content is the same. The settings of its run must be the same too."""


class Similarity(NamedTuple):
    level: HitLevel
    score: float


def compare(
    one: DocumentFingerprint, other: DocumentFingerprint, thresholds: CorpusSettings
) -> Similarity | None:
    """The strictest level at which two documents match."""
    if one.exact_hash == other.exact_hash:
        return Similarity("exact", 1.0)
    if not (one.content_hash and other.content_hash):
        return None
    if one.content_hash == other.content_hash:
        return Similarity("content", 1.0)
    distance = (int(one.structural_hash, 16) ^ int(other.structural_hash, 16)).bit_count()
    if distance <= thresholds.simhash_threshold:
        return Similarity("structural", round(1 - distance / SIMHASH_BITS, 4))
    mine, theirs = (_pieces(f.semantic_hash, PERMUTATION_DIGITS) for f in (one, other))
    wording = sum(a == b for a, b in zip(mine, theirs, strict=False)) / len(mine)
    if wording >= thresholds.minhash_threshold:
        return Similarity("semantic", round(wording, 4))
    shared = len(set(one.constellation) & set(other.constellation))
    if shared >= MIN_SHARED_SECTIONS:
        sections = shared / min(len(one.constellation), len(other.constellation))
        if sections >= thresholds.constellation_threshold:
            return Similarity("constellation", round(sections, 4))
    return None


def best_match(
    fingerprint: DocumentFingerprint, candidates: Iterable[CacheEntry], thresholds: CorpusSettings
) -> CacheLookupResult:
    matches = [
        (similarity, entry)
        for entry in candidates
        if (similarity := compare(fingerprint, entry.fingerprint, thresholds))
    ]
    if not matches:
        return CacheLookupResult()
    (level, score), entry = min(
        matches, key=lambda m: (LEVELS.index(m[0].level), -m[0].score, m[1].document_id)
    )
    return CacheLookupResult(
        hit_level=level,
        matched_entry=entry,
        similarity_score=score,
        is_reusable=level in ("exact", "content"),
    )


def buckets_of(fingerprint: DocumentFingerprint) -> list[int]:
    """Only documents that have one of these numbers in common need to be compared."""
    digests = (hashlib.blake2b(k.encode(), digest_size=7).digest() for k in _keys(fingerprint))
    return sorted({int.from_bytes(digest) for digest in digests})


def _keys(fingerprint: DocumentFingerprint) -> Iterator[str]:
    yield f"exact {fingerprint.exact_hash}"
    if not fingerprint.content_hash:
        return
    yield f"content {fingerprint.content_hash}"
    for number, band in enumerate(_pieces(fingerprint.structural_hash, SIMHASH_BAND_DIGITS)):
        yield f"structural {number} {band}"
    for number, band in enumerate(_pieces(fingerprint.semantic_hash, MINHASH_BAND_DIGITS)):
        yield f"semantic {number} {band}"
    for anchor in fingerprint.constellation:
        yield f"constellation {anchor}"


def _pieces(digits: str, size: int) -> list[str]:
    return [digits[at : at + size] for at in range(0, len(digits), size)]
