"""What a run's calls to an embedding service cost."""

import time
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import cached_property

from ayextractor.config.settings import Settings
from ayextractor.core.errors import BudgetReached
from ayextractor.core.models import LLMCallRecord
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.embeddings.providers import EmbeddingModel
from ayextractor.models.llm.budget import Budget, OverBudget
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.routing import Route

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
        await self._reserve(cost or 0)
        started, is_answered = time.monotonic(), False
        try:
            yield
            is_answered = True
        finally:
            billed = tokens if is_answered else 0
            self._budget.settle(cost or 0, (cost or 0) if is_answered else 0)
            record = LLMCallRecord(
                call_id=str(uuid.uuid4()),
                timestamp=datetime.now(UTC),
                agent=EMBEDDER,
                step=ctx.step,
                provider=self._route.provider,
                model=self._route.model,
                input_tokens=billed,
                output_tokens=0,
                total_tokens=billed,
                latency_ms=int(1000 * (time.monotonic() - started)),
                status="success" if is_answered else "failed",
                estimated_cost_usd=cost if is_answered else 0,
                usage_estimated=True,
            )
            ctx.record("llm_call", **record.model_dump(mode="json"))

    @cached_property
    def _prices(self) -> Prices:
        return Prices.load(self._settings)

    async def _reserve(self, cost: float) -> None:
        if self._budget.limit is not None:
            self._prices.require(self._route)
        try:
            await self._budget.reserve(cost)
        except OverBudget:
            raise BudgetReached(
                f"{self._route}: the budget of ${self._budget.limit:g} is reached",
                fix="raise --budget (LLM_BUDGET_USD), then run the same command to resume",
            ) from None
