"""The reasoning loop: the stages, again and again, until there is a reason to stop."""

import asyncio
import logging
import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.logs import log_context
from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError, BudgetReached, ConfigurationError
from ayextractor.core.paths import FilePath
from ayextractor.engine.catalog import Swap
from ayextractor.engine.context import OnProgress
from ayextractor.engine.controls import Controls, StoppedByUser, UserPrompt
from ayextractor.engine.journal import Event, Journal
from ayextractor.engine.plan import Inheritance, Plan
from ayextractor.engine.run import Run, status_after
from ayextractor.library.document_queries import SearchFilters
from ayextractor.library.filters import documents_chosen
from ayextractor.library.lookup import NotInLibrary, existing_library
from ayextractor.library.stores.sync import mirror_library
from ayextractor.models.llm.routing import check_keys, default_route
from ayextractor.pipeline.services import services
from ayextractor.research import outputs
from ayextractor.research.folder import ResearchFolder, new_research
from ayextractor.research.goal import LIBRARY_SOURCE, Goal
from ayextractor.research.manifest import ResearchManifest
from ayextractor.research.outputs import AskResult
from ayextractor.research.plan import FIRST_STATE, STAGES, keyless_module, loop_of, plan_for
from ayextractor.research.publishing import publish_sources
from ayextractor.research.snapshots import save_progress
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.fetching import Fetcher
from ayextractor.research.sources.locations import check_sources
from ayextractor.research.state import ConvergenceReason, ResearchState
from ayextractor.version import __version__

log = logging.getLogger(__name__)

AMOUNT = re.compile(r"\d*\.?\d+")
SMALLEST_TOP_UP_USD = 0.05
MAX_QUESTION_CHARS = 2000

CutShort = tuple[ConvergenceReason, str]


class BadQuestion(ConfigurationError):
    """A question is empty or too long."""


def within_limits(settings: Settings, budget: float | None, iterations: int | None) -> Settings:
    given = {"llm_budget_usd": budget, "research_max_iterations": iterations}
    limits = {name: value for name, value in given.items() if value is not None}
    return settings.changed(limits) if limits else settings


def on_one_line(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().replace("\0", " ").split())


def checked_question(typed: str) -> str:
    if not 0 < len(question := on_one_line(typed)) <= MAX_QUESTION_CHARS:
        raise BadQuestion(
            f"the question has {len(question):,} characters",
            fix=f"ask one of 1 to {MAX_QUESTION_CHARS:,}",
        )
    return question


def new_question(
    root: Path,
    question: str,
    sources: Sequence[FilePath],
    filters: SearchFilters,
    settings: Settings,
) -> ResearchFolder:
    settings.open_log()
    question = checked_question(question)
    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    checked = check_sources([os.fspath(source) for source in named], settings)
    if checked == [LIBRARY_SOURCE]:
        existing_library(root, "--source names what to read instead")
    if (chosen := documents_chosen(root, filters)) == []:
        raise NotInLibrary(
            "no document has all of these tags and dates", fix="`ayextractor docs list` shows them"
        )
    goal = Goal(
        question=question,
        sources=checked,
        max_iterations=settings.research_max_iterations,
        documents=chosen or [],
    )
    return begin_research(root, goal, settings)


def begin_research(
    root: Path, goal: Goal, settings: Settings, parent: tuple[str, str] | None = None
) -> ResearchFolder:
    """Make a run's folder. `parent` is the run and the step that it is forked from."""
    check_keys({"research": default_route(settings)}, settings)
    run = new_research(root)
    before = ResearchFolder(root, parent[0]).manifest() if parent else None
    manifest = ResearchManifest(
        run_id=run.id,
        created_at=datetime.now(UTC),
        pipeline_version=__version__,
        inherits_from=[parent[0]] if parent else [],
        forked_at=parent[1] if parent else None,
        parent_created_at=before.created_at if before else None,
        imported=before is not None and before.imported,
        goal=goal,
        budget_usd=settings.llm_budget_usd,
        settings=settings.recorded_for_research(),
    )
    save_progress(run, manifest, run.recording())
    return run


async def research(
    run: ResearchFolder, settings: Settings, controls: Controls, on_progress: OnProgress | None
) -> tuple[AskResult, int]:
    """Start or resume a run, and give its result and the number of its live calls."""
    lock = await asyncio.to_thread(run.acquire, fix="use it there")
    try:
        if run.manifest().is_finished:
            return outputs.read_result(run), 0
        with log_context(run_id=run.id):
            result, live_calls = await _Research(run, settings, controls, on_progress).complete()
    finally:
        lock.release()
    if behind := await mirror_library(run.root, settings):
        result.status = "partial"
        result.missing += behind
        result.warnings += behind
    return result, live_calls


def inputs_for(goal: Goal) -> dict[str, BaseModel]:
    return {"goal": goal, FIRST_STATE: ResearchState()}


@asynccontextmanager
async def research_services(
    run: ResearchFolder, settings: Settings, events: Sequence[Event] = ()
) -> AsyncIterator[list[object]]:
    async with services(settings, None, events) as shared:
        access = SourceAccess(
            run.root, settings, Fetcher(settings), trusted=not run.manifest().imported
        )
        yield [settings, *shared, access]


