"""One document's way through the library: cached, resumed, forked or analysed afresh."""

import asyncio
import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from ayextractor.config.logs import log_context
from ayextractor.config.settings import Settings
from ayextractor.core.errors import (
    AyExtractorError,
    RunStopped,
    StorageError,
    UnreadableDocument,
)
from ayextractor.core.hashing import content_hash, sha256_hex
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.journal import Journal
from ayextractor.engine.recording import Recording
from ayextractor.engine.run import Gate, Inheritance, Run, fork
from ayextractor.extraction.readers import detect_format
from ayextractor.extraction.source import Source
from ayextractor.library import catalog
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.llm.routing import check_keys, routes
from ayextractor.pipeline.manifests import finished, with_steps
from ayextractor.pipeline.plan import Plan, plan_for
from ayextractor.pipeline.publishing import is_whole, publish, write_run
from ayextractor.pipeline.services import services
from ayextractor.pipeline.state import PipelineState
from ayextractor.pipeline.views.files import FinishedRun
from ayextractor.version import __version__

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    source: Source
    library: Path
    settings: Settings
    path: str | None = None
    document_id: str | None = None
    document_type: str = "document"
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Those of the settings that the caller chose for this document, for the manifest."""
    password: SecretStr | None = None
    force: bool = False
    from_run: RunFolder | None = None
    from_step: int | str | None = None
    on_progress: OnProgress | None = None
    gate: Gate | None = None


@dataclass(frozen=True)
class Analysis:
    run: RunFolder
    manifest: RunManifest
    cached: bool = False
    live_calls: int = 0


async def analyze_document(job: Job) -> Analysis:
    plan = plan_for(job.settings)
    check_keys(routes(job.settings), job.settings)
    source = RunSource(
        filename=job.source.filename,
        path=job.path,
        sha256=sha256_hex(job.source.content),
        format=detect_format(job.source),
    )
    document = await asyncio.to_thread(catalog.claim_document, job.library, source, job.document_id)
    async with document.locked():
        with log_context(document_id=document.id):
            try:
                return await _analyze(job, plan, source, document)
            except UnreadableDocument:
                _forget_if_never_read(document)
                raise
            finally:
                with suppress(StorageError):
                    await asyncio.to_thread(catalog.refresh, document)


async def _analyze(job: Job, plan: Plan, source: RunSource, document: DocumentFolder) -> Analysis:
    signature = content_hash(
        [__version__, source.sha256, source.format, job.source.attachments, plan.signature]
    )
    runs = document.manifests()
    latest = next((run for run in reversed(runs) if run.is_finished), None)
    may_reuse = job.settings.cache_enabled and not job.force
    if job.from_run is None and may_reuse and latest and _answers(latest, signature, document):
        log.info("Run %s already holds this analysis", latest.run_id)
        await publish(document.run(latest.run_id), latest, job.source)
        return Analysis(document.run(latest.run_id), latest, cached=True)

    if job.from_run:
        parents = [job.from_run.id]
    else:
        recent = [run for run in (*runs[-1:], latest) if run and may_reuse]
        parents = list(dict.fromkeys(r.run_id for r in recent if r.pipeline_version == __version__))
    manifest = RunManifest(
        run_id=document.new_run().id,
        document_id=document.id,
        document_type=job.document_type,
        pipeline_version=__version__,
        created_at=datetime.now(UTC),
        source=source,
        signature=signature,
        settings=job.settings.recorded(),
        config_overrides_applied=dict(job.overrides),
        llm_assignments=plan.assignments,
        prompt_hashes=plan.prompt_hashes,
        embedding=plan.embedding,
        inherits_from=parents,
        forked_at=None if job.from_step is None else plan.step_named(job.from_step),
    )
    if runs and not job.force and _continues(runs[-1], manifest, job):
        log.info("Resuming run %s", runs[-1].run_id)
        manifest = runs[-1].model_copy(update={"status": "running", "error": None})
    with log_context(run_id=manifest.run_id):
        return await _run(job, plan, document.run(manifest.run_id), manifest)


def _answers(run: RunManifest, signature: str, document: DocumentFolder) -> bool:
    return (
        run.signature == signature and not run.worth_retrying and is_whole(document.run(run.run_id))
    )


def _continues(last: RunManifest, new: RunManifest, job: Job) -> bool:
    same_start = job.from_run is None or (
        (last.inherits_from, last.forked_at) == (new.inherits_from, new.forked_at)
    )
    return last.is_resumable and last.signature == new.signature and same_start


async def _run(job: Job, plan: Plan, run: RunFolder, manifest: RunManifest) -> Analysis:
    parents = [run.document.run(run_id).recording() for run_id in manifest.inherits_from]
    inheritance = Inheritance(parents)
    if manifest.forked_at:
        inheritance = fork(plan.steps, manifest.forked_at, parents[0])
    run.save(manifest)
    journal = Journal(run.journal)
    try:
        journal.append("run_started", run_id=run.id, settings=manifest.settings)
        async with services(job.settings, job.password, journal.events) as outside:
            outcome = await Run(
                run.id,
                journal,
                run.document.blobs,
                inheritance=inheritance,
                services=outside,
                on_progress=job.on_progress,
                gate=job.gate,
            ).go(plan.steps, {"source": job.source})
        done = finished(manifest, plan, outcome.records)
        report = job.on_progress or (lambda progress: None)
        report(Progress("files", "Writing the files", "running"))
        state = PipelineState.of(outcome.values)
        await write_run(run, FinishedRun(state, done, journal.events, job.settings))
        report(Progress("files", "Writing the files", "done"))
        journal.append("run_ended", status=done.status)
        run.save(done)
    except BaseException as error:
        _record_ending(run, manifest, plan, journal, error)
        raise
    await publish(run, done, job.source)
    return Analysis(run, done, live_calls=outcome.live_calls)


def _record_ending(
    run: RunFolder, manifest: RunManifest, plan: Plan, journal: Journal, error: BaseException
) -> None:
    interrupted = not isinstance(error, Exception)
    status = "paused" if interrupted or isinstance(error, RunStopped | StorageError) else "failed"
    reason = "interrupted" if interrupted else str(error)
    log.log(logging.INFO if interrupted else logging.ERROR, "Run %s: %s", status, reason)
    ended = with_steps(manifest, plan, Recording(run.id, journal.events).steps)
    # On a full disk the run stays "running", which resumes just as well.
    with suppress(AyExtractorError):
        journal.append("run_ended", status=status, error=reason)
        run.save(ended.model_copy(update={"status": status, "error": reason}))


def _forget_if_never_read(document: DocumentFolder) -> None:
    """A file that cannot be read leaves no folder behind, unless work on it is worth keeping."""
    runs = [document.run(manifest.run_id).recording() for manifest in document.manifests()]
    if runs and not any("document" in run.steps or len(run.effects) > 1 for run in runs):
        shutil.rmtree(document.path, ignore_errors=True)
