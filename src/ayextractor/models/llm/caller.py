"""Live calls on one route: each attempt admitted, timed, billed and judged."""

import asyncio
import logging
import time
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.config.logs import NOTICE
from ayextractor.core.errors import RunStopped
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.llm.client import BaseLLMClient, LLMResponse, Message
from ayextractor.models.llm.errors import CallFailed, Fault, ProviderError, TooLong
from ayextractor.models.llm.limits import RESUME, Bill, CallLimits
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.providers import endpoint
from ayextractor.models.llm.replies import read_reply
from ayextractor.models.llm.request import Request, most_request_tokens, request_tokens
from ayextractor.models.llm.retries import Retries
from ayextractor.models.llm.routing import Route, model_setting
from ayextractor.models.llm.schema import reply_schema
from ayextractor.models.llm.usage import record_call

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 30
NOTICEABLE_SECONDS = 5
PROBE = "Reply with the word OK."
PROBE_TOKENS = 16

_FAULT_OF_STOP = {
    "length": Fault.CUT_OFF,
    "context": Fault.TOO_LONG,
    "refusal": Fault.REFUSED,
    "invalid": Fault.MALFORMED,
}
_OF_THIS_CALL = (Fault.REFUSED, Fault.MALFORMED)
_OF_CALL_OR_SERVICE = (Fault.SERVER, Fault.TIMEOUT, Fault.REJECTED)


@dataclass
class _Attempt:
    """One request as sent, and what came of it."""

    request: Request
    max_tokens: int
    returns: type[BaseModel] | None
    response: LLMResponse | None = None
    error: ProviderError | None = None
    latency_ms: int = 0

    @property
    def reply(self) -> str:
        return self.response.content if self.response else ""


