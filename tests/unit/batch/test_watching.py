import threading
from itertools import count

import pytest

from ayextractor.batch.models import BatchResult, ScanEntry
from ayextractor.batch.watching import PATIENT_LOOKS, FolderWatch


class Watched:
    """A folder whose batches only note the files that they are given."""

    def __init__(self, folder):
        self.folder, self.stopped = folder, None
        self.watch = FolderWatch(folder, folder / "library", self.run)

    def run(self, only):
        entries = [
            ScanEntry(
                file_path=str(path),
                filename=path.name,
                status="analyzed",
                document_id=path.read_text(),
                format="txt",
                size_bytes=0,
            )
            for path in sorted(filter(only, self.folder.glob("*.txt")))
        ]
        counts = dict.fromkeys(["total_files_found", "processed", "skipped", "errors"], 0)
        rest = {"scan_root": "", "passed_over": [], "duration_seconds": 0, "stopped": self.stopped}
        return BatchResult(entries=entries, **counts, **rest)

    def write(self, **texts):
        for name, text in texts.items():
            (self.folder / f"{name}.txt").write_text(text)

    def looks(self, number=2):
        """For each look, the files of its batch, or None where there was none."""
        results = (self.watch.look() for _ in range(number))
        return [result and [each.filename[0] for each in result.entries] for result in results]


@pytest.fixture
def watched(tmp_path):
    watched = Watched(tmp_path)
    watched.write(a="one", b="two")
    assert watched.looks(3) == [None, ["a", "b"], None]
    return watched


def test_only_what_has_changed_is_read_and_only_once_it_is_still(watched):
    watched.write(c="thr")
    assert watched.looks(1) == [None]
    watched.write(c="three", a="one more")
    assert watched.looks(3) == [None, ["a", "c"], None]


def test_a_rename_and_a_removal_start_a_batch(watched):
    (watched.folder / "a.txt").rename(watched.folder / "z.txt")
    assert watched.looks() == [None, ["z"]]
    (watched.folder / "b.txt").unlink()
    assert watched.looks() == [None, []]


def test_a_copy_is_read_again_when_its_original_changes(watched):
    watched.write(c="one")
    watched.looks()
    watched.write(a="edited")
    assert watched.looks() == [None, ["a", "c"]]


def test_a_file_that_never_stops_growing_holds_up_no_other(watched):
    watched.write(c="three")
    for size in count(1):
        watched.write(log="x" * size)
        if (found := watched.looks(1)) != [None] or size > 2 * PATIENT_LOOKS:
            break
    assert found == [["c"]]


def test_the_library_and_hidden_files_start_no_batch(watched):
    (watched.folder / "library").mkdir()
    for name in ("library/index", ".a.txt.swp"):
        (watched.folder / name).write_text("x")
    assert watched.looks() == [None, None]


def test_a_batch_that_cannot_go_on_ends_the_watch(watched):
    watched.stopped = "the budget is spent"
    watched.write(c="three")
    assert watched.watch.follow(0, threading.Event()).stopped == "the budget is spent"
