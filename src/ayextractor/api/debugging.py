"""Watching, pausing and changing runs. The terminal, the page and Python all go through this."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

from ayextractor.api.models import Metadata, Progress
from ayextractor.config.settings import Settings
from ayextractor.core.errors import AyExtractorError
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import FilePath
from ayextractor.debugger.replays import fork_point
from ayextractor.debugger.runs import AnyRun, Result, info_of, live_settings, open_run, workflow_of
from ayextractor.debugger.views import (
    ModelCall,
    ModuleChoice,
    RunView,
    calls_of,
    choices_for,
    output_of,
    view_of,
)
from ayextractor.engine.catalog import Swap
from ayextractor.engine.controls import Controls, SavedState, WrongMoment, swaps_in
from ayextractor.engine.journal import Event, read_events
from ayextractor.engine.live import LiveRun, Work
from ayextractor.engine.plan import Plan
from ayextractor.engine.stored_run import RunNotFound
from ayextractor.library.filters import filters_for
from ayextractor.library.layout import DEFAULT_LIBRARY, RunFolder, library_at
from ayextractor.pipeline.inputs import Document, job_for, secret
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.workflow import analysis_work
from ayextractor.research.loop import new_question, research, within_limits
from ayextractor.research.plan import catalog_for

CLOSE_WAIT_SECONDS = 5


class Debugger:
    """Starts runs in the background, and opens those that a library holds. Any thread may use it.

    With `attended`, a run may put a question to the user and wait for `RunHandle.reply`.
    """

    def __init__(
        self,
        output: FilePath = DEFAULT_LIBRARY,
        *,
        settings: Settings | None = None,
        attended: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.path = library_at(output)
        self.settings = settings or Settings()
        self._attended = attended
        self._on_progress = on_progress
        self._handles: dict[str, RunHandle] = {}
        self._queued: list[LiveRun[Result]] = []
        self._starting = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self,
        question: str,
        *,
        sources: Sequence[FilePath] = (),
        documents: Collection[str] = (),
        tags: Collection[str] = (),
        after: date | str | None = None,
        before: date | str | None = None,
        budget: float | None = None,
        max_iterations: int | None = None,
        breakpoints: Iterable[str] = (),
        swaps: Sequence[Swap] = (),
        paused: bool = False,
    ) -> "RunHandle":
        """Start a research run. It pauses before each stage in `breakpoints`."""
        settings = within_limits(self.settings, budget, max_iterations)
        controls = Controls(
            catalog_for(settings), breakpoints=breakpoints, swaps=swaps, paused=paused
        )
        filters = filters_for(self.path, documents, tags, after, before)
        run = new_question(self.path, question, sources, filters, settings)
        return self._handle_of(self._start(partial(research, run, settings), controls))

    def analyze(
        self,
        document: Document,
        metadata: Metadata | None = None,
        *,
        force: bool = False,
        password: str | None = None,
        breakpoints: Iterable[str] = (),
        swaps: Sequence[Swap] = (),
        paused: bool = False,
    ) -> "RunHandle":
        """Start an analysis into this library. It waits for those that were started before it."""
        metadata = (metadata or Metadata()).model_copy(update={"output_path": self.path})
        job = job_for(document, metadata, self.settings, force=force, password=password)
        catalog = plan_for(job.settings).catalog
        controls = Controls(catalog, breakpoints=breakpoints, swaps=swaps, paused=paused)
        earlier = self._queued = [live for live in self._queued if not live.is_over]
        controls.may_start = partial(_none_working, list(earlier))
        self._suspend_paused(lambda run: _is_of(run, job.path, job.source.content))
        live = self._start(partial(analysis_work, job), controls)
        self._queued.append(live)
        return self._handle_of(live, password)

    def run(self, run_id: str, *, password: str | None = None) -> "RunHandle":
        """Open a run. If it is unfinished, using any control resumes it where it stopped."""
        with self._starting:
            if run_id not in self._handles:
                open_run(self.path, run_id)
                self._handles[run_id] = RunHandle(self, run_id)
            handle = self._handles[run_id]
            handle._password = password or handle._password
            return handle

    def close(self) -> None:
        """Leave every run that is under way paused, to be resumed later."""
        active = [live for handle in list(self._handles.values()) if (live := handle._active)]
        for live in active:
            live.controls.request("suspend")
        for live in active:
            live.wait_until(partial(getattr, live, "is_over"), CLOSE_WAIT_SECONDS)

    def _start(self, work: Work[Result], controls: Controls) -> LiveRun[Result]:
        controls.attended = self._attended
        live = LiveRun(work, controls, self._on_progress)
        live.start()
        return live

    def _handle_of(self, live: LiveRun[Result], password: str | None = None) -> "RunHandle":
        with self._starting:
            handle = self._handles.setdefault(live.run_id, RunHandle(self, live.run_id))
            handle._live, handle._password = live, password
            return handle

    def _suspend_paused(self, conflicts: Callable[[RunFolder], bool]) -> None:
        """A document has one writer, so its paused analysis is suspended before another starts."""
        for handle in list(self._handles.values()):
            live = handle._active
            if live is None or live.is_working:
                continue
            if isinstance(run := handle._stored, RunFolder) and conflicts(run):
                live.controls.request("suspend")
                live.wait_until(partial(getattr, live, "is_over"))


class RunHandle:
    """One run, live or past. The controls return at once, and `wait` waits for their effect."""

    def __init__(self, debugger: Debugger, run_id: str) -> None:
        self._debugger = debugger
        self._id = run_id
        self._live: LiveRun[Result] | None = None
        self._password: str | None = None

    @property
    def id(self) -> str:
        """It becomes that of an earlier run if the document turns out to be a copy."""
        return self._live.run_id if self._live else self._id

    @property
    def live_calls(self) -> int:
        """The outside calls that this process made to bring the run to its end."""
        return self._live.live_calls if self._live else 0

    def view(self) -> RunView:
        """Its loops, steps, breakpoints and swaps, as they are now."""
        try:
            return self._view()
        except (AyExtractorError, OSError):
            # The run of a duplicate or an unreadable file deletes its folder when it ends.
            if not (live := self._live):
                raise
            live.wait_until(lambda: live.is_over, CLOSE_WAIT_SECONDS)
            return self._view()

    def _view(self) -> RunView:
        # In this order, a run that is shown as ended is shown with all its steps.
        live = self._live.state() if self._live else None
        run = self._stored
        info = info_of(run)
        events = live.events if live else _events_of(run.journal)
        return view_of(run, info, events, self._plan(run), live)

    def events(self, after: int = 0) -> list[Event]:
        """The journal, less its first `after` events."""
        if (live := self._active) and live.controls.journal:
            return live.controls.journal.events[after:]
        return _events_of(self._stored.journal)[after:]

    def output(self, step: str) -> Any:
        """What a finished step gave, or a run's input. A stage's name means its latest step.

        The value has the module's own type, or is plain JSON data if the module is gone or has
        another type today.
        """
        run = self._stored
        return output_of(step, run.recording(self.events()), self._plan(run).catalog)

    def calls(self, step: str) -> list[ModelCall]:
        """A step's model calls, each with its prompt, reply and cost."""
        return list(calls_of(step, self._stored.recording(self.events())))

    def modules(self, stage: str) -> list[ModuleChoice]:
        """What can fill a stage."""
        run = self._stored
        return list(choices_for(stage, self._plan(run).catalog, swaps_in(self.events())))

    def wait(self, timeout: float | None = None) -> RunView:
        """Wait until the run pauses, asks something or ends."""
        if live := self._live:
            live.wait_until(lambda: not live.is_working, timeout)
        return self.view()

    def result(self) -> Result:
        """Wait for the run's end, and raise what it failed with. It must not pause on the way."""
        view = self.wait()
        if self._live and self._live.error:
            raise self._live.error
        if not view.is_finished:
            raise WrongMoment(f"run {self.id} is {view.status}", fix="resume it")
        return (self._live and self._live.result) or workflow_of(run := self._stored).result(run)

    def resume(self) -> None:
        """Go on to the next breakpoint, or to the end."""
        self._controls().resume()

    def step(self) -> None:
        """Run the next stage, and pause again."""
        self._controls().step()

    def pause(self) -> None:
        """Pause before the next stage."""
        self._controls().pause()

    def stop(self) -> None:
        """A research run ends with the answer that it has. An analysis can be resumed."""
        self._controls().request("stop")

    def restart_loop(self) -> None:
        """Do the current loop again from its first stage, with the swaps made since."""
        self._controls().request("restart")

    def save_state(self, name: str | None = None) -> SavedState:
        """Name the present place, so that `fork` can start from it."""
        return self._controls().save_state(name)

    def reply(self, text: str | None) -> None:
        """Answer the run's question, or pass with None."""
        self._controls().reply(text)

    def set_breakpoints(self, stages: Iterable[str]) -> None:
        """Pause before each of these stages from now on, and before no others."""
        self._controls().set_breakpoints(stages)

    def swap(
        self, stage: str, module: str | None = None, config: Mapping[str, Any] | None = None
    ) -> Swap:
        """Give a stage another module, other values in its config, or both, from its next start."""
        return self._controls().swap(Swap(stage=stage, module=module, config=dict(config or {})))

    def fork(
        self,
        from_step: int | str | None = None,
        *,
        from_iteration: int | None = None,
        changes: Mapping[str, Any] | None = None,
        swaps: Sequence[Swap] = (),
        breakpoints: Iterable[str] = (),
        paused: bool = False,
    ) -> "RunHandle":
        """Start a new run that carries what comes before a step, a saved state or a loop."""
        run, debugger = self._stored, self._debugger
        settings = live_settings(run, debugger.settings, changes or {})
        plan = workflow_of(run).plan(run, settings)
        cut, swaps = fork_point(run, plan, from_step, from_iteration, swaps)
        controls = Controls(plan.catalog, breakpoints=breakpoints, swaps=swaps, paused=paused)
        debugger._suspend_paused(partial(_shares_document, run))
        return debugger._handle_of(
            debugger._start(self._work(run, settings, cut), controls), self._password
        )

    @property
    def _active(self) -> LiveRun[Result] | None:
        return self._live if self._live and not self._live.is_over else None

    @property
    def _stored(self) -> AnyRun:
        try:
            return open_run(self._debugger.path, self.id)
        except RunNotFound:
            if self._live and isinstance(self._live.error, AyExtractorError):
                raise self._live.error from None  # the reason why it left no folder
            raise

    def _plan(self, run: AnyRun) -> Plan:
        return workflow_of(run).plan(run, run.settings(self._debugger.settings, {}))

    def _work(self, run: AnyRun, settings: Settings, cut: str | None) -> Work[Result]:
        return workflow_of(run).work(run, settings, cut, secret(self._password))

    def _controls(self) -> Controls:
        with self._debugger._starting:
            return (self._active or self._reopen()).controls

    def _reopen(self) -> LiveRun[Result]:
        run = self._stored
        settings = live_settings(run, self._debugger.settings, {})
        if run.manifest().is_finished:
            raise WrongMoment(f"run {self.id} has ended", fix="fork it to go on in another way")
        self._debugger._suspend_paused(partial(_shares_document, run))
        if isinstance(run, RunFolder) and run.document.is_busy():
            raise WrongMoment("that document is being analysed", fix="wait for that to end")
        controls = Controls(workflow_of(run).plan(run, settings).catalog, paused=True)
        live = self._live = self._debugger._start(self._work(run, settings, None), controls)
        self._debugger._handles[live.run_id] = self
        live.wait_until(lambda: not live.is_working)
        return live


def _none_working(runs: Iterable[LiveRun[Result]]) -> bool:
    return not any(live.is_working for live in runs)


def _shares_document(run: AnyRun, other: RunFolder) -> bool:
    return isinstance(run, RunFolder) and run.document == other.document


def _is_of(run: RunFolder, path: str | None, content: bytes) -> bool:
    source = run.manifest().source
    return source.sha256 == sha256_hex(content) or (path is not None and source.path == path)


def _events_of(journal: Path) -> list[Event]:
    state = journal.stat() if journal.exists() else None
    return _read(journal, state and (state.st_size, state.st_mtime_ns))


@lru_cache(maxsize=8)
def _read(journal: Path, state: object) -> list[Event]:
    return read_events(journal)
