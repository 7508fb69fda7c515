"""One worker, as the owner of a batch sees it."""

import asyncio
import logging
import pickle
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, Protocol, TypeVar

from ayextractor.batch.wire import CallResult, Order, ServiceCall, explained
from ayextractor.config.logs import log_forwarded
from ayextractor.core.errors import AyExtractorError
from ayextractor.models.llm.limits import Bill, CallLimits
from ayextractor.models.llm.routing import Route

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Service = Callable[..., Awaitable[Any]]


class WorkerDied(AyExtractorError):
    """A worker's process or node ended in the middle of an order."""


class Channel(Protocol):
    """Carries messages to and from a worker, wherever that runs."""

    async def ready(self) -> None:
        """Return once a worker is alive at the other end, starting one if need be."""

    def send(self, data: bytes) -> None: ...

    async def receive(self) -> list[bytes]:
        """The next messages, in order. Raises `WorkerDied`."""

    def close(self) -> None:
        """End the worker at once. What it has journalled is not lost."""


class Worker:
    def __init__(self, link: Channel, limits: CallLimits) -> None:
        self.link = link
        self._limits = limits

    async def call(
        self, function: Callable[..., Awaitable[Result]], *arguments: Any, **services: Service
    ) -> Result:
        """Have the worker await `function(owner, *arguments)`, which may call on `services`."""
        dispatcher = _Dispatcher(self.link, self._limits, services)
        self.link.send(pickle.dumps(Order(function, arguments, log.getEffectiveLevel())))
        answer = None
        try:
            while answer is None:
                for message in map(pickle.loads, await self.link.receive()):
                    if isinstance(message, CallResult):
                        answer = message
                    else:
                        dispatcher.take(message)
        finally:
            await dispatcher.close()
        if answer.error:
            raise answer.error
        result: Result = answer.value
        return result


class _Dispatcher:
    """Answers a worker's service calls while it carries out one order."""

    def __init__(self, link: Channel, limits: CallLimits, services: Mapping[str, Service]) -> None:
        self._link = link
        self._limits = limits
        self._services = services
        self._answering: set[asyncio.Task[None]] = set()
        self._calls: dict[int, tuple[asyncio.Task[None], Bill]] = {}

    def take(self, question: ServiceCall) -> None:
        match question.service, question.arguments:
            case "log", (entry,):
                log_forwarded(entry)
            case "hold", (route, seconds):
                self._limits.hold(route, seconds)
            case "admit", (ticket, route, worst):
                bill = Bill(worst)
                self._calls[ticket] = self._start(self._keep_place(question, route, bill)), bill
            case "settle", (ticket, usd):
                place, bill = self._calls.pop(ticket)
                bill.usd = usd
                place.cancel()
            case _:
                self._start(self._answer(question))

    async def close(self) -> None:
        """A model call that was never settled counts at its worst, as it may have been billed."""
        for place, _ in self._calls.values():
            place.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)
        return task

    async def _keep_place(self, question: ServiceCall, route: Route, bill: Bill) -> None:
        try:
            async with self._limits.admitted(route, bill):
                bill.usd = bill.worst
                self._reply(CallResult(number=question.number))
                await asyncio.Event().wait()
        except AyExtractorError as error:
            self._reply(CallResult(error=error, number=question.number))

    async def _answer(self, question: ServiceCall) -> None:
        try:
            value = await self._services[question.service](*question.arguments)
            self._reply(CallResult(value, number=question.number))
        except Exception as error:
            self._reply(CallResult(error=explained(error), number=question.number))

    def _reply(self, answer: CallResult) -> None:
        self._link.send(pickle.dumps(answer))
