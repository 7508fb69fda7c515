"""What a run's calls to an embedding service cost."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cached_property

from ayextractor.config.settings import Settings
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.embeddings.providers import EmbeddingModel
from ayextractor.models.llm.budget import Budget
from ayextractor.models.llm.limits import Bill, CallLimits
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.routing import Route
from ayextractor.models.llm.usage import record_call

EMBEDDER = "embedder"


class Meter:
    """Logs each attempt beside the run's model calls, and holds it to the run's budget."""

    def __init__(self, model: EmbeddingModel, settings: Settings, budget: Budget | None) -> None:
        self._route = Route(model.provider, model.name)
        self._settings = settings
        self._budget = budget or Budget(None)

    @asynccontextmanager
    async def billing(self, texts: Sequence[str], ctx: Context | None) -> AsyncIterator[None]:
        """Outside a run there is no journal and no budget."""
        if ctx is None:
            yield
            return
        tokens = sum(map(estimate_tokens, texts))
        cost = self._prices.cost(self._route, tokens, 0)
        if self._budget.limit is not None:
            self._prices.require(self._route)
        bill, billed = Bill(cost or 0), 0
        async with CallLimits(None, self._budget).admitted(self._route, bill):
            started, is_answered = time.monotonic(), False
            try:
                yield
                is_answered, billed, bill.usd = True, tokens, bill.worst
            finally:
                record_call(
                    ctx,
                    self._route,
                    agent=EMBEDDER,
                    step=ctx.step,
                    input_tokens=billed,
                    output_tokens=0,
                    latency_ms=int(1000 * (time.monotonic() - started)),
                    status="success" if is_answered else "failed",
                    estimated_cost_usd=cost if is_answered else 0,
                    usage_estimated=True,
                )

    @cached_property
    def _prices(self) -> Prices:
        return Prices.load(self._settings)
