"""Carrying out one run in its folder, which needs nothing else of the library."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.controls import Controls
from ayextractor.engine.journal import Journal
from ayextractor.engine.plan import Inheritance
from ayextractor.engine.run import Run, status_after
from ayextractor.engine.scheduler import with_dependencies
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.pipeline.manifests import finished, with_steps
from ayextractor.pipeline.plan import AnalysisPlan
from ayextractor.pipeline.plugin_kit import AgentOutput
from ayextractor.pipeline.services import services
from ayextractor.pipeline.state import PipelineState
from ayextractor.pipeline.writers.files import FinishedRun
from ayextractor.pipeline.writers.run import write_run
from ayextractor.readers.source import Source

if TYPE_CHECKING:
    from ayextractor.pipeline.enrichment.library_queries import LibraryReader

log = logging.getLogger(__name__)

FINGERPRINT_STEP = "fingerprint"


@dataclass(frozen=True)
class Assignment:
    run: RunFolder
    manifest: RunManifest
    plan: AnalysisPlan
    source: Source
    settings: Settings
    password: SecretStr | None = None
    is_held: Callable[[TextFingerprints], Awaitable[bool]] | None = None
    """Says, once the text is read, whether the library holds it already."""
    on_progress: OnProgress | None = None
    controls: Controls | None = None
    library: Path | None = None
    """What RAG_ENABLED consults. A run on another machine has none."""


@dataclass(frozen=True)
class Executed:
    manifest: RunManifest
    live_calls: int


Executor = Callable[[Assignment], Awaitable[Executed | None]]


async def execute(task: Assignment, reader: "LibraryReader | None" = None) -> Executed | None:
    """Write the run's journal and files. None if the library turns out to hold the text.

    `reader` is for a run whose library is on another machine.
    """
    run, manifest, plan = task.run, task.manifest, task.plan
    parents = [run.document.run(run_id).recording() for run_id in manifest.inherits_from]
    cut = manifest.forked_at
    inheritance = plan.fork(cut, parents[0]) if cut else Inheritance(parents)
    journal = Journal(run.journal)
    try:
        journal.append("run_started", run_id=run.id, settings=manifest.settings)
        reader = reader or reader_for(task)
        async with services(
            task.settings, task.password, journal.events, library=reader
        ) as outside:
            live = Run(
                run.id,
                journal,
                run.blobs,
                inheritance=inheritance,
                services=outside,
                on_progress=task.on_progress,
                controls=task.controls,
            )
            inputs = {"source": task.source}
            if task.is_held:
                read = await live.execute(with_dependencies(FINGERPRINT_STEP, plan.steps), inputs)
                if await task.is_held(read.values[FINGERPRINT_STEP]):
                    return None
            outcome = await live.execute(plan.steps, inputs)
        done = finished(manifest, plan, outcome.records)
        report = task.on_progress or (lambda progress: None)
        report(Progress("files", "Writing the files", "running"))
        state = PipelineState.of(outcome.values)
        agents = {k: v for k, v in outcome.values.items() if isinstance(v, AgentOutput)}
        files = FinishedRun(state, done, run.recording(journal.events), task.settings, agents)
        await asyncio.to_thread(write_run, run, files)
        report(Progress("files", "Writing the files", "done"))
        journal.append("run_ended", status=done.status)
        run.save(done)
    except BaseException as error:
        _record_ending(task, journal, error)
        raise
    return Executed(done, outcome.live_calls)


def reader_for(task: Assignment) -> "LibraryReader | None":
    if not (task.settings.rag_enabled and task.library):
        return None
    from ayextractor.pipeline.enrichment.library_queries import LibraryReader

    return LibraryReader(task.library, task.settings, task.run.document.id)


def _record_ending(task: Assignment, journal: Journal, error: BaseException) -> None:
    status, reason = status_after(error)
    level = logging.ERROR if isinstance(error, Exception) else logging.INFO
    log.log(level, "Run %s: %s", status, reason)
    ended = with_steps(task.manifest, task.plan, task.run.recording(journal.events).steps)
    # On a full disk the run stays "running", which resumes just as well.
    with suppress(AyExtractorError):
        journal.append("run_ended", status=status, error=reason)
        task.run.save(ended.model_copy(update={"status": status, "error": reason}))
