"""Finding a folder's documents, and analysing those that the library does not hold."""

import asyncio
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ayextractor.batch.cluster import connected
from ayextractor.batch.missing import FolderHistory, why_unwanted
from ayextractor.batch.models import BatchResult, CacheStatus, PassedOver, ScanEntry
from ayextractor.batch.pool import Pool
from ayextractor.batch.processes import ProcessLink
from ayextractor.batch.remote_runs import execute_on
from ayextractor.batch.wire import Owner, explained
from ayextractor.batch.worker import Channel, Worker, WorkerDied
from ayextractor.config.settings import Settings
from ayextractor.core.child_processes import usable_cores
from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    PictureWithoutText,
    RunStopped,
)
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import printable
from ayextractor.library.document_queries import is_held_elsewhere
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.sync import check_stores
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.limits import CallLimits
from ayextractor.models.llm.routing import check_keys, routes
from ayextractor.pipeline.analysis import AnalysisOutcome, Job, analyze_document, finished_analysis
from ayextractor.pipeline.inputs import Metadata, job_for
from ayextractor.pipeline.plan import AnalysisPlan, plan_for
from ayextractor.pipeline.run_reuse import mention_earlier_version
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.containers import files_around
from ayextractor.readers.folders import Skipped, documents_in_file, find_documents
from ayextractor.readers.formats import CONTAINER_EXTENSIONS

OnEntry = Callable[[ScanEntry, AnalysisOutcome | None, int], None]
"""Hears of each file when it is done, with the number of all files."""
Outcome = AnalysisOutcome | AyExtractorError


class NotStarted(RunStopped):
    """What stopped another file's run came before this file's turn."""

    def __str__(self) -> str:
        return f"not started: {super().__str__()}"


@dataclass(frozen=True)
class Batch:
    library: Path
    settings: Settings
    workers: int | None = None
    ray: str | None = None
    """The address of the Ray cluster that does the work."""
    keep_missing: bool = False
    force: bool = False
    password: str | None = None

    def job(self, path: Path) -> Job:
        metadata = Metadata(output_path=self.library)
        job = job_for(path, metadata, self.settings, force=self.force, password=self.password)
        return replace(job, skip_near_duplicate=self.settings.batch_scan_near_match == "skip")


def scan(
    scan_root: Path, batch: Batch, on_entry: OnEntry, only: Callable[[Path], bool] | None = None
) -> BatchResult:
    """The caller takes the result's `set_aside` out of the library."""
    started = time.monotonic()
    check_keys(routes(batch.settings), batch.settings)
    check_stores(batch.settings)
    files, passed_over = _find(scan_root, batch)
    if only:
        files, passed_over = [*filter(only, files)], [s for s in passed_over if only(s.path)]
    history = FolderHistory(batch.library, scan_root)
    entries: dict[Path, ScanEntry] = {}
    stopped = None
    with ExitStack() as at_end:
        at_end.callback(
            lambda: history.note([e.document_id for e in entries.values() if e.document_id])
        )
        outcomes = at_end.enter_context(closing(_outcomes(files, batch)))  # which stops the workers
        for path, outcome in outcomes:
            if isinstance(outcome, ConfigurationError):
                raise outcome
            if isinstance(outcome, RunStopped):
                stopped = stopped or str(outcome)
            elif isinstance(outcome, AyExtractorError):
                mention_earlier_version(outcome, batch.library, path)
            if isinstance(outcome, PictureWithoutText):
                passed_over.append(Skipped(path, str(outcome)))
                continue
            entries[path] = entry = _entry(path, outcome, batch)
            on_entry(entry, outcome if isinstance(outcome, AnalysisOutcome) else None, len(files))
    skipped = sum(entry.skipped for entry in entries.values())
    errors = sum(entry.status == "failed" for entry in entries.values())
    return BatchResult(
        scan_root=printable(scan_root),
        total_files_found=len(entries),
        processed=len(entries) - skipped - errors,
        skipped=skipped,
        errors=errors,
        stopped=stopped,
        entries=[entries[path] for path in files if path in entries],
        passed_over=[PassedOver(file_path=printable(p), reason=why) for p, why in passed_over],
        set_aside=[] if batch.keep_missing else history.gone(batch.settings),
        duration_seconds=round(time.monotonic() - started, 3),
    )


def _find(folder: Path, batch: Batch) -> tuple[list[Path], list[Skipped]]:
    options = read_options(batch.settings)
    found, skipped = ([], []) if folder.is_dir() else documents_in_file(folder, options)
    if found == [folder] and not folder.name.lower().endswith(CONTAINER_EXTENSIONS):
        raise ConfigurationError(f"{folder} is not a folder", fix="`analyze` takes single files")
    if folder.resolve() == batch.library.resolve():
        raise ConfigurationError(
            f"{folder} is the library itself", fix="name another folder with --output"
        )
    if folder.is_dir():
        found, skipped = find_documents(folder, batch.library, options)
    reasons = {path: why_unwanted(path, folder, batch.settings) for path in found}
    skipped += [Skipped(path, reason) for path, reason in reasons.items() if reason]
    return [path for path in found if not reasons[path]], skipped


