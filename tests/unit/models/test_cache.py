import os
import time

from ayextractor.config.settings import Settings
from ayextractor.engine.context import Context, Unrecorded
from ayextractor.models.cache import FileCache


def test_an_entry_is_named_in_the_journal_private_and_kept_until_it_is_too_old(tmp_path):
    journal, cache = Unrecorded(), FileCache(Settings(cache_root=tmp_path), "extractions")
    ctx = Context("step", journal)
    cache.put(ctx, {"abcd": b"kept"})
    assert cache.get(ctx, ["abcd", "ef01"], max_age=3600) == [b"kept", None]
    assert [event["files"] for event in journal.events] == [["extractions/ab/cd"]] * 2
    file = tmp_path / "extractions/ab/cd"
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    os.utime(file, (time.time() - 7200,) * 2)
    assert cache.get(ctx, ["abcd"], max_age=3600) == [None]
    assert cache.get(ctx, ["abcd"]) == [b"kept"]
