"""Reading runs of either kind, live or past."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query
from fastapi.responses import FileResponse, StreamingResponse
from starlette.background import BackgroundTask

from ayextractor.api import history
from ayextractor.api.debugging import RunHandle
from ayextractor.api.history import export_run
from ayextractor.api.models import RunDiff, RunInfo
from ayextractor.core.models.citations import Place
from ayextractor.debugger.views import ModelCall, ModuleChoice, RunView
from ayextractor.server.events import stream
from ayextractor.server.routes.common import Ends, Limit, Offset
from ayextractor.server.views.exhibits import Exhibit, Window
from ayextractor.server.views.schemas import FactPage
from ayextractor.server.workspace import Here

router = APIRouter(prefix="/runs", tags=["runs"])

EVENT_STREAM = "text/event-stream"
Seq = Annotated[int, Query(ge=-1, description="The `seq` of the last event that is not wanted.")]


def _handle(here: Here, run_id: str) -> RunHandle:
    return here.debugger.run(run_id, password=here.password_of(run_id))


Run = Annotated[RunHandle, Depends(_handle)]


@router.get("")
def list_runs(here: Here) -> list[RunInfo]:
    """Every run, the newest first."""
    return history.runs(here.library.path)[::-1]


@router.get("/{run_id}")
def get_run(run: Run) -> RunView:
    """A run's loops, steps, breakpoints and swaps, and its answer once it has ended."""
    return run.view()


@router.get(
    "/{run_id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {EVENT_STREAM: {}}}},
)
def watch_run(
    here: Here, run: Run, after: Seq = -1, last_event_id: Annotated[int, Header(ge=-1)] = -1
) -> StreamingResponse:
    """Server-sent events: each line of the journal, `run` when the view changes, and `end`."""
    first = max(after, last_event_id) + 1
    run.events(first)  # a run that has been erased is refused before the stream begins
    return StreamingResponse(stream(run, first, here.closing), media_type=EVENT_STREAM)


@router.get("/{run_id}/values/{name}")
def get_value(
    here: Here, run_id: str, name: str, offset: Offset = 0, find: str = "", table: str | None = None
) -> Exhibit:
    """A step's output or a run's input. Long lists come 50 rows at a time."""
    return here.values_of(run_id).exhibit(name, Window(offset, find, table))


@router.get("/{run_id}/values/{name}/facts")
def list_value_facts(
    here: Here, run_id: str, name: str, entity: Ends, offset: Offset = 0, limit: Limit = 30
) -> FactPage:
    """The facts behind an entity or a relation, where the value is a graph."""
    return here.values_of(run_id).graph(name).facts(entity, offset, limit)


@router.get("/{run_id}/passage")
def get_passage(here: Here, run_id: str, id: str) -> Place:
    """Where the passage behind a hit stands."""
    return here.values_of(run_id).passage(id)


@router.get("/{run_id}/calls/{step}")
def list_calls(run: Run, step: str) -> list[ModelCall]:
    """A step's model calls, each with its prompt, reply and cost."""
    return run.calls(step)


@router.get("/{run_id}/modules/{stage}")
def list_modules(run: Run, stage: str) -> list[ModuleChoice]:
    """What can fill a stage, each with the JSON Schema of its config."""
    return run.modules(stage)


@router.get("/{run_id}/diff/{other}")
def compare_runs(here: Here, run_id: str, other: str) -> RunDiff:
    """What differs between two runs of one kind."""
    return history.diff(run_id, other, here.library.path)


@router.get(
    "/{run_id}/export",
    response_class=FileResponse,
    responses={200: {"content": {"application/zip": {}}}},
)
def export(here: Here, run: Run) -> FileResponse:
    """The run as one file, which holds the text that it read."""
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    file = export_run(run.id, Path(folder.name, f"{run.id}.zip"), here.library.path)
    return FileResponse(
        file,
        media_type="application/zip",
        filename=file.name,
        background=BackgroundTask(folder.cleanup),
    )
