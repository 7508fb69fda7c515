"""The contract of vector stores."""

import numpy as np
import pytest

from ayextractor.core.errors import StorageError
from ayextractor.library.stores.vector_store import BaseVectorStore, Metadata
from ayextractor.testing.base import MANY, ODD_NAMES, StoreContract

EAST, NORTH_EAST, NORTH, WEST = [1.0, 0.0], [3.0, 3.0], [0.0, 2.0], [-1.0, 0.0]


class VectorStoreContract(StoreContract):
    """Needs the fixture `store`: an empty `BaseVectorStore`."""

    async def test_the_closest_come_first_with_their_cosine(self, store: BaseVectorStore) -> None:
        about = {"page": 3, "share": 0.5, "open": True, "name": "x"}
        await store.create_collection("chunks", 2)
        vectors, ids = [WEST, NORTH_EAST, EAST], ["w", "ne", "e"]
        await store.upsert("chunks", ids, vectors, ["W", "NE", "E"], [{}, about, {}])
        found = await store.query("chunks", [5.0, 0.0])
        assert [(r.source_id, r.content) for r in found] == [("e", "E"), ("ne", "NE"), ("w", "W")]
        assert [r.score for r in found] == pytest.approx([1, 0.5**0.5, 0], abs=1e-5)
        assert [r.metadata for r in found] == [{}, about, {}]
        assert found[0].source_type == "chunk"
        assert len(await store.query("chunks", EAST, 2)) == 2

    async def test_a_record_is_replaced_whole(self, store: BaseVectorStore) -> None:
        await store.create_collection("chunks", 2)
        await store.upsert("chunks", ["a"], [EAST], ["old"], [{"old": 1, "kept": 1}])
        await store.upsert("chunks", ["a", "a"], [WEST, NORTH], ["", "new"], [{}, {"kept": 2}])
        (found,) = await store.query("chunks", NORTH)
        assert (found.content, found.metadata) == ("new", {"kept": 2})
        assert found.score == pytest.approx(1, abs=1e-5)
        assert await _ids(store, {"old": 1}) == []

    async def test_a_filter_needs_all_its_values(self, store: BaseVectorStore) -> None:
        await store.create_collection("chunks", 2)
        about: list[Metadata] = [
            {"document_id": "a", "page": 1, "open": True, "share": 0.5},
            {"document_id": "a", "page": 2, "open": False},
            {"document_id": "b", "page": 2},
        ]
        await store.upsert("chunks", ["x", "y", "z"], [EAST] * 3, ["text"] * 3, about)
        assert await _ids(store, {"document_id": "a", "page": 2}) == ["y"]
        assert await _ids(store, {"open": False}) == ["y"]
        assert await _ids(store, {"share": 0.5}) == ["x"]
        assert await _ids(store, {"document_id": ["b", "c"]}) == ["z"]
        assert await _ids(store, {"page": [1, 2]}) == ["x", "y", "z"]
        assert await _ids(store, {"document_id": []}) == []
        assert await _ids(store, {"page": "2"}) == []

    async def test_deleting_takes_only_what_is_named(self, store: BaseVectorStore) -> None:
        about = [{"document_id": name} for name in ("a", "a", "ab", "A")]
        for collection in ("chunks", "passages"):
            await store.create_collection(collection, 2)
            await store.upsert(collection, [*"wxyz"], [EAST] * 4, ["text"] * 4, about)
        await store.delete_document("chunks", "a")
        assert await _ids(store) == ["y", "z"]
        await store.delete("chunks", ["y", "absent"])
        await store.delete("chunks", [])
        assert await _ids(store) == ["z"]
        await store.delete_collection("chunks")
        assert not await store.collection_exists("chunks")
        assert await store.count("passages") == 4

    async def test_a_missing_collection_is_empty(self, store: BaseVectorStore) -> None:
        await store.delete("chunks", ["a"])
        await store.delete_document("chunks", "a")
        await store.delete_collection("chunks")
        assert (await store.count("chunks"), await _ids(store)) == (0, [])
        with pytest.raises(StorageError):
            await store.upsert("chunks", ["a"], [EAST], ["text"])

    async def test_sizes_are_never_mixed(self, store: BaseVectorStore) -> None:
        for _ in range(2):
            await store.create_collection("chunks", 2)
        with pytest.raises(StorageError):
            await store.create_collection("chunks", 1)
        with pytest.raises(StorageError):
            await store.upsert("chunks", ["a"], [[1.0]], ["text"])
        with pytest.raises(StorageError):
            await store.query("chunks", [1.0])
        await store.delete_collection("chunks")
        await store.create_collection("chunks", 1)
        await store.upsert("chunks", ["a"], [[1.0]], ["text"])
        assert await store.count("chunks") == 1

    async def test_odd_names_stay_as_they_are(self, store: BaseVectorStore) -> None:
        collection, about = ODD_NAMES[0], [{"document_id": name} for name in ODD_NAMES]
        await store.create_collection(collection, 2)
        await store.upsert(collection, ODD_NAMES, [EAST] * len(about), ODD_NAMES, about)
        for left, name in enumerate(reversed(ODD_NAMES), 1):
            (found,) = await store.query(collection, EAST, filter={"document_id": name})
            assert (found.source_id, found.content) == (name, name)
            await store.delete_document(collection, name)
            assert await store.count(collection) == len(ODD_NAMES) - left

    async def test_more_than_one_page(self, store: BaseVectorStore) -> None:
        vectors = np.random.default_rng(1).normal(size=(MANY, 8))
        ids = [f"r{number}" for number in range(MANY)]
        await store.create_collection("chunks", 8)
        await store.upsert("chunks", ids, vectors.tolist(), ids)
        cosines = vectors @ vectors[0] / np.linalg.norm(vectors, axis=1)
        found = [r.source_id for r in await store.query("chunks", vectors[0].tolist(), MANY)]
        assert sorted(found) == sorted(ids)
        assert found[:20] == [ids[row] for row in np.argsort(-cosines)[:20]]
        await store.delete("chunks", ids[1:])
        assert await store.count("chunks") == 1

    async def test_a_filter_finds_one_of_many_equal_vectors(self, store: BaseVectorStore) -> None:
        ids = [f"d{number}" for number in range(MANY)]
        await store.create_collection("runs", 1)
        await store.upsert("runs", ids, [[1.0]] * MANY, ids, [{"document_id": i} for i in ids])
        for key in ids[::53]:
            found = await store.query("runs", [1.0], 1, {"document_id": key})
            assert [result.source_id for result in found] == [key]


async def _ids(store: BaseVectorStore, filter: Metadata | None = None) -> list[str]:
    return sorted(result.source_id for result in await store.query("chunks", EAST, 10, filter))
