"""The gateway through which agents call language models, with its cache and budget."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError, RunStopped
from ayextractor.core.hashing import content_hash, sha256_hex
from ayextractor.core.wording import counted
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import Module
from ayextractor.models.cache import FileCache, as_text
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.caller import Caller
from ayextractor.models.llm.errors import CallFailed, ProviderError, TooLong
from ayextractor.models.llm.limits import CallLimits
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.providers import endpoint
from ayextractor.models.llm.replies import read_reply
from ayextractor.models.llm.request import Request
from ayextractor.models.llm.routing import Route, default_route, parse_route
from ayextractor.models.llm.schema import reply_schema

__all__ = ["CallFailed", "Gateway", "Request", "TooLong", "routed"]

T = TypeVar("T", bound=BaseModel)
_IsWhole = Callable[[str], bool]

# Kinds of failed effect. A reply that lost items is one, so that a rerun asks again.
_FAILED, _TOO_LONG, _PARTIAL = "failed", "too_long", "partial"


PATIENCE = ("llm_timeout_seconds", "llm_retry_seconds")
"""The settings that a stage's config may override."""


class Gateway:
    """A run's model calls: routed, journalled, cached, retried and held to the budget.

    `spent_usd` is what the run spent before it was resumed. Nothing is connected until a call
    has to go out, so a replay needs no key.
    """

    def __init__(
        self, settings: LLMSettings, routes: Mapping[str, Route], spent_usd: float = 0.0
    ) -> None:
        self._settings = settings
        self._routes = dict(routes)
        self.budget = Budget(settings.llm_budget_usd, spent_usd)
        self._limits = CallLimits(settings.llm_max_concurrency, self.budget)
        self._cache = FileCache(settings)
        self._patience: dict[str, tuple[tuple[str, float], ...]] = {}
        self._callers: dict[tuple[object, ...], Caller] = {}
        self._failures: dict[str, EffectFailed] = {}
        self._asking = 0
        self._idle = asyncio.Event()

    async def __aenter__(self) -> Self:
        for route in sorted(set(self._routes.values())):
            self._check_price(route)
        return self

    async def __aexit__(self, *_: object) -> None:
        for caller in self._callers.values():
            await caller.aclose()

    def route(self, agent: str) -> Route:
        """The route of a component; for any other agent, the default one."""
        return self._routes.get(agent) or default_route(self._settings)

    def assign(self, agent: str, route: str, patience: Mapping[str, float]) -> None:
        """Send an agent's further calls to `provider:model`, with these settings of `PATIENCE`."""
        self._patience[agent] = tuple(patience.items())
        self._routes[agent] = parse_route(route, f"the model of {agent}")

    async def ask(
        self,
        ctx: Context,
        request: Request,
        returns: type[T],
        is_final: Callable[[T], bool] = lambda reply: True,
    ) -> T:
        """Get a validated reply, paying for it only if no journal or cache holds it.

        Raises `TooLong` if the input must be split, `CallFailed` if this call is lost, and
        `RunStopped` if no call can succeed for now. Invalid list items are left out of the
        reply, and reported as missing. Such a reply, like one that is not `is_final`, serves this
        run only: a rerun asks again.
        """

        def is_whole(text: str) -> bool:
            try:
                reading = read_reply(text, returns)
            except ProviderError:
                return False
            return not reading.dropped and is_final(reading.value)

        try:
            reply = await self._obtain(ctx, request, returns, is_whole)
        except RunStopped:
            # The calls in flight are paid for: let them reach the journal before the run unwinds.
            await self._idle.wait()
            raise
        except EffectFailed as failure:
            if failure.kind != _PARTIAL:
                raise (TooLong if failure.kind == _TOO_LONG else CallFailed)(
                    failure.cause
                ) from None
            reply = failure.cause
        reading = read_reply(reply, returns)
        if reading.dropped:
            items = counted(reading.dropped, "invalid item")
            ctx.missing(
                f"{request.name}: {items} dropped from the model's reply ({reading.problem})"
            )
        return reading.value

    async def remembered(
        self, ctx: Context, agent: str, keys: Sequence[str], returns: type[T]
    ) -> list[T | None]:
        """Look up small jobs that `remember` stored, one by one; None for each that is unknown.

        A key holds all that its answer depends on, such as the instructions and the item's text.
        """
        scope = self._scope(agent, returns)
        request = [scope, [sha256_hex(key) for key in keys]]
        files = [self._cache_key(agent, [scope, key]) for key in keys]
        texts = await self._cache.recall(ctx, "llm_recall", request, files)
        return [_stored(text, returns) for text in texts]

    async def remember(self, ctx: Context, agent: str, answers: Mapping[str, BaseModel]) -> None:
        """Store the answers of small jobs under their keys, however they were batched."""
        entries = [
            ([self._scope(agent, type(value)), key], value.model_dump_json(by_alias=True))
            for key, value in sorted(answers.items())
        ]
        files = {self._cache_key(agent, key): text.encode() for key, text in entries}
        await self._cache.remember(ctx, "llm_remember", content_hash(entries), files)

    async def _obtain(
        self, ctx: Context, request: Request, returns: type[BaseModel], is_whole: _IsWhole
    ) -> str:
        question = self._scope(request.agent, returns) | {
            "system": request.system,
            "user": request.user,
            "images": [[image.media_type, sha256_hex(image.data)] for image in request.images],
            "max_tokens": request.max_tokens or self._settings.llm_max_tokens_per_agent,
        }

        async def perform() -> bytes:
            # A journal holds one outcome for a request, so within a run it keeps its first.
            key = content_hash(question)
            if key not in self._failures:
                try:
                    return (await self._answer(ctx, request, returns, question, is_whole)).encode()
                except EffectFailed as failure:
                    self._failures[key] = failure
            raise self._failures[key]

        shown = {"name": request.name, "agent": request.agent} | {
            part: question[part] for part in ("route", "system", "user")
        }
        self._asking += 1
        self._idle.clear()
        try:
            return (await ctx.effect("llm", question, perform, shown=shown)).decode()
        finally:
            self._asking -= 1
            if not self._asking:
                self._idle.set()

    async def _answer(
        self,
        ctx: Context,
        request: Request,
        returns: type[BaseModel],
        question: Any,
        is_whole: _IsWhole,
    ) -> str:
        key = self._cache_key(request.agent, question)
        cached = as_text(*self._cache.get(ctx, [key]))
        if cached is not None and is_whole(cached):
            return cached
        try:
            reply = await self._caller(request.agent).call(ctx, request, returns)
        except CallFailed as error:
            kind = _TOO_LONG if isinstance(error, TooLong) else _FAILED
            raise EffectFailed(error.cause, kind=kind) from None
        if not is_whole(reply):
            raise EffectFailed(reply, kind=_PARTIAL)
        self._cache.put(ctx, {key: reply.encode()})
        return reply

    def _scope(self, agent: str, returns: type[BaseModel]) -> dict[str, Any]:
        """What an answer depends on, besides its prompt."""
        route = self.route(agent)
        if route.is_local:
            raise ConfigurationError(
                f"{agent} needs a language model",
                fix="set LLM_DEFAULT_PROVIDER and LLM_DEFAULT_MODEL",
            )
        return {
            "route": str(route),
            "schema": reply_schema(returns),
            "temperature": self._settings.llm_default_temperature,
            "effort": self._settings.llm_effort,
        }

    def _cache_key(self, agent: str, question: Any) -> str:
        # Two servers may give one name to different models.
        return content_hash(
            [endpoint(self.route(agent).provider, self._settings).base_url, question]
        )

    def _caller(self, agent: str) -> Caller:
        route, patience = self.route(agent), self._patience.get(agent, ())
        if (key := (route, patience)) not in self._callers:
            self._check_price(route)
            settings = self._settings.model_copy(update=dict(patience))
            self._callers[key] = Caller(route, settings, self._limits, self._prices)
        return self._callers[key]

    @cached_property
    def _prices(self) -> Prices:
        return Prices.load(self._settings)

    def _check_price(self, route: Route) -> None:
        if self.budget.limit is not None:
            self._prices.require(route)


def routed(module: Module, agent: str) -> Module:
    """The module, with the agent's calls sent to the `route` of its config."""

    def prepare(config: Any, ctx: Context) -> None:
        patience = {
            name: own for name in PATIENCE if (own := getattr(config, name, None)) is not None
        }
        ctx.service(Gateway).assign(agent, config.route, patience)

    return replace(module, prepare=prepare)


def _stored(text: str | None, returns: type[T]) -> T | None:
    try:
        return returns.model_validate_json(text) if text else None
    except ValidationError:
        return None
