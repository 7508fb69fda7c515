"""`batch`: a whole folder, on all cores."""

import sys
from collections import Counter
from contextlib import redirect_stdout, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ayextractor.cli.options import DEGRADED, FAILED, Budget, Common, Force, Password, emit
from ayextractor.cli.progress import live_bars
from ayextractor.cli.summaries import STYLES, input_line, report_skipped, some_of
from ayextractor.cli.terminal import complain, err, out, plain, remark, warn
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import BatchProgress, BatchResult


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
    budget: Budget = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="Tag every document. Repeatable.")
    ] = None,
    force: Force = False,
    keep_missing: Annotated[
        bool, typer.Option("--keep-missing", help="Keep documents whose files have left DIR.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Stay, and follow the folder's changes until Ctrl-C.")
    ] = False,
    password: Password = None,
) -> int:
    """Make the library match a folder, on all cores or on a cluster."""
    common.limit_spending(budget)
    stdout, done, bars = sys.stdout, Counter[str](), live_bars(hidden=watch)
    task = bars.add_task("", total=None, count="")

    def on_file(progress: "BatchProgress") -> None:
        if common.as_json:
            emit(_line(progress), stdout)
        done[progress.entry.status] += 1
        count = f"{done.total()}/{progress.total}"
        bars.update(task, advance=1, total=progress.total, count=count)
        _show_file(progress, count)

    def on_batch(result: "BatchResult") -> None:
        with redirect_stdout(stdout):
            _report(result, common, is_brief=watch)
        done.clear()

    options: dict[str, Any] = {"workers": workers, "ray": ray, "tags": tag or (), "force": force}
    options |= {"password": password, "keep_missing": keep_missing, "on_progress": on_file}
    # Ray prints its notices on standard output, where only results belong.
    with redirect_stdout(sys.stderr), bars:
        if watch:
            remark("Watching for changes. Ctrl-C stops, and the same command goes on from there.")
            with suppress(KeyboardInterrupt):
                common.library.watch(folder, on_batch=on_batch, **options)
                return FAILED
            return 0
        result = common.library.batch(folder, **options)
    on_batch(result)
    return _status(result)


def _report(result: "BatchResult", common: Common, *, is_brief: bool) -> None:
    report_skipped([(file.file_path, file.reason) for file in result.passed_over], common)
    for gone in result.set_aside:
        note = f"its file is gone; `docs restore {gone.document_id}` brings it back"
        line = input_line(gone.file_path, "set_aside")
        common.emit(line | {"document_id": gone.document_id, "warnings": [note]})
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


def _show_file(progress: "BatchProgress", count: str) -> None:
    """Only a file that needed work, or was found to be a copy, gets a line."""
    entry, result = progress.entry, progress.result
    if not (entry.skipped or entry.stopped) or (result and result.match.hit_level):
        status = plain(entry.status, STYLES[entry.status])
        err.print(plain(count, "dim"), status, plain(entry.file_path), soft_wrap=True)
        for warning in result.warnings if result else ():
            warn(f"{entry.filename}: {warning}")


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
