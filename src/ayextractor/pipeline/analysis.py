"""One document's way through the library: cached, resumed, forked or analysed afresh."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import SecretStr

from ayextractor.config.logs import NOTICE, log_context
from ayextractor.config.settings import Settings
from ayextractor.core.errors import (
    StorageError,
    UnreadableDocument,
)
from ayextractor.core.files import writing
from ayextractor.core.locks import locked
from ayextractor.engine.context import OnProgress
from ayextractor.engine.controls import Controls
from ayextractor.library import curation, index
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.manifest import RunManifest, RunSource, last_finished
from ayextractor.library.near_duplicates import CacheLookupResult
from ayextractor.library.notes import current_manifest, read_notes
from ayextractor.library.reembedding import with_library_embedder
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.sync import (
    check_stores,
    is_mirrored,
    look_up_fingerprint,
    mirror_document,
)
from ayextractor.models.embeddings.providers import embedding_model
from ayextractor.models.llm.routing import check_keys, routes
from ayextractor.pipeline.execution import Assignment, Executor, execute
from ayextractor.pipeline.plan import AnalysisPlan, plan_for
from ayextractor.pipeline.publishing import publish
from ayextractor.pipeline.run_reuse import (
    AnalysisRequest,
    is_move,
    replaces,
    reusable_run,
    satisfies,
)
from ayextractor.readers.source import Source
from ayextractor.version import __version__

log = logging.getLogger(__name__)

CONTENT_LOCK_DIGITS = 3

LookUp = Callable[[TextFingerprints], Awaitable[tuple[CacheLookupResult, RunManifest | None]]]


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
    controls: Controls | None = None
    skip_near_duplicate: bool = False
    """Whether the analysis of a near-duplicate will do for a new document."""
    executor: Executor = execute
    """What carries out the run, here or on another machine."""

    @property
    def may_reuse(self) -> bool:
        return self.settings.cache_enabled and not self.force


@dataclass(frozen=True)
class AnalysisOutcome:
    run: RunFolder
    manifest: RunManifest
    given: RunSource
    cached: bool = False
    live_calls: int = 0
    match: CacheLookupResult = field(default_factory=CacheLookupResult)
    """The document that a new one was found to be like."""
    stores_behind: tuple[str, ...] = ()
    """The back ends that could not take the result, and why."""

    @property
    def missing(self) -> list[str]:
        return [*self.manifest.missing, *self.stores_behind]

    @property
    def status(self) -> Literal["analyzed", "cached", "degraded"]:
        if self.missing:
            return "degraded"
        return "cached" if self.cached else "analyzed"

    @property
    def is_copy(self) -> bool:
        """Whether the run read another file than the one that was given."""
        read = self.manifest.source
        return (self.given.path, self.given.sha256) != (read.path, read.sha256)


async def analyze_document(job: Job) -> AnalysisOutcome:
    """Return once the result is in the library's files and in its index."""
    settings = await asyncio.to_thread(with_library_embedder, job.library, job.settings)
    job = replace(job, settings=settings)
    analysis = await _analyze_once(job)
    if analysis.match.is_reusable and replaces(analysis.given, analysis.manifest.source):
        return await _analyze_once(job)  # now that it is known as the document's copy
    return analysis


async def _analyze_once(job: Job) -> AnalysisOutcome:
    plan = plan_for(job.settings)
    check_keys(routes(job.settings), job.settings)
    check_stores(job.settings)
    request = AnalysisRequest.of(job.source, job.path, plan)
    document = await asyncio.to_thread(
        index.claim_document, job.library, request.source, job.document_id
    )
    async with document.locked(), AsyncExitStack() as until_indexed:
        with log_context(document_id=document.id):
            try:
                model = str(embedding_model(job.settings))
                await asyncio.to_thread(index.check_embedding, job.library, model, document.id)
                analysis = await _analyze(job, plan, request, document, until_indexed)
            except BaseException as error:
                if isinstance(error, UnreadableDocument):
                    _forget_if_never_read(document)
                with suppress(StorageError):
                    await asyncio.to_thread(index.refresh, document)
                raise
            analysis = await asyncio.to_thread(_register, document, analysis)
            behind = await mirror_document(analysis.run.document, job.settings)
            return replace(analysis, stores_behind=tuple(behind))


def finished_analysis(job: Job, plan: AnalysisPlan) -> AnalysisOutcome | None:
    """What `analyze_document` would return, if it would have nothing to do or to write."""
    request = AnalysisRequest.of(job.source, job.path, plan)
    with index.opened(job.library) as db:
        document_id = index.known_as(db, request.source)
        record = index.record_of(db, document_id) if document_id else None
    if record is None or not job.may_reuse:
        return None
    document = DocumentFolder(job.library, record.document_id)
    latest = current_manifest(document)
    if latest is None or latest.run_id != record.run_id or not satisfies(latest, request, document):
        return None
    if is_move(request.source, latest.source) or not is_mirrored(document, job.settings):
        return None
    analysis = AnalysisOutcome(document.run(latest.run_id), latest, request.source, cached=True)
    return None if analysis.is_copy and job.path not in record.copies else analysis


def _register(claimed: DocumentFolder, analysis: AnalysisOutcome) -> AnalysisOutcome:
    document, entry = analysis.run.document, RunReader(analysis.run).cache_entry()
    if document == claimed:
        curation.restore(document)
    # A fork is given the name that its parent read, which the file may have lost since.
    places = filter(None, (analysis.given, None if analysis.cached else read_notes(document).moved))
    if moved := next((place for place in places if is_move(place, analysis.manifest.source)), None):
        curation.note_move(analysis.run, moved)
        manifest = read_notes(document).renamed(analysis.manifest)
        analysis = replace(analysis, manifest=manifest, given=manifest.source)
    elif analysis.is_copy and (analysis.match.is_reusable or analysis.match.hit_level is None):
        curation.note_copy(document, analysis.given, entry.fingerprint)
    if not analysis.is_copy:
        curation.note_original(document, analysis.given.path)
    index.refresh(claimed)
    return analysis


