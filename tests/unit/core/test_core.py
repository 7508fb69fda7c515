import errno
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import content_hash
from ayextractor.core.locks import is_held, lock_named
from ayextractor.core.models import Claim, Evidence
from ayextractor.core.tokens import estimate_tokens


@given(st.dictionaries(st.text(), st.integers()))
def test_a_hash_ignores_the_order_of_keys(mapping):
    assert content_hash(mapping) == content_hash(dict(reversed(mapping.items())))


def test_a_hash_sorts_sets_and_refuses_times():
    assert content_hash({"b", "c", "a"}) == content_hash(["a", "b", "c"]) != content_hash(["b"])
    with pytest.raises(TypeError, match="no stable hash"):
        content_hash(datetime(2024, 1, 1))


@given(st.text(), st.text())
def test_token_counts_add_up(one, other):
    assert estimate_tokens(f"{one} {other}") == estimate_tokens(one) + estimate_tokens(other)


def test_evidence_whose_span_is_not_its_quote_cannot_be_made():
    with pytest.raises(ValidationError, match="not the length of its quote"):
        Evidence(start=0, end=3, quote="tide")


def test_a_claim_reads_as_a_sentence():
    quote = "In May Ada sold the boat to Bo."
    claim = Claim.create(
        subject="Ada",
        predicate="sold",
        object="the boat",
        qualifiers={"to": "to Bo", "time": "In May"},
        confidence=1,
        evidence=Evidence(start=0, end=len(quote), quote=quote),
    )
    assert claim.sentence == "Ada sold the boat to Bo in May"


def test_a_full_disk_leaves_the_old_file_and_says_what_to_do(tmp_path, monkeypatch):
    def fill_up(path, mode):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomically(tmp_path / "graph.json", "old")
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="full; free some space"):
        patch.setattr(Path, "open", fill_up)
        write_atomically(tmp_path / "graph.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_being_read_on_windows_is_replaced_a_moment_later(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def refuse_at_first(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", refuse_at_first)
    write_atomically(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_no_lock_counts_as_held_where_none_can_be_taken(tmp_path):
    (tmp_path / ".locks").write_text("in the way", encoding="utf-8")
    assert not is_held(lock_named(tmp_path, "document"))
