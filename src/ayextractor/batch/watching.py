"""Running a batch whenever a folder's files change.

It polls, as systems send no events for network disks, and only two looks at a file can tell that
it is no longer being written.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ayextractor.batch.models import BatchResult
from ayextractor.core.paths import path_of
from ayextractor.models.llm.budget import one_budget
from ayextractor.readers.archives import is_picture_name
from ayextractor.readers.containers import outer_file
from ayextractor.readers.folders import files_under

PATIENT_LOOKS = 10
"""How long changes wait for the whole folder to be quiet, so that a rename is seen as one."""
Stamps = dict[Path, tuple[int, int]]
RunBatch = Callable[[Callable[[Path], bool]], BatchResult]


class FolderWatch:
    def __init__(self, folder: Path, library: Path, run: RunBatch) -> None:
        """`run` makes a batch of the documents that pass a test."""
        self._folder, self._library, self._run = folder, library, run
        self._seen: Stamps = {}
        self._batched: Stamps | None = None
        self._documents: dict[Path, str | None] = {}
        self._waited = 0

    def follow(self, seconds: float, stop: threading.Event) -> BatchResult | None:
        """Until `stop` is set, or a batch cannot go on, whose result is then returned."""
        with one_budget():
            while not stop.is_set():
                if (result := self.look()) and result.stopped:
                    return result
                time.sleep(seconds)  # on Windows, Ctrl-C does not break `stop.wait`
        return None

    def look(self) -> BatchResult | None:
        """Run a batch if files have changed, and are as they were at the last look."""
        if not self._folder.is_dir():
            return None  # such as a drive that is unplugged
        before, now, batched = self._seen, self._stamps(), self._batched or {}
        moving = {path for path in before | now if before.get(path) != now.get(path)}
        changed = {path for path in batched | now if batched.get(path) != now.get(path)} - moving
        self._seen, self._waited = now, self._waited + 1 if changed else 0
        is_due = changed or (self._batched is None and not moving)
        if not is_due or (moving and self._waited < PATIENT_LOOKS):
            return None
        result = self._run(self._concerned(changed, moving))
        self._batched = {path: now[path] for path in now.keys() - moving}
        self._batched |= {path: batched[path] for path in batched.keys() & moving}
        self._documents = {p: key for p, key in self._documents.items() if outer_file(p).exists()}
        self._documents |= {path_of(each.file_path): each.document_id for each in result.entries}
        self._documents |= dict.fromkeys(path_of(each.file_path) for each in result.passed_over)
        self._waited = 0
        return result

    def _concerned(self, changed: set[Path], moving: set[Path]) -> Callable[[Path], bool]:
        """A copy depends on its original, and a page or an album on its pictures."""
        files = Counter(self._documents.values())
        has_pictures = any(is_picture_name(path.name) for path in changed)
        busy = moving | {path.parent for path in moving}

        def is_concerned(path: Path) -> bool:
            if (file := outer_file(path)) in busy:
                return False
            if file in changed or path not in self._documents:
                return True
            key = self._documents[path]
            return has_pictures or (key is not None and files[key] > 1)

        return is_concerned

    def _stamps(self) -> Stamps:
        stamps = {}
        for path in files_under(self._folder, self._library):
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_size, status.st_mtime_ns
        return stamps
