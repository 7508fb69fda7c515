"""Breakpoints, swaps, pauses and prompts of a live run. Any thread may use them."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime
from typing import Literal

from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import AyExtractorError, ConfigurationError, RunStopped
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.models.base import Frozen
from ayextractor.engine.catalog import Catalog, Swap
from ayextractor.engine.journal import Event, Journal
from ayextractor.engine.module import Step
from ayextractor.engine.registry import secret_variables

log = logging.getLogger(__name__)

QUEUE_POLL_SECONDS = 0.2

Request = Literal["stop", "restart", "suspend"]


class UserPrompt(Frozen):
    """A question to the user. The reply is one of the options, or words of their own."""

    kind: Literal["question", "budget"] = "question"
    text: str
    options: list[str] = []


class SavedState(Frozen):
    """A name for a place in a run, from which it can be forked."""

    name: str
    step: str
    """The step that was next, or under way."""
    at: datetime


class StoppedByUser(RunStopped):
    """A research run ends with what it has; an analysis keeps its finished steps."""


class Suspended(RunStopped):
    """The run is left as it is, to be resumed later."""


class Restart(RunStopped):
    """The current steps are to be done again from the first."""


class WrongMoment(AyExtractorError):
    """The run is in no state for that control."""


def breakpoints_in(events: Iterable[Event]) -> list[str]:
    changes = [event["stages"] for event in events if event["event"] == "breakpoints"]
    return list(changes[-1]) if changes else []


def swaps_in(events: Iterable[Event]) -> dict[str, Swap]:
    """The last swap of each stage. One that names no module cancels the stage's swap."""
    last = {event["stage"]: event for event in events if event["event"] == "swap"}
    return {
        stage: Swap(stage=stage, module=event["module"], config=event["config"])
        for stage, event in last.items()
        if event["module"]
    }


def swaps_before(step: str, events: Sequence[Event]) -> list[Swap]:
    """The swaps in force when a step last started. A fork from that step inherits them."""
    starts = [e["seq"] for e in events if e["event"] == "step_started" and e["step"] == step]
    return list(swaps_in(events[: starts[-1]] if starts else events).values())


def is_outdated(swap: Swap, events: Iterable[Event], catalog: Catalog) -> bool:
    """Whether an earlier release's run named a module or a field that is gone. The user is told."""
    if next(iter(events), {}).get("format_version", FORMAT_VERSION) == FORMAT_VERSION:
        return False
    try:
        catalog.step(swap)
    except ConfigurationError as error:
        log.log(NOTICE, "The run's swap of %s is left out: %s", swap.stage, error.cause)
        return True
    return False


def saved_in(events: Iterable[Event]) -> list[SavedState]:
    saves = (event for event in events if event["event"] == "saved")
    return [SavedState(name=save["name"], step=save["step"], at=save["at"]) for save in saves]


def waiting_at(events: Iterable[Event]) -> str | None:
    """The step before which a run was left paused."""
    moves = [e for e in events if e["event"] in ("paused", "resumed", "restart", "step_started")]
    return moves[-1]["step"] if moves and moves[-1]["event"] == "paused" else None


