"""The contract of fingerprint caches."""

from datetime import UTC, datetime

from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import (
    DocumentFingerprint,
    DocumentStructure,
    ExtractionResult,
    Section,
)
from ayextractor.library.fingerprints import fingerprint_text
from ayextractor.library.near_duplicates import CacheEntry
from ayextractor.library.stores.cache_store import BaseCacheStore
from ayextractor.testing.base import MANY, ODD_IDS, StoreContract

LONG_AGO = datetime(2024, 1, 1, tzinfo=UTC)


class CacheStoreContract(StoreContract):
    """Needs the fixture `store`: an empty `BaseCacheStore` with the default thresholds."""

    async def test_each_level_of_likeness_is_found(self, store: BaseCacheStore) -> None:
        texts = {"price": "The fare is $1.50.", "long": _words(0, 3000), "short": _words(5000, 200)}
        for key, text in {**texts, "blank": " "}.items():
            await store.put(key, _entry(key, _fingerprint(text)))
        await store.put("book", _entry("book", _book(*range(10, 20))))
        expected = [
            (_fingerprint("The fare is $1.50."), "price", "exact"),
            (_fingerprint("The fare\nis $1.50.\n"), "price", "content"),
            (_fingerprint(_words(0, 3001)), "long", "structural"),
            (_fingerprint(_words(5000, 225)), "short", "semantic"),
            (_book(11, 12, 13, 30), "book", "constellation"),
            (_fingerprint("The fare is $150."), None, None),
            (_fingerprint("The fare is £1.50."), None, None),
            (_fingerprint("  "), None, None),
        ]
        for asked, wanted, level in expected:
            found = await store.lookup_fingerprint(asked)
            assert (found.matched_entry and found.matched_entry.document_id) == wanted
            assert (found.hit_level, found.is_reusable) == (level, level in ("exact", "content"))

    async def test_an_entry_is_replaced_and_deleted_whole(self, store: BaseCacheStore) -> None:
        first, second = (_entry("a", _fingerprint(text)) for text in ("first draft", "last word"))
        await store.put("a", first)
        await store.put("a", second)
        assert await store.list_entries() == [await store.get("a")] == [second]
        assert (await store.lookup_fingerprint(first.fingerprint)).hit_level is None
        for _ in range(2):
            await store.delete("a")
        assert (await store.get("a"), await store.list_entries()) == (None, [])
        assert (await store.lookup_fingerprint(second.fingerprint)).hit_level is None

    async def test_odd_names_stay_as_they_are(self, store: BaseCacheStore) -> None:
        keys = sorted(set(ODD_IDS) - {"Case"})  # many file systems take it for "case"
        entries = [_entry(key, _fingerprint("the same words")) for key in keys]
        for entry in reversed(entries):
            await store.put(entry.document_id, entry)
        assert await store.list_entries() == entries
        for entry in entries:
            assert (await store.lookup_fingerprint(entry.fingerprint)).matched_entry == entry
            await store.delete(entry.document_id)

    async def test_more_than_one_page(self, store: BaseCacheStore) -> None:
        blank = _fingerprint(" ")
        keys = sorted(f"d{number}" for number in range(MANY))
        for key in keys:
            await store.put(key, _entry(key, blank.model_copy(update={"exact_hash": key})))
        assert [entry.document_id for entry in await store.list_entries()] == keys
        last = await store.lookup_fingerprint(blank.model_copy(update={"exact_hash": keys[-1]}))
        assert last.matched_entry == await store.get(keys[-1]) is not None


def _words(first: int, count: int) -> str:
    return " ".join(f"w{number}x" for number in range(first, first + count))


def _book(*chapters: int) -> DocumentFingerprint:
    texts = [_words(1000 * chapter, 99) + " " for chapter in chapters]
    starts = [sum(map(len, texts[:number])) for number in range(len(texts))]
    sections = [Section(title="", level=1, start_position=at, end_position=at) for at in starts]
    return _fingerprint("".join(texts), *sections)


def _fingerprint(text: str, *sections: Section) -> DocumentFingerprint:
    structure = DocumentStructure(sections=[*sections])
    document = ExtractionResult(raw_text=text, enriched_text=text, structure=structure)
    return DocumentFingerprint(
        exact_hash=sha256_hex(text),
        timestamp=LONG_AGO,
        source_format="txt",
        **fingerprint_text(document).model_dump(),
    )


def _entry(key: str, fingerprint: DocumentFingerprint) -> CacheEntry:
    return CacheEntry(
        document_id=key,
        fingerprint=fingerprint,
        result_path=key,
        created_at=LONG_AGO,
        pipeline_version="0",
    )
