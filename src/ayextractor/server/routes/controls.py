"""Starting runs, and steering them. A control returns at once; the run's events show its effect."""

import shutil
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel, Field

from ayextractor.api import history
from ayextractor.api.history import import_run
from ayextractor.api.models import StepComparison
from ayextractor.core.errors import AyExtractorError
from ayextractor.engine.catalog import Swap
from ayextractor.engine.controls import SavedState
from ayextractor.server.routes.common import Body, Started
from ayextractor.server.routes.runs import Run
from ayextractor.server.workspace import Here

router = APIRouter(tags=["controls"])

Control = Literal["resume", "step", "pause", "stop", "restart_loop"]


class _Start(Body):
    breakpoints: list[str] = Field(default_factory=list)
    """The stages before which to pause."""
    swaps: list[Swap] = Field(default_factory=list)
    paused: bool = False
    """Whether to pause before the first step."""


class QuestionRequest(_Start):
    question: str
    sources: list[str] = Field(default_factory=list)
    documents: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)
    after: date | None = None
    before: date | None = None
    budget_usd: float | None = None
    max_iterations: int | None = None


class Fork(_Start):
    step: str
    """The first step to do again, or the name of a saved state."""


class Breakpoints(Body):
    stages: list[str]


class StateName(Body):
    name: str | None = Field(default=None, max_length=80)


class ReplyRequest(Body):
    text: str | None = Field(max_length=2000)
    """Null passes."""


class Replay(BaseModel):
    identical: bool
    comparisons: list[StepComparison]


@router.post("/questions", status_code=201)
def ask(here: Here, body: QuestionRequest) -> Started:
    """Start a research run."""
    here.check_reach([*body.sources, *_sources_in(body.swaps)])
    run = here.debugger.ask(
        body.question,
        sources=body.sources or here.sources,
        documents=body.documents,
        tags=body.tags,
        after=body.after,
        before=body.before,
        budget=body.budget_usd,
        max_iterations=body.max_iterations,
        breakpoints=body.breakpoints,
        swaps=body.swaps,
        paused=body.paused,
    )
    return Started(run_id=run.id)


@router.post("/imports", status_code=201)
def import_file(here: Here, file: UploadFile) -> Started:
    """Add an exported run to the library."""
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "run.zip")).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return Started(run_id=import_run(path, here.library.path).run_id)
        except AyExtractorError as error:
            error.cause = error.cause.replace(str(path), file.filename or "the file")
            raise


@router.post("/runs/{run_id}/controls/{control}", status_code=204)
def work_control(run: Run, control: Control) -> None:
    """Resume, step, pause, stop, or restart the loop. A run that was left is taken up again."""
    getattr(run, control)()


@router.put("/runs/{run_id}/breakpoints", status_code=204)
def set_breakpoints(run: Run, body: Breakpoints) -> None:
    """Replace the run's breakpoints."""
    run.set_breakpoints(body.stages)


@router.post("/runs/{run_id}/swaps")
def swap(here: Here, run: Run, body: Swap) -> Swap:
    """Give a stage another module or config, from its next start."""
    here.check_reach(_sources_in([body]))
    return run.swap(body.stage, body.module, body.config)


@router.post("/runs/{run_id}/states", status_code=201)
def save_state(run: Run, body: StateName) -> SavedState:
    """Name the present place, so that a fork can start from it."""
    return run.save_state(body.name)


@router.post("/runs/{run_id}/reply", status_code=204)
def reply(run: Run, body: ReplyRequest) -> None:
    """Answer the question that the run has put."""
    run.reply(body.text)


@router.post("/runs/{run_id}/forks", status_code=201)
def fork(here: Here, run: Run, body: Fork) -> Started:
    """Start a new run that carries what comes before a step."""
    here.check_reach(_sources_in(body.swaps))
    forked = run.fork(body.step, swaps=body.swaps, breakpoints=body.breakpoints, paused=body.paused)
    here.run_passwords[forked] = here.password_of(run.id)
    return Started(run_id=forked.id)


@router.post("/runs/{run_id}/replay")
def replay(here: Here, run: Run) -> Replay:
    """Run today's code on the recorded effects, and compare each step's output. This waits."""
    result = history.replay(
        run.id, here.library.path, settings=here.library.settings, password=here.password_of(run.id)
    )
    return Replay(identical=result.identical, comparisons=result.comparisons)


def _sources_in(swaps: list[Swap]) -> list[object]:
    lists = (swap.config.get("sources") for swap in swaps if swap.stage == "search")
    return [source for named in lists if isinstance(named, list) for source in named]
