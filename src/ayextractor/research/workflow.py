"""A question as a workflow: how a stored one is planned, taken further and read."""

from contextlib import AbstractAsyncContextManager
from functools import partial

from pydantic import BaseModel, SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.engine.comparison import Comparable
from ayextractor.engine.controls import WrongMoment
from ayextractor.engine.live import Work
from ayextractor.engine.plan import Plan
from ayextractor.library.layout import DocumentFolder
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.loop import begin_research, inputs_for, research, research_services
from ayextractor.research.outputs import AskResult, read_result
from ayextractor.research.plan import catalog_for, plan_for
from ayextractor.research.sources.document_effects import recorded_library
from ayextractor.research.stage_outputs import Merged


def plan(run: ResearchFolder, settings: Settings) -> Plan:
    loops = max(run.manifest().goal.max_iterations, settings.research_max_iterations)
    return plan_for(catalog_for(settings), loops)


def inputs(run: ResearchFolder) -> dict[str, BaseModel]:
    _check_has_steps(run)
    return inputs_for(run.manifest().goal)


def outside(
    run: ResearchFolder, settings: Settings, password: SecretStr | None
) -> AbstractAsyncContextManager[list[object]]:
    return research_services(run, settings)


def work(
    run: ResearchFolder, settings: Settings, cut: str | None, password: SecretStr | None
) -> Work[AskResult]:
    if cut is not None:
        _check_has_steps(run)
        loops = settings.research_max_iterations
        plan_for(catalog_for(settings), loops).check_fork(cut, run.recording())
        goal = run.manifest().goal.model_copy(update={"max_iterations": loops})
        run = begin_research(run.root, goal, settings, (run.id, cut))
    elif run.manifest().imported:
        _check_has_documents(run)
    return partial(research, run, settings)


def result(run: ResearchFolder) -> AskResult:
    return read_result(run)


def comparable(run: ResearchFolder) -> Comparable:
    manifest, history = run.manifest(), run.recording()
    return Comparable(
        id=run.id,
        folder=run.path,
        request={
            **dict(manifest.goal),
            "program_version": manifest.pipeline_version,
            **{name.upper(): value for name, value in manifest.settings.items()},
        },
        records=history.records,
        statements=[claim.sentence for claim in history.last("merge", Merged).knowledge.claims],
        answer=read_result(run).answer if manifest.is_finished else None,
    )


def _check_has_steps(run: ResearchFolder) -> None:
    if run.manifest().steps_erased and not run.recording().steps:
        raise StorageError(
            f"the steps of run {run.id} were erased with a purged document",
            fix="`ayextractor runs show` gives its answer; ask again for a run to replay",
        )


def _check_has_documents(run: ResearchFolder) -> None:
    """An exported run holds what it has read, and not the library that it has yet to search."""
    pinned = recorded_library(run.recording())
    if not all(DocumentFolder(run.root, id).run(pinned[id]).path.is_dir() for id in pinned):
        raise WrongMoment(
            f"run {run.id} was imported, and this library lacks the documents that it searches",
            fix="add them and ask again, or resume it in the library that it came from",
        )
