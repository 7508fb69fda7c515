"""An analysis as a workflow: how a stored one is planned, taken further and read."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from functools import partial

from pydantic import BaseModel, SecretStr

from ayextractor.config.settings import Settings
from ayextractor.engine.comparison import Comparable
from ayextractor.engine.context import OnProgress
from ayextractor.engine.controls import Controls
from ayextractor.engine.live import Work
from ayextractor.engine.plan import Plan
from ayextractor.library.consolidation.orchestrator import after_ingestion
from ayextractor.library.layout import CLAIMS, RunFolder
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.sync import mirror_library
from ayextractor.pipeline.analysis import AnalysisOutcome, Job, analyze_document
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.results import AnalysisResult, result_of
from ayextractor.pipeline.services import services


async def analysis_work(
    job: Job, controls: Controls | None, on_progress: OnProgress | None
) -> tuple[AnalysisResult, int]:
    """The result, and the number of live calls that it took."""
    analysis = await analyze_document(replace(job, controls=controls, on_progress=on_progress))
    if not analysis.cached:
        await asyncio.to_thread(after_ingestion, job.library, job.settings)
    behind = [*analysis.stores_behind, *await mirror_library(job.library, job.settings)]
    analysis = replace(analysis, stores_behind=tuple(dict.fromkeys(behind)))
    return await asyncio.to_thread(result_of, analysis), analysis.live_calls


def plan(run: RunFolder, settings: Settings) -> Plan:
    return plan_for(settings)


def inputs(run: RunFolder) -> dict[str, BaseModel]:
    return {"source": RunReader(run).source()}


def outside(
    run: RunFolder, settings: Settings, password: SecretStr | None
) -> AbstractAsyncContextManager[list[object]]:
    return services(settings, password)


def work(
    run: RunFolder, settings: Settings, cut: str | None, password: SecretStr | None
) -> Work[AnalysisResult]:
    manifest, parent = run.manifest(), run if cut else None
    if cut is None and manifest.forked_from:
        parent, cut = run.document.run(manifest.forked_from), manifest.forked_at
    now = settings.recorded().items()
    job = Job(
        source=RunReader(run).source(),
        library=run.document.root,
        settings=settings,
        path=manifest.source.path,
        document_id=manifest.document_id,
        document_type=manifest.document_type,
        overrides={name: new for name, new in now if manifest.settings.get(name, new) != new},
        password=password,
        from_run=parent,
        from_step=cut,
    )
    return partial(analysis_work, job)


def result(run: RunFolder) -> AnalysisResult:
    manifest = run.manifest()
    return result_of(AnalysisOutcome(run, manifest, manifest.source))


def comparable(run: RunFolder) -> Comparable:
    manifest, records = run.manifest(), run.recording().steps
    claims = RunReader(run).claims() if (run.path / CLAIMS).exists() else ()
    return Comparable(
        id=run.id,
        folder=run.path,
        request={
            "source": manifest.source.sha256,
            "pipeline_version": manifest.pipeline_version,
            "embedding": manifest.embedding,
            **{name.upper(): value for name, value in manifest.settings.items()},
            **{f"model of {agent}": model for agent, model in manifest.llm_assignments.items()},
            **{f"prompt of {agent}": digest for agent, digest in manifest.prompt_hashes.items()},
        },
        records=[records[name] for name in manifest.modules if name in records],
        statements=[claim.sentence for claim in claims],
    )