@dataclass
class Caller:
    route: Route
    settings: LLMSettings
    limits: CallLimits
    prices: Prices

    def __post_init__(self) -> None:
        self._endpoint = endpoint(self.route.provider, self.settings)
        self._quiet_until = 0.0
        self._raised_limit: int | None = 0
        """The output limit that a cut-off reply led to; None once the model has refused it."""

    @cached_property
    def _client(self) -> BaseLLMClient:
        timeout, effort = self.settings.llm_timeout_seconds, self.settings.llm_effort
        return self._endpoint.connect(self.route.model, timeout, effort)

    async def aclose(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()

    async def call(self, ctx: Context, request: Request, returns: type[BaseModel]) -> str:
        """Get a reply that `read_reply` accepts, or raise `CallFailed` or `RunStopped`."""
        limit = request.max_tokens or self.settings.llm_max_tokens_per_agent
        retries = Retries(self.settings, reply_schema(returns), limit)
        while True:
            sent = request.model_copy(update={"user": request.user + retries.correction})
            attempt = await self._attempt(sent, retries.max_tokens, returns)
            wait = None
            if error := attempt.error:
                wait = retries.after(error, attempt.reply, self.limits.answered[self.route])
                wait = self._learn_limit(error.fault, attempt.max_tokens, retries, wait)
            self._record(ctx, attempt, retries.attempts, again=wait is not None)
            retries.attempts += 1
            if error is None:
                return attempt.reply
            if wait is None:
                await self._give_up(ctx, request, error, retries)
            log.info("%s: %s; trying again in %.1f s", request.name, self._cause(error), wait)
            if wait >= NOTICEABLE_SECONDS:
                self._notice(f"{wait:.0f} s to try again: {self._cause(error)}")
            if error.fault is Fault.RATE_LIMIT:
                self.limits.hold(self.route, wait)
            else:
                await self.limits.pause(wait)

    def _learn_limit(
        self, fault: Fault, sent: int, retries: Retries, wait: float | None
    ) -> float | None:
        """Let all calls start from a raised limit, so that only the first are cut off and paid."""
        if fault is Fault.CUT_OFF:
            if self._raised_limit is not None:
                self._raised_limit = max(self._raised_limit, retries.max_tokens)
            return wait if retries.max_tokens > sent else None
        if fault in (Fault.OUTPUT_LIMIT, Fault.TOO_LONG) and sent > retries.max_tokens:
            self._raised_limit = None
            return 0
        return wait

    async def _attempt(
        self, request: Request, max_tokens: int, returns: type[BaseModel] | None
    ) -> _Attempt:
        """Make one attempt. The caller acts on it before any waiting call can take its slot."""

        def limit() -> int:
            return max(max_tokens, self._raised_limit or 0) if returns else max_tokens

        client = self._client
        while True:
            attempt = _Attempt(request, limit(), returns)
            bill = Bill(self._worst_cost(attempt))
            async with self.limits.admitted(self.route, bill):
                if attempt.max_tokens != limit():
                    continue  # it changed while this call waited, and the bill with it
                bill.usd = bill.worst
                await self._send(client, attempt)
                # A call that timed out may have been billed in full.
                if not (attempt.error and attempt.error.fault is Fault.TIMEOUT):
                    bill.usd = self._cost(attempt) or 0.0
            return attempt

    def _worst_cost(self, attempt: _Attempt) -> float:
        if self.limits.budget.limit is None:
            return 0.0
        tokens = most_request_tokens(attempt.request, attempt.returns)
        return max(
            self.prices.cost(self.route, tokens, attempt.max_tokens, 0, written) or 0.0
            for written in (0, tokens)
        )

    async def _send(self, client: BaseLLMClient, attempt: _Attempt) -> None:
        request, deadline = attempt.request, self.settings.llm_timeout_seconds
        started = time.monotonic()
        progress = asyncio.create_task(self._show_progress(request, started))
        try:
            async with asyncio.timeout(deadline):
                attempt.response = await self._complete(client, attempt)
            _judge(attempt.response, attempt.returns)
            self.limits.answered[self.route] += 1
        except TimeoutError:
            attempt.error = ProviderError(Fault.TIMEOUT, f"no reply within {deadline:g} s")
        except ProviderError as error:
            attempt.error = error
        finally:
            progress.cancel()
        attempt.latency_ms = int((time.monotonic() - started) * 1000)

    async def _complete(self, client: BaseLLMClient, attempt: _Attempt) -> LLMResponse:
        request = attempt.request
        messages = [Message(role="user", content=request.user)]
        temperature = self.settings.llm_default_temperature
        rest = request.system or None, attempt.max_tokens, temperature, attempt.returns
        if request.images:
            response = await client.complete_with_vision(messages, request.images, *rest)
        else:
            response = await client.complete(messages, *rest)
        # Half of a surrogate pair is valid in JSON, and cannot be stored.
        content = response.content.encode(errors="replace").decode()
        return response.model_copy(update={"content": content})

    async def _show_progress(self, request: Request, started: float) -> None:
        while True:
            await asyncio.sleep(PROGRESS_SECONDS)
            waited = time.monotonic() - started
            log.info("%s: still waiting for %s after %.0f s", request.name, self.route, waited)
            self._notice(f"for {self.route}, which has had {request.name} for {waited:.0f} s")

    def _notice(self, why: str) -> None:
        """The terminal shows these lines, so the calls in flight share one now and then."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + PROGRESS_SECONDS
            log.log(NOTICE, "Waiting %s", why)

    def _cost(self, attempt: _Attempt) -> float | None:
        tokens = _tokens(attempt)
        return self.prices.cost(self.route, *tokens) if any(tokens) else 0.0

    def _record(self, ctx: Context, attempt: _Attempt, earlier: int, *, again: bool) -> None:
        input_tokens, output_tokens, read, written = _tokens(attempt)
        response, request = attempt.response, attempt.request
        reported = (response.input_tokens, response.output_tokens) if response else (0, 0)
        record_call(
            ctx,
            self.route,
            agent=request.agent,
            step=f"{ctx.step}: {request.label}" if request.label else ctx.step,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_read_tokens=read,
            cache_write_tokens=written,
            latency_ms=attempt.latency_ms,
            status="retry" if again else "failed" if attempt.error else "success",
            retry_count=earlier,
            estimated_cost_usd=self._cost(attempt),
            usage_estimated=reported != (input_tokens, output_tokens),
        )

    async def _give_up(
        self, ctx: Context, request: Request, error: ProviderError, retries: Retries
    ) -> NoReturn:
        cause = self._cause(error)
        if error.fault in (Fault.TOO_LONG, Fault.CUT_OFF) or (
            error.fault is Fault.OUTPUT_LIMIT and retries.raised_the_limit
        ):
            log.warning("%s: %s", request.name, cause)
            raise TooLong(cause)
        if error.fault in _OF_THIS_CALL or (
            error.fault in _OF_CALL_OR_SERVICE and await self._service_works(ctx, request)
        ):
            raise CallFailed(cause)
        raise self._stop(request, error)

    async def _service_works(self, ctx: Context, request: Request) -> bool:
        """Tell a fault of the service or the account from that of one input, by a tiny call."""
        probe = Request(agent=request.agent, label="probe", user=PROBE)
        attempt = await self._attempt(probe, PROBE_TOKENS, None)
        self._record(ctx, attempt, 0, again=False)
        return attempt.error is None or attempt.error.fault is Fault.CUT_OFF

    def _stop(self, request: Request, error: ProviderError) -> RunStopped:
        cause = self._cause(error)
        if error.retry_after:
            cause += f" and was told to wait {error.retry_after:.0f} s"
        setting = model_setting(request.agent, self.route, self.settings)
        fix = self._endpoint.advice(error.fault, self.route.model, setting)
        return self.limits.stop(RunStopped(cause, fix=f"{fix}, {RESUME}"))

    def _cause(self, error: ProviderError) -> str:
        return self._endpoint.describe(self.route.model, error)


def _judge(response: LLMResponse, returns: type[BaseModel] | None) -> None:
    """Raise the fault of a reply, if it has one. Why it ended counts before what it says."""
    if returns is None:
        return
    if fault := _FAULT_OF_STOP.get(response.stop_reason):
        raise ProviderError(fault, response.stop_detail)
    if response.stop_detail and not response.content.strip():
        raise ProviderError(Fault.MALFORMED, response.stop_detail)
    read_reply(response.content, returns)


def _tokens(attempt: _Attempt) -> tuple[int, int, int, int]:
    """Input, output, cache-read and cache-write tokens: as reported, or else as estimated."""
    if response := attempt.response:
        return (
            response.input_tokens or request_tokens(attempt.request, attempt.returns),
            response.output_tokens or estimate_tokens(response.content),
            response.cache_read_tokens,
            response.cache_write_tokens,
        )
    if attempt.error and attempt.error.fault is Fault.TIMEOUT:
        return request_tokens(attempt.request, attempt.returns), 0, 0, 0
    return 0, 0, 0, 0