def _outcomes(files: Sequence[Path], batch: Batch) -> Generator[tuple[Path, Outcome]]:
    """Copies wait for a second round, as their originals may be about to change."""
    plan = plan_for(batch.settings)
    with _workers(batch) as links_for:
        changed, copies, seen = [], [], set()
        # The first of identical files is the original: a copy has a longer name, or lies deeper.
        for path in sorted(files, key=lambda path: (len(path.parts), len(path.name))):
            digest, known = _look_at(path, batch, plan)
            place = printable(path.resolve())
            if known and not known.is_copy:
                yield path, known
            elif known or digest in seen or is_held_elsewhere(batch.library, place, digest):
                copies.append(path)
            else:
                changed.append(path)
                seen.add(digest)
        settings = batch.settings
        limits = CallLimits(settings.llm_max_concurrency, Budget(settings.llm_budget_usd))
        analyze = _Analyzer(batch)
        with Pool(links_for(max(len(changed) + len(copies), 1)), limits) as pool:
            # The largest go first, so that none of them is left to run alone at the end.
            changed.sort(key=partial(_size, batch), reverse=True)
            yield from _explained(pool.map(analyze, changed))
            orphans = []
            for path in copies:
                if known := _look_at(path, batch, plan)[1]:
                    yield path, known
                else:
                    orphans.append(path)
            yield from _explained(pool.map(analyze, orphans))


@contextmanager
def _workers(batch: Batch) -> Iterator[Callable[[int], Sequence[Channel]]]:
    """Gives the links to as many workers as a number of files can keep busy."""
    if batch.ray is None:
        size = batch.workers or usable_cores()
        yield lambda files: [ProcessLink() for _ in range(min(size, files))]
        return
    with connected(batch.ray) as cluster:
        size = batch.workers or cluster.cores
        yield lambda files: cluster.links(min(size, files), batch.settings)


@dataclass
class _Analyzer:
    """A file's failure affects no other. What stops a run, such as a bad key, stops them all."""

    batch: Batch
    stop: RunStopped | None = None

    async def __call__(self, path: Path, worker: Worker) -> Outcome:
        if self.stop:
            return NotStarted(self.stop.cause, fix=self.stop.fix)
        try:
            if self.batch.ray is None:
                return await worker.call(_analyze_there, self.batch, path)
            job = await asyncio.to_thread(self.batch.job, path)
            return await analyze_document(replace(job, executor=partial(execute_on, worker)))
        except WorkerDied:
            raise
        except RunStopped as stop:
            self.stop = self.stop or stop
            return stop
        except Exception as error:
            return explained(error)


async def _analyze_there(owner: Owner, batch: Batch, path: Path) -> AnalysisOutcome:
    return await analyze_document(batch.job(path))


def _look_at(path: Path, batch: Batch, plan: AnalysisPlan) -> tuple[str, AnalysisOutcome | None]:
    """What tells a file from others, and its analysis if the library holds it.

    Whatever goes wrong here goes wrong again in the worker, which reports it.
    """
    with suppress(AyExtractorError):
        job = batch.job(path)
        return sha256_hex(job.source.content), finished_analysis(job, plan)
    return str(path), None


def _explained(
    results: Iterator[tuple[Path, Outcome | WorkerDied]],
) -> Iterator[tuple[Path, Outcome]]:
    for path, result in results:
        if isinstance(result, WorkerDied):
            result = AyExtractorError(
                f"two workers died on this file (the second time, {result})",
                fix="if memory ran out, use fewer --workers",
            )
        yield path, result


def _entry(path: Path, outcome: Outcome, batch: Batch) -> ScanEntry:
    entry = ScanEntry(
        file_path=printable(path),
        filename=printable(path.name),
        status="failed",
        format=printable(path.suffix).lower().removeprefix("."),
        size_bytes=_size(batch, path),
    )
    if isinstance(outcome, AyExtractorError):
        is_stop = isinstance(outcome, RunStopped)
        return entry.model_copy(update={"error": str(outcome), "stopped": is_stop})
    fingerprint, matched = RunReader(outcome.run).fingerprint(), outcome.match.matched_entry
    own_id = outcome.run.document.id
    return entry.model_copy(
        update={
            "status": outcome.status,
            "skipped": outcome.cached,
            "document_id": own_id,
            "format": outcome.given.format,
            "fingerprint_exact": outcome.given.sha256,
            "fingerprint_content": fingerprint.content_hash,
            "cache_status": _cache_status(outcome),
            "matched_document_id": (
                own_id if outcome.cached else matched.document_id if matched else None
            ),
        }
    )


def _cache_status(analysis: AnalysisOutcome) -> CacheStatus:
    if analysis.match.hit_level and not analysis.match.is_reusable:
        return "near_match"
    if not analysis.cached:
        return "no_match"
    is_exact = analysis.given.sha256 == analysis.manifest.source.sha256
    return "exact_match" if is_exact else "content_match"


def _size(batch: Batch, path: Path) -> int:
    with suppress(OSError, AyExtractorError):
        files = files_around(path, read_options(batch.settings))
        return sum(map(files.size, files.files_in(path) if files.is_folder(path) else [path]))
    return 0
