"""A run's journal and its changing view, as server-sent events."""

import asyncio
import json
import threading
import time
from collections.abc import AsyncIterator

from ayextractor.api.debugging import RunHandle
from ayextractor.core.errors import AyExtractorError

POLL_SECONDS = 0.1
PROGRESS_SECONDS = 0.5
"""Progress within a step is not journalled, so the view of a working run is renewed this often."""
IDLE_SECONDS = 3.0
REST_PER_WORK = 4
"""A poll is followed by a sleep this many times as long, which leaves the CPU to the run."""


class _Poller:
    def __init__(self, run: RunHandle, first: int) -> None:
        self.has_ended = False
        self._run = run
        self._next = first
        self._sent = ""
        self._due = 0.0

    def poll(self) -> str:
        """The view is taken first, so that every event which it counts has been sent before it."""
        if time.monotonic() < self._due and not self._run.events(self._next):
            return ""
        view = self._run.view()
        events = self._run.events(self._next)
        messages = [f"id: {event['seq']}\ndata: {json.dumps(event)}\n\n" for event in events]
        self._next += len(events)
        shown = view.model_dump_json()
        has_changed, self._sent = shown != self._sent, shown
        messages.append(f"event: run\ndata: {shown}\n\n" if has_changed else ":\n\n")
        # A pause or an end shows in the view a moment after its event.
        wait = IDLE_SECONDS if view.status != "running" else PROGRESS_SECONDS
        self._due = time.monotonic() + (0 if events or has_changed else wait)
        self.has_ended = view.is_finished and not view.live
        return "".join(messages)


async def stream(run: RunHandle, first: int, closing: threading.Event) -> AsyncIterator[str]:
    """From the event numbered `first` until the run has ended, or the server closes."""
    poller = _Poller(run, first)
    while not closing.is_set():
        began = time.monotonic()
        try:
            text = await asyncio.to_thread(poller.poll)
        except AyExtractorError:
            return  # the run was erased, which the client learns when it connects again
        worked = time.monotonic() - began
        if text:
            yield text
        if poller.has_ended:
            yield "event: end\ndata: {}\n\n"
            return
        await asyncio.sleep(min(max(POLL_SECONDS, REST_PER_WORK * worked), 2 * PROGRESS_SECONDS))
