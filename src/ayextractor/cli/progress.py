"""Progress on standard error: live bars in a terminal, and a line now and then elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.progress import BarColumn, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from ayextractor.cli.terminal import err, plain, remark

if TYPE_CHECKING:
    from ayextractor.engine.context import OnProgress, Progress

LINE_EVERY_SECONDS = 5


@contextmanager
def progress_of(name: str) -> Iterator["OnProgress"]:
    if not err.is_terminal:
        remark(name)
        yield _Lines()
        return
    with live_bars() as bars:
        bars.add_task(plain(name).plain, total=None, count="")
        yield _Bars(bars)


def live_bars(*, hidden: bool = False) -> Bars:
    """Each task needs a field `count`."""
    label, count = TextColumn("{task.description}", markup=False), "{task.fields[count]}"
    columns = SpinnerColumn(), label, BarColumn(), count, TimeElapsedColumn()
    hidden = hidden or not err.is_terminal
    return Bars(*columns, console=err, transient=True, redirect_stdout=False, disable=hidden)


def _count(progress: "Progress") -> str:
    return f"{progress.done}/{progress.total}" if progress.total else ""


class _Bars:
    def __init__(self, bars: Bars) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, progress: "Progress") -> None:
        if progress.state != "running":
            if progress.step in self._tasks:
                self._bars.remove_task(self._tasks.pop(progress.step))
            return
        if progress.step not in self._tasks:
            label = f"  {progress.label}"
            self._tasks[progress.step] = self._bars.add_task(label, total=None, count="")
        task = self._tasks[progress.step]
        self._bars.update(
            task, completed=progress.done, total=progress.total, count=_count(progress)
        )


class _Lines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, progress: "Progress") -> None:
        """Only steps with a count are shown, and only midway, so that quick ones print nothing."""
        is_under_way = 0 < progress.done < (progress.total or 0)
        if is_under_way and time.monotonic() - self._last > LINE_EVERY_SECONDS:
            self._last = time.monotonic()
            err.print(f"  {progress.label} {_count(progress)}")