class Controls:
    """Breakpoints and swaps are journalled, so a resumed run keeps them.

    `breakpoints` replace the journal's, and `swaps` are laid over its.
    """

    def __init__(
        self,
        catalog: Catalog,
        *,
        breakpoints: Iterable[str] | None = None,
        swaps: Iterable[Swap] = (),
        paused: bool = False,
        attended: bool = False,
    ) -> None:
        self.catalog = catalog
        self.attended = attended
        self.run_id: str | None = None
        self.journal: Journal | None = None
        self.paused_at: str | None = None
        self.prompt: UserPrompt | None = None
        self.swaps: dict[str, Swap] = {}
        self.changed = threading.Condition()
        """Guards all fields, and is notified when the run begins, pauses or asks."""
        self.on_pause: Callable[[bool], None] = lambda is_paused: None
        self.may_start: Callable[[], bool] = lambda: True
        """False while the run waits in line for its first stage."""
        self._given_breakpoints = None if breakpoints is None else self._checked(breakpoints)
        self._breakpoints = self._given_breakpoints or []
        self._pausing = paused
        self._request: Request | None = None
        self._current: str | None = None
        self._waiting: Future[str | None] | None = None
        for swap in swaps:
            self.swap(swap)

    def resume(self) -> None:
        with self.changed:
            self._pausing = False
            if self.paused_at:
                self._wake()

    def step(self) -> None:
        """Run the stage that is next, and pause again."""
        with self.changed:
            self._pausing = True
            if self.paused_at:
                self._wake()

    def pause(self) -> None:
        """Pause before the next stage."""
        with self.changed:
            self._pausing = True

    def request(self, request: Request) -> None:
        """Ask for an interruption: at once if the run waits, else at its next call or stage."""
        with self.changed:
            self._request = request
            self._pausing |= request == "restart" and self.paused_at is not None
            self._wake()

    def reply(self, text: str | None) -> None:
        with self.changed:
            if self.prompt is None:
                raise WrongMoment("the run has asked nothing")
            self._wake(text)

    def set_breakpoints(self, stages: Iterable[str]) -> None:
        with self.changed:
            self._breakpoints = self._given_breakpoints = self._checked(stages)
            self._record("breakpoints", stages=self._breakpoints)

    def swap(self, swap: Swap) -> Swap:
        """Change a stage from its next start on, and return all that is now changed in it."""
        with self.changed:
            earlier = self.swaps.get(swap.stage)
            if earlier and swap.module in (None, earlier.module):
                config = earlier.config | swap.config
                swap = Swap(stage=swap.stage, module=earlier.module, config=config)
            module = self.catalog.step(swap).module
            secrets = secret_variables(module.id, module.config_model)
            config = {name: value for name, value in swap.config.items() if name not in secrets}
            self.swaps[swap.stage] = Swap(stage=swap.stage, module=module.id, config=config)
            self._record("swap", **self.swaps[swap.stage].model_dump(mode="json"))
            return self.swaps[swap.stage]

    def save_state(self, name: str | None = None) -> SavedState:
        with self.changed:
            if self.journal is None or self._current is None:
                raise WrongMoment("the run has not reached a stage yet")
            number = 1 + len(saved_in(self.journal.events))
            name = " ".join((name or "").split()) or f"state-{number}"
            self._record("saved", name=name, step=self._current)
            return saved_in(self.journal.events)[-1]

    # The methods below are called by the run itself.

    def begin(self, run_id: str, journal: Journal) -> None:
        with self.changed:
            if journal is self.journal:
                return
            given, self.swaps = self.swaps, swaps_in(journal.events)
            self.run_id, self.journal = run_id, journal
            for stage, swap in list(self.swaps.items()):
                if is_outdated(swap, journal.events, self.catalog):
                    self._record("swap", stage=stage, module=None, config={})
                    del self.swaps[stage]
            for swap in given.values():
                self.swap(swap)
            self._breakpoints = breakpoints_in(journal.events)
            if self._given_breakpoints not in (None, self._breakpoints):
                self.set_breakpoints(self._given_breakpoints or [])
            self.changed.notify_all()

    @property
    def is_steered(self) -> bool:
        return bool(self._breakpoints or self.swaps or self._pausing)

    def check(self) -> None:
        """Raise the interruption that has been requested, if any."""
        match self._request:
            case "stop":
                raise StoppedByUser("the run was stopped", fix=self._resume_hint)
            case "suspend":
                raise Suspended("the run is paused", fix=self._resume_hint)
            case "restart":
                raise Restart("the loop was restarted")

    @property
    def is_restarting(self) -> bool:
        return self._request == "restart"

    def clear_request(self, request: Request) -> None:
        with self.changed:
            if self._request == request:
                self._request = None

    async def gate(self, step: Step, turn: Callable[[], Awaitable[None]]) -> Step:
        """Wait until the step may start, and return it as it is to run.

        `turn` waits for the steps listed before it. A run that someone steers takes its steps one
        at a time, so that "before this stage" has one meaning.
        """
        while self._current is None and not self.may_start():
            self.check()
            await asyncio.sleep(QUEUE_POLL_SECONDS)
        if self.is_steered:
            await turn()
        with self.changed:
            self.check()
            self._current = step.name
            waiting = None
            if not self._waiting and (self._pausing or step.stage in self._breakpoints):
                self._record("paused", step=step.name)
                self.on_pause(True)
                self.paused_at = step.name
                waiting = self._start_waiting()
        if waiting:
            await self._woken(waiting)
            self._record("resumed", step=step.name)
            self.on_pause(False)
        swap = self.swaps.get(step.stage)
        return self.catalog.swapped(step, swap) if swap else step

    async def ask(self, prompt: UserPrompt) -> str | None:
        """The user's reply. None if the run is unattended, or the user skips the question."""
        if not self.attended:
            return None
        with self.changed:
            self.check()
            self._record("prompt", **prompt.model_dump())
            self.on_pause(True)
            self.prompt = prompt
            waiting = self._start_waiting()
        reply = await self._woken(waiting)
        self._record("reply", text=reply)
        self.on_pause(False)
        return reply

    @property
    def _resume_hint(self) -> str:
        return f"`ayextractor resume {self.run_id}` goes on from there"

    def _start_waiting(self) -> Future[str | None]:
        self._waiting = Future()
        self.changed.notify_all()
        return self._waiting

    async def _woken(self, waiting: Future[str | None]) -> str | None:
        reply = await asyncio.wrap_future(waiting)
        if self._request == "restart":
            self._record("resumed", step=self._current)
        self.check()
        return reply

    def _wake(self, reply: str | None = None) -> None:
        waiting, self._waiting, self.paused_at, self.prompt = self._waiting, None, None, None
        if waiting and waiting.set_running_or_notify_cancel():
            with suppress(RuntimeError):  # the run's event loop has just closed
                waiting.set_result(reply)

    def _checked(self, stages: Iterable[str]) -> list[str]:
        wanted = {self.catalog.check_stage(stage) for stage in stages}
        return [stage for stage in self.catalog.stages if stage in wanted]

    def _record(self, event: str, /, **fields: object) -> None:
        if self.journal:
            self.journal.append(event, **fields)
