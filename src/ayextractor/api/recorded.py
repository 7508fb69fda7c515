"""A run of either kind, behind one face."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from ayextractor.api.asking import research_work
from ayextractor.api.facade import analysis_work, secret
from ayextractor.api.models import AnalysisResult, AskResult, RunInfo
from ayextractor.api.results import result_of
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.blobs import Blobs
from ayextractor.engine.catalog import Catalog
from ayextractor.engine.context import OnProgress
from ayextractor.engine.controls import Controls, swaps_in
from ayextractor.engine.journal import read_events
from ayextractor.engine.replay import StepComparison
from ayextractor.library.comparison import Comparable, comparable_analysis
from ayextractor.library.layout import DocumentFolder, RunFolder, documents_in, find_run
from ayextractor.library.manifest import last_finished
from ayextractor.models.llm.providers import LOCAL
from ayextractor.models.llm.routing import default_route, routes
from ayextractor.pipeline import replaying as analyses
from ayextractor.pipeline import swaps
from ayextractor.pipeline.analysis import Analysis
from ayextractor.pipeline.plan import plan_for
from ayextractor.research import plan
from ayextractor.research import replaying as questions
from ayextractor.research.folder import RUN_ID, ResearchFolder, find_research, research_in
from ayextractor.research.loop import begin_research
from ayextractor.research.outputs import read_result

Result = AnalysisResult | AskResult
Work = Callable[[Controls, OnProgress | None], Awaitable[tuple[Result, int]]]
"""Takes a run to its end, and gives its result and the number of its live calls."""


@dataclass(frozen=True)
class RecordedAnalysis:
    folder: RunFolder
    password: SecretStr | None = None

    @property
    def blobs(self) -> Blobs:
        return self.folder.document.blobs

    def info(self) -> RunInfo:
        return next(run for run in _runs_of(self.folder.document) if run.run_id == self.folder.id)

    def result(self) -> AnalysisResult:
        manifest = self.folder.manifest()
        return result_of(Analysis(self.folder, manifest, manifest.source))

    def settings(self, machine: Settings, changes: Mapping[str, Any]) -> Settings:
        return analyses.settings_of(self.folder, machine, changes)

    def catalog(self, settings: Settings) -> Catalog:
        return swaps.catalog_for(settings)

    def comparable(self) -> Comparable:
        return comparable_analysis(self.folder)

    async def replay(
        self, machine: Settings, changes: Mapping[str, Any], on_progress: OnProgress | None
    ) -> list[StepComparison]:
        return await analyses.replay_run(self.folder, machine, changes, self.password, on_progress)

    def cut_at(self, settings: Settings, step: int | str | None, iteration: int | None) -> str:
        if iteration is not None:
            raise ConfigurationError("an analysis has no iterations", fix="use --from-step")
        return plan_for(settings).step_named(1 if step is None else step)

    def work(self, settings: Settings, cut: str | None = None) -> Work:
        """The rest of this run, or of a fork of it."""
        job = analyses.job_from(self.folder, settings, cut)
        return partial(analysis_work, replace(job, password=self.password))


@dataclass(frozen=True)
class RecordedResearch:
    folder: ResearchFolder

    @property
    def blobs(self) -> Blobs:
        return self.folder.blobs

    def info(self) -> RunInfo:
        run = self.folder.manifest()
        is_dead = run.status == "running" and not self.folder.is_busy()
        if is_dead:
            run = self.folder.manifest()  # it may have ended just now
        return RunInfo(
            run_id=self.folder.id,
            kind="research",
            title=run.query.original,
            status="interrupted" if is_dead and run.status == "running" else run.status,
            created_at=run.created,
            completed_at=run.completed,
            forked_from=run.forked_from,
            error=run.error,
            run_dir=self.folder.path,
        )

    def result(self) -> AskResult:
        return read_result(self.folder)

    def settings(self, machine: Settings, changes: Mapping[str, Any]) -> Settings:
        return questions.settings_of(self.folder, machine, changes)

    def catalog(self, settings: Settings) -> Catalog:
        return plan.catalog_for(settings)

    def comparable(self) -> Comparable:
        return questions.comparable(self.folder)

    async def replay(
        self, machine: Settings, changes: Mapping[str, Any], on_progress: OnProgress | None
    ) -> list[StepComparison]:
        return await questions.replay_research(self.folder, machine, changes, on_progress)

    def cut_at(self, settings: Settings, step: int | str | None, iteration: int | None) -> str:
        return questions.cut_at(self.folder, None if step is None else str(step), iteration)

    def work(self, settings: Settings, cut: str | None = None) -> Work:
        """The rest of this run, or of a fork of it."""
        run = self.folder
        if cut is not None:
            limit = {"max_iterations": settings.research_max_iterations}
            goal = run.manifest().query.goal.model_copy(update=limit)
            run = begin_research(run.root, goal, settings, (run.id, cut))
        return partial(research_work, run, settings)


Recorded = RecordedAnalysis | RecordedResearch


def find_recorded(root: Path, run_id: str, password: str | None = None) -> Recorded:
    if RUN_ID.fullmatch(run_id):
        return RecordedResearch(find_research(root, run_id))
    return RecordedAnalysis(find_run(root, run_id), secret(password))


def live_settings(run: Recorded, machine: Settings, changes: Mapping[str, Any]) -> Settings:
    """The settings to go on with. An imported run may call only providers that the user names."""
    settings = run.settings(machine, changes)
    if run.folder.manifest().imported:
        swapped = swaps_in(read_events(run.folder.journal)).values()
        used = _providers(settings) | {
            str(s.config.get("route", LOCAL)).split(":")[0] for s in swapped
        }
        if foreign := sorted(used - _providers(machine.changed(changes)) - {LOCAL}):
            raise ConfigurationError(
                f"run {run.folder.id} was imported, and would call {foreign[0]}",
                fix="name that provider in your own settings, or another with --set",
            )
    return settings


def _providers(settings: Settings) -> set[str]:
    chosen = (default_route(settings), *routes(settings).values())
    return {settings.embedding_provider, *(route.provider for route in chosen)}


def all_runs(root: Path) -> Iterator[RunInfo]:
    for document in documents_in(root):
        yield from _runs_of(document)
    for run in research_in(root):
        yield RecordedResearch(run).info()


def _runs_of(document: DocumentFolder) -> Sequence[RunInfo]:
    manifests = document.manifests()
    latest = last_finished(manifests)
    return [
        RunInfo(
            run_id=run.run_id,
            kind="analysis",
            title=run.source.filename,
            document_id=run.document_id,
            filename=run.source.filename,
            status=(
                "interrupted"
                if run.status == "running" and not (run is manifests[-1] and document.is_busy())
                else run.status
            ),
            created_at=run.created_at,
            completed_at=run.completed_at,
            latest=run is latest,
            forked_from=run.inherits_from[0] if run.forked_at else None,
            error=run.error,
            run_dir=document.run(run.run_id).path,
        )
        for run in manifests
    ]