class _Research:
    def __init__(
        self,
        run: ResearchFolder,
        settings: Settings,
        controls: Controls,
        on_progress: OnProgress | None,
    ) -> None:
        self._run = run
        self._settings = settings
        self._controls = controls
        self._on_progress = on_progress
        self._journal = Journal(run.journal)
        self._manifest = run.manifest()
        self._live_calls = 0

    async def complete(self) -> tuple[AskResult, int]:
        self._controls.on_pause = lambda is_paused: self._save("paused" if is_paused else "running")
        self._save("running")
        try:
            self._journal.append("run_started", run_id=self._run.id)
            cut_short = await self._until_stopped()
            result = await self._end(cut_short)
        except BaseException as error:
            status, reason = status_after(error)
            with suppress(AyExtractorError):
                self._journal.append("run_ended", status=status, error=reason)
                self._save(status, reason)
            raise
        return result, self._live_calls

    async def _until_stopped(self) -> CutShort | None:
        try:
            while True:
                try:
                    return await self._loops()
                except BudgetReached as error:
                    if not await self._gets_more_budget():
                        self._do_without_models(error)
        except StoppedByUser:
            return "user_stop", "You stopped the run, so this is what it had found by then."

    async def _loops(self) -> CutShort | None:
        goal, events = self._manifest.goal, self._journal.events
        settings = self._settings.changed({"llm_budget_usd": self._manifest.budget_usd})
        plan, inputs = plan_for(self._controls.catalog, goal.max_iterations), inputs_for(goal)
        async with research_services(self._run, settings, events) as outside:
            live = Run(
                self._run.id,
                self._journal,
                self._run.blobs,
                inheritance=self._inheritance(plan),
                services=[*outside, self._controls],
                on_progress=self._on_progress,
                controls=self._controls,
            )
            try:
                for iteration, steps in enumerate(plan.phases.values(), 1):
                    state = (await live.execute(steps, inputs)).values[steps[-1].name]
                    if any(
                        e["event"] == "out_of_budget" and e["loop"] <= iteration for e in events
                    ):
                        return "budget_exhausted", self._out_of_budget
                    if _decision_in(state) == "stop":
                        return None
                    self._save("running")
            finally:
                self._live_calls += live.live_calls
        return "iteration_limit", f"The run reached its limit of {goal.max_iterations} loops."

    @property
    def _out_of_budget(self) -> str:
        return (
            f"The next model call could have passed the budget of ${self._manifest.budget_usd:g}, "
            "so the loop was finished without a model."
        )

    async def _gets_more_budget(self) -> bool:
        budget = self._manifest.budget_usd or 0.0
        more = max(budget, SMALLEST_TOP_UP_USD)
        reply = await self._controls.ask(
            UserPrompt(
                kind="budget",
                text=f"The next model call could pass the budget of ${budget:g}. Spend more?",
                options=[f"Spend ${more:g} more", "Finish without the model"],
            )
        )
        amount = AMOUNT.search((reply or "").replace(",", "."))
        if amount is None or float(amount[0]) == 0:
            return False
        self._manifest.budget_usd = round(budget + float(amount[0]), 6)
        self._journal.append("budget", budget_usd=self._manifest.budget_usd)
        self._save("running")
        return True

    def _do_without_models(self, error: BudgetReached) -> None:
        controls, swapped = self._controls, False
        for stage in STAGES:
            module = controls.catalog.step(controls.swaps.get(stage, Swap(stage=stage))).module
            if "route" in module.config_model.model_fields:
                controls.swap(Swap(stage=stage, module=keyless_module(stage)))
                swapped = True
        if not swapped:
            raise error
        started = [e["step"] for e in self._journal.events if e["event"] == "step_started"]
        self._journal.append("out_of_budget", loop=loop_of(started[-1]))

    def _inheritance(self, plan: Plan) -> Inheritance:
        parent, cut = self._run.parent(), self._manifest.forked_at
        return plan.fork(cut, parent.recording()) if parent and cut else Inheritance()

    async def _end(self, cut_short: CutShort | None) -> AskResult:
        run, history = self._run, self._run.recording(self._journal.events)
        added, warnings = await publish_sources(
            run.root, self._settings, history, self._on_progress
        )
        result = await asyncio.to_thread(
            outputs.save_ending, run, self._manifest, history, cut_short, added, warnings
        )
        self._journal.append(
            "run_ended", status=result.status, convergence_reason=result.convergence_reason
        )
        return result

    def _save(self, status: str, error: str | None = None) -> None:
        manifest = self._manifest.model_copy(update={"status": status, "error": error})
        self._manifest = save_progress(
            self._run, manifest, self._run.recording(self._journal.events)
        )


def _decision_in(state: object) -> str:
    if not isinstance(state, ResearchState) or state.decision is None:
        raise ConfigurationError(
            "the reasoner made no decision", fix="have it return a ResearchState with one"
        )
    return state.decision.action
