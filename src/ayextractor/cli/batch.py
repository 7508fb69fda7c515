"""`batch`: a whole folder, on all cores."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.table import Table

from ayextractor.cli.library_output import library_of
from ayextractor.cli.options import DEGRADED, FAILED, Common, Password, emit
from ayextractor.cli.summaries import input_line, skipped_line, some_of, warn_skipped
from ayextractor.cli.terminal import complain, err, out, plain, warn
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import BatchProgress
    from ayextractor.batch.models import BatchResult

STYLES = {"analyzed": "green", "cached": "cyan", "degraded": "yellow", "failed": "red"}


def batch(
    common: Common,
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="By default, BATCH_SCAN_ROOT.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="By default, one for each core.")
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Work on this Ray cluster, such as head:6379."),
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", help="The most to spend on models, on all files.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="Tag every document. Repeatable.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Reuse nothing of earlier runs.")] = False,
    keep_missing: Annotated[
        bool, typer.Option("--keep-missing", help="Keep documents whose files have left DIR.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Stay, and follow the folder's changes until Ctrl-C.")
    ] = False,
    password: Password = None,
) -> int:
    """Make the library match a folder, on all cores or on a cluster."""
    with library_of(common) as library:
        library.settings = common.within(budget)

        def run(folder: Path | None, only: Callable[[Path], bool] | None = None) -> "BatchResult":
            stdout = sys.stdout

            def on_progress(progress: "BatchProgress") -> None:
                if common.as_json:
                    emit(_line(progress), stdout)
                count(progress)

            # Ray prints its news, such as that of a lost node, where the results go.
            with redirect_stdout(sys.stderr), _counter() as count:
                result = library.batch(
                    folder,
                    workers=workers,
                    ray=ray,
                    tags=tag or (),
                    force=force,
                    password=password,
                    keep_missing=keep_missing,
                    only=only,
                    on_progress=on_progress,
                )
            _report(result, common, is_brief=watch)
            return result

        if not watch:
            return _status(run(folder))
        err.print("Watching for changes. Ctrl-C stops, and the same command goes on from there.")
        with suppress(KeyboardInterrupt):
            library.watch(folder, batch=run)
            return FAILED
    return 0


def _report(result: "BatchResult", common: Common, *, is_brief: bool) -> None:
    for file in result.passed_over if common.as_json else ():
        emit(skipped_line(file.file_path, file.reason))
    for gone in result.set_aside if common.as_json else ():
        note = f"its file is gone; `docs restore {gone.document_id}` brings it back"
        line = input_line(gone.file_path, "set_aside")
        emit(line | {"document_id": gone.document_id, "warnings": [note]})
    warn_skipped((file.file_path, file.reason) for file in result.passed_over)
    _show(result, err if common.as_json else out, is_brief)
    for problem in result.missing:
        warn(problem)


def _status(result: "BatchResult") -> int:
    if not result.entries:
        why = "every file was skipped" if result.passed_over else "the folder is empty"
        complain(f"{result.scan_root}: nothing was read, as {why}")
    if result.errors or not result.entries:
        return FAILED
    is_degraded = result.missing or any(entry.status == "degraded" for entry in result.entries)
    return DEGRADED if is_degraded else 0


def _line(progress: "BatchProgress") -> dict[str, object]:
    entry, result = progress.entry, progress.result
    if result is None:
        return input_line(entry.file_path, "failed", f"{entry.file_path}: {entry.error}")
    return input_line(entry.file_path, result.status) | result.model_dump(mode="json")


@contextmanager
def _counter() -> Iterator[Callable[["BatchProgress"], None]]:
    """A line for each file that needed work, above a bar where there is a terminal."""
    columns = SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Bars(
        *columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal
    ) as bars:
        task = bars.add_task("", total=None)

        def count(progress: "BatchProgress") -> None:
            entry, result = progress.entry, progress.result
            bars.update(task, advance=1, total=progress.total)
            if not (entry.skipped or entry.stopped) or (result and result.match.hit_level):
                number = plain(f"{bars.tasks[0].completed:.0f}/{progress.total}", "dim")
                status = plain(entry.status, STYLES[entry.status])
                err.print(number, status, plain(entry.file_path), soft_wrap=True)
                for warning in result.warnings if result else ():
                    warn(f"{entry.filename}: {warning}")

        yield count


def _show(result: "BatchResult", console: Console, is_brief: bool) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Outcome")
    table.add_column("Files", justify="right")
    table.add_column("Which", overflow="fold")
    for status, style in STYLES.items():
        names = [entry.filename for entry in result.entries if entry.status == status]
        if names or status != "degraded":
            table.add_row(plain(status, style), f"{len(names):,}", plain(some_of(names)))
    if result.passed_over:
        names = [Path(file.file_path).name for file in result.passed_over]
        table.add_row("skipped", f"{len(names):,}", plain(some_of(names)))
    if not is_brief:
        console.print()
        console.print(table)
    for entry in result.entries:
        if entry.error and not entry.stopped:
            failure = plain(f"{entry.file_path}: {entry.error}")
            console.print(plain("failed", STYLES["failed"]), failure, soft_wrap=True)
    for gone in result.set_aside:
        which = plain(f"{gone.file_path} ({gone.document_id}): its file is gone")
        console.print(plain("set aside", "yellow"), which, soft_wrap=True)
    if result.set_aside:
        how = "`ayextractor docs restore ID` brings one back, and `docs restore --all` all of them."
        console.print(how, soft_wrap=True)
    if result.stopped:
        left = counted(sum(entry.stopped for entry in result.entries), "file")
        stop = plain(f"with {left} left: {result.stopped}")
        console.print(plain("stopped", STYLES["failed"]), stop, soft_wrap=True)
    files = counted(result.total_files_found, "file")
    hint = " `ayextractor report` writes one page on the whole library." if result.processed else ""
    took = f"{files} in {result.duration_seconds:,.1f} s.{hint}"
    if is_brief:
        counts = Counter([e.status for e in result.entries] + ["set aside"] * len(result.set_aside))
        done = ", ".join(f"{count:,} {status}" for status, count in counts.items())
        took = f"{datetime.now():%H:%M:%S} {done or 'nothing to read'}; watching."
    console.print(took, soft_wrap=True)
