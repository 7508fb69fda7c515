"""A run's call records, and what it used, summed from them."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

from ayextractor.core.iteration import grouped
from ayextractor.core.models import AgentStats, LLMCallRecord, SessionStats, TokenBudget
from ayextractor.engine.context import Context
from ayextractor.engine.journal import Event
from ayextractor.models.llm.prices import COST_DIGITS
from ayextractor.models.llm.routing import Route


def record_call(ctx: Context, route: Route, **fields: Any) -> None:
    """Journal one attempt, from the fields of `LLMCallRecord` that only its maker knows."""
    record = LLMCallRecord(
        call_id=str(uuid.uuid4()),
        timestamp=datetime.now(UTC),
        provider=route.provider,
        model=route.model,
        total_tokens=fields["input_tokens"] + fields["output_tokens"],
        **fields,
    )
    ctx.record("llm_call", **record.model_dump(mode="json"))


def calls_in(events: Iterable[Event]) -> list[LLMCallRecord]:
    calls = (event for event in events if event["event"] == "llm_call")
    return [LLMCallRecord.model_validate(call, extra="ignore") for call in calls]


def step_of(call: LLMCallRecord) -> str:
    return call.step.partition(": ")[0]


def cost_of(events: Iterable[Event], step: str | None = None) -> float | None:
    """Of a run, or of one of its steps. None if a model's price is unknown."""
    return total_cost([call for call in calls_in(events) if step in (None, step_of(call))])


def spent_usd(calls: Iterable[LLMCallRecord]) -> float:
    """The known cost of these calls, which is what a resumed run's budget starts from."""
    return sum(call.estimated_cost_usd or 0.0 for call in calls)


def session_stats(
    calls: Sequence[LLMCallRecord], budget: TokenBudget | None = None, **run: Any
) -> SessionStats:
    """Every attempt counts as a call. `run` has the fields that do not follow from the calls."""
    budget = budget or TokenBudget()
    return SessionStats(
        **run,
        **_totals(calls, budget.total_estimated),
        duration_seconds=round((run["end_time"] - run["start_time"]).total_seconds(), 3),
        total_llm_calls=len(calls),
        cost_per_1k_chars=cost_per(total_cost(calls), run["document_size_chars"] / 1000),
        agents={
            agent: _agent_stats(agent, own, budget.per_agent.get(agent, 0))
            for agent, own in grouped(calls, lambda call: call.agent).items()
        },
        budget_total_allocated=budget.total_estimated,
        budget_total_consumed=total_tokens(calls),
    )


def _agent_stats(agent: str, calls: Sequence[LLMCallRecord], allocated: int) -> AgentStats:
    return AgentStats(
        **_totals(calls, allocated),
        agent=agent,
        total_calls=len(calls),
        avg_latency_ms=round(fmean(call.latency_ms for call in calls), 1),
        max_latency_ms=max(call.latency_ms for call in calls),
        retry_count=sum(call.status == "retry" for call in calls),
        failure_count=sum(call.status == "failed" for call in calls),
    )


def _totals(calls: Sequence[LLMCallRecord], allocated: int) -> dict[str, Any]:
    return {
        "total_input_tokens": sum(call.input_tokens for call in calls),
        "total_output_tokens": sum(call.output_tokens for call in calls),
        "total_tokens": total_tokens(calls),
        "total_cache_read_tokens": sum(call.cache_read_tokens for call in calls),
        "total_cache_write_tokens": sum(call.cache_write_tokens for call in calls),
        "estimated_cost_usd": total_cost(calls),
        "budget_usage_pct": share(total_tokens(calls), allocated),
    }


def total_tokens(calls: Iterable[LLMCallRecord]) -> int:
    return sum(call.total_tokens for call in calls)


def total_cost(calls: Sequence[LLMCallRecord]) -> float | None:
    """None if any call has no price: a part of the sum would pass for the whole."""
    if any(call.estimated_cost_usd is None for call in calls):
        return None
    return round(spent_usd(calls), COST_DIGITS)


def cost_per(cost: float | None, units: float) -> float | None:
    if cost is None:
        return None
    return round(cost / units, COST_DIGITS) if units else 0.0


def share(part: float, whole: float) -> float:
    """A ratio for the `pct` fields, in which 1.0 is the whole."""
    return round(part / whole, 4) if whole else 0.0