async def _analyze(
    job: Job,
    plan: AnalysisPlan,
    request: AnalysisRequest,
    document: DocumentFolder,
    until_indexed: AsyncExitStack,
) -> AnalysisOutcome:
    runs = document.manifests()
    latest = last_finished(runs)
    must_run = job.from_run or (job.controls and job.controls.is_steered)
    if not must_run and job.may_reuse and latest and satisfies(latest, request, document):
        log.info("Run %s already holds this analysis", latest.run_id)
        run = document.run(latest.run_id)
        if latest.source.sha256 == request.source.sha256:
            await publish(run, latest, job.source)
        return AnalysisOutcome(
            run, read_notes(document).renamed(latest), request.source, cached=True
        )

    if job.from_run:
        parents = [job.from_run.id]
        if job.from_step is not None:
            # Now, so that a fork that is refused leaves no run behind.
            plan.check_fork(plan.step_named(job.from_step), job.from_run.recording())
    else:
        recent = [run for run in (*runs[-1:], latest) if run and job.may_reuse]
        parents = list(dict.fromkeys(r.run_id for r in recent if r.pipeline_version == __version__))
    manifest = RunManifest(
        run_id=document.new_run().id,
        document_id=document.id,
        document_type=job.document_type,
        pipeline_version=__version__,
        created_at=datetime.now(UTC),
        source=request.source,
        signature=request.signature,
        recipe=request.recipe,
        settings=job.settings.recorded(),
        config_overrides_applied=dict(job.overrides),
        llm_assignments=plan.assignments,
        prompt_hashes=plan.prompt_hashes,
        embedding=plan.embedding,
        inherits_from=parents,
        forked_at=None if job.from_step is None else plan.step_named(job.from_step),
    )
    if runs and not job.force and _continues(runs[-1], manifest, job):
        log.log(NOTICE, "Resuming run %s", runs[-1].run_id)
        manifest = runs[-1].model_copy(update={"status": "running", "error": None})
    look_up = partial(_look_up, job, request, until_indexed) if latest is None else None
    with log_context(run_id=manifest.run_id):
        return await _run(job, plan, document.run(manifest.run_id), manifest, look_up)


async def _look_up(
    job: Job, request: AnalysisRequest, until_indexed: AsyncExitStack, text: TextFingerprints
) -> tuple[CacheLookupResult, RunManifest | None]:
    """Find the document that a new one is most like, and its run if that will do for both."""
    if text.content_hash:
        # Two formats of one text that arrive together take turns, so the second finds the first.
        name = f"library.content-{text.content_hash[:CONTENT_LOCK_DIGITS]}"
        await until_indexed.enter_async_context(locked(job.library, name))
    fingerprint = text.of_file(request.source.sha256, request.source.format, datetime.now(UTC))
    match = await look_up_fingerprint(job.library, job.settings, fingerprint)
    # A document that was given an id gets its own folder, even if it is a copy.
    is_wanted = job.document_id is not None or not job.may_reuse
    if is_wanted or not (match.is_reusable or job.skip_near_duplicate):
        return match, None
    return match, reusable_run(match, request, job.library, job.source.content)


def _continues(last: RunManifest, new: RunManifest, job: Job) -> bool:
    same_start = job.from_run is None or (
        (last.inherits_from, last.forked_at) == (new.inherits_from, new.forked_at)
    )
    return last.is_resumable and last.signature == new.signature and same_start


async def _run(
    job: Job, plan: AnalysisPlan, run: RunFolder, manifest: RunManifest, look_up: LookUp | None
) -> AnalysisOutcome:
    match, original = CacheLookupResult(), None

    async def is_held(text: TextFingerprints) -> bool:
        nonlocal match, original
        assert look_up
        match, original = await look_up(text)
        return original is not None

    run.save(manifest)
    task = Assignment(
        run,
        manifest,
        plan,
        job.source,
        job.settings,
        job.password,
        is_held=is_held if look_up else None,
        on_progress=job.on_progress,
        controls=job.controls,
        library=run.document.root,
    )
    if done := await job.executor(task):
        await publish(run, done.manifest, job.source)
        # A run that is resumed after its file was renamed holds the old name.
        names = {"filename": job.source.filename, "path": job.path}
        given = done.manifest.source.model_copy(update=names)
        return AnalysisOutcome(run, done.manifest, given, live_calls=done.live_calls, match=match)
    assert original
    return _as_copy(run.document, manifest.source, original, match)


def _as_copy(
    begun: DocumentFolder, given: RunSource, original: RunManifest, match: CacheLookupResult
) -> AnalysisOutcome:
    log.info("Document %s already holds this content", original.document_id)
    with writing(begun.path):
        shutil.rmtree(begun.path)
    run = DocumentFolder(begun.root, original.document_id).run(original.run_id)
    return AnalysisOutcome(run, original, given, cached=True, match=match)


def _forget_if_never_read(document: DocumentFolder) -> None:
    """A file that cannot be read leaves no folder behind, unless work on it is worth keeping."""
    runs = [document.run(manifest.run_id).recording() for manifest in document.manifests()]
    if runs and not any("document" in run.steps or len(run.effects) > 1 for run in runs):
        shutil.rmtree(document.path, ignore_errors=True)
