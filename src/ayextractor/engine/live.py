"""A run in a background thread."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from ayextractor.core.blocking import INTERRUPT_POLL_SECONDS
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.engine.controls import Controls, UserPrompt
from ayextractor.engine.journal import Event


class RunResult(Protocol):
    run_id: str


Result = TypeVar("Result", bound=RunResult, covariant=True)
Work = Callable[[Controls, OnProgress | None], Awaitable[tuple[Result, int]]]
"""Completes a run, and gives its result and the number of its live calls."""


@dataclass(frozen=True)
class LiveState:
    is_working: bool
    paused_at: str | None
    prompt: UserPrompt | None
    events: list[Event]
    progress: dict[str, Progress]


class LiveRun(Generic[Result]):
    def __init__(
        self, work: Work[Result], controls: Controls, on_progress: OnProgress | None
    ) -> None:
        self.controls = controls
        self.progress: dict[str, Progress] = {}
        self.result: Result | None = None
        self.live_calls = 0
        self.error: BaseException | None = None
        self.is_over = False
        self._on_progress = on_progress
        # A daemon, so that a run left paused does not keep the program from ending.
        context = contextvars.copy_context()
        self._thread = threading.Thread(target=context.run, args=(self._run, work), daemon=True)

    @property
    def is_working(self) -> bool:
        return not (self.is_over or self.controls.paused_at or self.controls.prompt)

    def state(self) -> LiveState | None:
        """A consistent snapshot of the run's state, or None once it has ended."""
        controls = self.controls
        with controls.changed:
            if self.is_over:
                return None
            events = list(controls.journal.events) if controls.journal else []
            return LiveState(
                self.is_working, controls.paused_at, controls.prompt, events, dict(self.progress)
            )

    def start(self) -> None:
        """Return once the run has an id."""
        self._thread.start()
        self.wait_until(lambda: self.is_over or self.controls.run_id is not None)
        if self.error and self.controls.run_id is None:
            raise self.error

    @property
    def run_id(self) -> str:
        """The run's id, or the earlier run's if the document was analysed already."""
        return self.result.run_id if self.result else self.controls.run_id or ""

    def wait_until(self, condition: Callable[[], bool], timeout: float | None = None) -> bool:
        with self.controls.changed:
            if timeout is not None:
                return self.controls.changed.wait_for(condition, timeout)
            while not self.controls.changed.wait_for(condition, INTERRUPT_POLL_SECONDS):
                pass
        return True

    def _run(self, work: Work[Result]) -> None:
        async def run() -> None:
            self.result, self.live_calls = await work(self.controls, self._report)

        try:
            asyncio.run(run())
        except BaseException as error:
            self.error = error
        with self.controls.changed:
            self.is_over = True
            self.controls.changed.notify_all()

    def _report(self, progress: Progress) -> None:
        self.progress[progress.step] = progress
        if self._on_progress:
            self._on_progress(progress)
