import os
from pathlib import Path

from ayextractor.batch.workers import Death, Workers


def work(item):
    """Dies on "always", and on the name of a file that is not yet there."""
    print("chatter on standard output")
    if item == "always":
        os._exit(7)
    if isinstance(item, Path) and not item.exists():
        item.touch()
        os._exit(1)
    return os.getpid()


def test_a_worker_is_kept_between_items_and_replaced_when_it_dies(tmp_path):
    items = ["first", "second", tmp_path / "once", "always", "last"]
    with Workers(work, 1) as workers:
        results = dict(workers.map(items))
    assert results["first"] == results["second"] != os.getpid()
    assert results["always"] == Death(7)
    assert len({results[items[0]], results[items[2]], results[items[4]]}) == 3
    assert isinstance(results[items[2]], int)
