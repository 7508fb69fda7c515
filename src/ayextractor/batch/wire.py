"""What the owner of a batch and a worker say to each other, and the worker's end of it."""

import asyncio
import itertools
import logging
import pickle
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, NoReturn

from ayextractor.config.logs import forward_log
from ayextractor.core.errors import AyExtractorError
from ayextractor.models.llm.limits import Bill, sharing
from ayextractor.models.llm.routing import Route

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """Tells a worker to await `function(owner, *arguments)`."""

    function: Callable[..., Awaitable[Any]]
    arguments: tuple[Any, ...]
    log_level: int


@dataclass(frozen=True)
class ServiceCall:
    """A worker's call to a service of the owner. Without a number it expects no result."""

    service: str
    arguments: tuple[Any, ...]
    number: int | None = None


@dataclass(frozen=True)
class CallResult:
    """The result of the `ServiceCall` with that number, or without one, of the `Order`."""

    value: Any = None
    error: AyExtractorError | None = None
    number: int | None = None


class Owner:
    """The process that holds the library and the limits on model calls, as a worker sees it."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._sending = threading.Lock()
        self._numbers = itertools.count()
        self._waiting: dict[int | None, Future[Any]] = {}
        self._orders: SimpleQueue[Order] = SimpleQueue()

    def receive(self, data: bytes) -> None:
        """Take a message, on any thread but the one that serves."""
        message = pickle.loads(data)
        if isinstance(message, Order):
            self._orders.put(message)
            return
        asked = self._waiting.pop(message.number)
        with suppress(InvalidStateError):  # whoever asked has given up
            asked.set_exception(message.error) if message.error else asked.set_result(message.value)

    def serve(self) -> NoReturn:
        while True:
            order = self._orders.get()
            forward_log(lambda entry: self.tell("log", entry), order.log_level)
            with sharing(self):
                self._say(asyncio.run(_carry_out(order, self)))

    def tell(self, service: str, *arguments: Any) -> None:
        self._say(ServiceCall(service, arguments))

    def request(self, service: str, *arguments: Any) -> Future[Any]:
        number = next(self._numbers)
        asked = self._waiting[number] = Future[Any]()
        self._say(ServiceCall(service, arguments, number))
        return asked

    async def ask(self, service: str, *arguments: Any) -> Any:
        return await asyncio.wrap_future(self.request(service, *arguments))

    @asynccontextmanager
    async def admitted(self, route: Route, bill: Bill) -> AsyncIterator[None]:
        ticket = next(self._numbers)
        try:
            await self.ask("admit", ticket, route, bill.worst)
            yield
        finally:
            # Not at once: word of a rate limit must arrive before this call's place is given away.
            asyncio.get_running_loop().call_soon(self.tell, "settle", ticket, bill.usd)

    def hold(self, route: Route, seconds: float) -> None:
        self.tell("hold", route, seconds)

    def _say(self, message: ServiceCall | CallResult) -> None:
        data = pickle.dumps(message)
        with self._sending:
            self._send(data)


async def _carry_out(order: Order, owner: Owner) -> CallResult:
    try:
        return CallResult(await order.function(owner, *order.arguments))
    except Exception as error:
        return CallResult(error=explained(error))


def explained(error: Exception) -> AyExtractorError:
    """An error that can be sent to another process, and shown to a person."""
    if isinstance(error, AyExtractorError):
        return error
    log.error("Unexpected error", exc_info=error)
    return AyExtractorError(
        f"unexpected {type(error).__name__}: {error}", fix="--debug shows the traceback to report"
    )
