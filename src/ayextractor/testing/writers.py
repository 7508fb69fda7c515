"""The contract of output writers."""

from pathlib import Path

import pytest

from ayextractor.core.errors import StorageError
from ayextractor.library.stores.output_writer import BaseOutputWriter
from ayextractor.testing.base import MANY, StoreContract

ODD_FILES = ["Zurich 東京 🚢", "a+b=c&d", "100%25 #1", "it's (1);", "a.b.c"]


class OutputWriterContract(StoreContract):
    """Needs the fixture `store`: an empty `BaseOutputWriter`."""

    async def test_a_file_is_written_and_replaced(self, store: BaseOutputWriter) -> None:
        for content in (bytes(range(256)), b"", "é\r\n".encode()):
            await store.write("a/b/file", content)
            assert await store.read("a/b/file") == content
        await store.write("a/b/file", "é\n")
        assert await store.read("a/b/file") == "é\n".encode()
        assert [await store.exists(path) for path in ("a", "a/b/file")] == [True, True]
        assert [await store.exists(path) for path in ("b", "a/b/fil")] == [False, False]
        with pytest.raises(FileNotFoundError):
            await store.read("a/absent")

    async def test_folders_are_listed_and_copied(self, store: BaseOutputWriter) -> None:
        for path in ("a/one", "a/deep/two", "ab/three"):
            await store.write(path, path)
        await store.copy("a", "c")
        await store.copy("ab/three", "c/four")
        assert await store.list_dir("") == ["a", "ab", "c"]
        assert await store.list_dir("c") == ["deep", "four", "one"]
        assert await store.list_dir("absent") == []
        assert await store.read("c/deep/two") == b"a/deep/two"

    async def test_deleting_takes_only_what_is_named(self, store: BaseOutputWriter) -> None:
        for path in ("a/one", "a/deep/two", "ab/three", "ab/four"):
            await store.write(path, path)
        for path in ("a", "ab/four", "absent"):
            await store.delete(path)
        assert not await store.exists("a/deep/two")
        assert await store.list_dir("ab") == ["three"]

    async def test_a_link_can_be_moved(self, store: BaseOutputWriter) -> None:
        for run in ("first", "second"):
            await store.write(f"a/runs/{run}/name", run)
            await store.create_symlink(f"runs/{run}", "a/latest")
        if await store.exists("a/latest/name"):
            assert await store.read("a/latest/name") == b"second"
        else:
            assert await store.read("a/latest") == b"runs/second\n"
        await store.delete("a/latest")
        assert await store.list_dir("a") == ["runs"]
        assert await store.read("a/runs/second/name") == b"second"

    async def test_odd_names_stay_as_they_are(self, store: BaseOutputWriter) -> None:
        for name in ODD_FILES:
            await store.write(f"a/{name}/{name}", name)
        await store.copy("a", "b")
        assert await store.list_dir("b") == sorted(ODD_FILES)
        for name in ODD_FILES:
            assert await store.read(f"b/{name}/{name}") == name.encode()

    @pytest.mark.parametrize("path", ["../outside", "a/../../outside"])
    async def test_no_path_leads_outside(self, store: BaseOutputWriter, path: str) -> None:
        with pytest.raises(StorageError):
            await store.write(path, "text")

    async def test_more_than_one_page(self, store: BaseOutputWriter, tmp_path: Path) -> None:
        file, names = tmp_path / "upload", sorted(f"f{number}" for number in range(MANY))
        file.write_bytes(b"old")
        await store.upload("a", dict.fromkeys(names, file))
        file.write_bytes(b"new")
        await store.upload("a", {names[-1]: file})
        assert await store.list_dir("a") == names
        assert [await store.read(f"a/{name}") for name in names[-2:]] == [b"old", b"new"]
        await store.delete("a")
        assert await store.list_dir("a") == []
