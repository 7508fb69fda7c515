"""What many runs used: by document type, agent, model and day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from ayextractor.core.iteration import grouped
from ayextractor.core.models import LLMCallRecord
from ayextractor.core.models.base import Frozen
from ayextractor.models.llm.usage import cost_per, share, total_cost, total_tokens


@dataclass(frozen=True)
class RunUsage:
    """One run, finished or not: a stopped run has spent money too."""

    document_id: str | None
    """None for a research run, which counts in the totals and in no document's averages."""
    document_type: str
    started_at: datetime
    duration_seconds: float
    chunks: int
    calls: Sequence[LLMCallRecord]


class TypeStats(Frozen):
    count: int
    avg_tokens: float
    avg_cost_usd: float | None
    avg_duration_seconds: float
    avg_chunks: float


class CumulativeAgentStats(Frozen):
    total_calls: int
    total_tokens: int
    avg_tokens_per_call: float
    failure_rate: float
    avg_latency_ms: float
    pct_of_total_cost: float | None


class ModelStats(Frozen):
    total_calls: int
    total_input_tokens: int
    total_output_tokens: int
    total_cost_usd: float | None


class DailyStats(Frozen):
    date: str
    documents_processed: int
    total_tokens: int
    total_cost_usd: float | None


class GlobalStats(Frozen):
    """A document that was analysed several times counts once, with the cost of all its runs."""

    total_documents_processed: int
    total_questions: int
    total_tokens_consumed: int
    total_estimated_cost_usd: float | None
    avg_tokens_per_document: float
    avg_cost_per_document: float | None
    avg_duration_per_document: float
    avg_cost_per_question: float | None
    by_document_type: dict[str, TypeStats]
    by_agent: dict[str, CumulativeAgentStats]
    by_model: dict[str, ModelStats]
    cost_trend: list[DailyStats]
    last_updated: datetime | None
    """When the newest run started."""


def global_stats(runs: Sequence[RunUsage]) -> GlobalStats:
    calls = _calls(runs)
    cost = total_cost(calls)
    analyses = [run for run in runs if run.document_id]
    questions = [run for run in runs if not run.document_id]
    overall = _type_stats(analyses)
    by_type = grouped(analyses, lambda run: run.document_type)
    by_agent = grouped(calls, lambda call: call.agent)
    by_model = grouped(calls, lambda call: f"{call.provider}:{call.model}")
    return GlobalStats(
        total_documents_processed=overall.count,
        total_questions=len(questions),
        total_tokens_consumed=total_tokens(calls),
        total_estimated_cost_usd=cost,
        avg_tokens_per_document=overall.avg_tokens,
        avg_cost_per_document=overall.avg_cost_usd,
        avg_duration_per_document=overall.avg_duration_seconds,
        avg_cost_per_question=cost_per(total_cost(_calls(questions)), len(questions)),
        by_document_type={name: _type_stats(own) for name, own in by_type.items()},
        by_agent={name: _agent_stats(own, cost) for name, own in by_agent.items()},
        by_model={name: _model_stats(own) for name, own in by_model.items()},
        cost_trend=_cost_trend(runs, calls),
        last_updated=max((run.started_at for run in runs), default=None),
    )


def _calls(runs: Iterable[RunUsage]) -> list[LLMCallRecord]:
    return [call for run in runs for call in run.calls]


def _documents(runs: Iterable[RunUsage]) -> int:
    return len({run.document_id for run in runs if run.document_id})


def _mean(total: float, count: int) -> float:
    return round(total / count, 2) if count else 0.0


def _type_stats(runs: Sequence[RunUsage]) -> TypeStats:
    calls, count = _calls(runs), _documents(runs)
    documents = grouped(runs, lambda run: str(run.document_id)).values()
    return TypeStats(
        count=count,
        avg_tokens=_mean(total_tokens(calls), count),
        avg_cost_usd=cost_per(total_cost(calls), count),
        avg_duration_seconds=_mean(sum(run.duration_seconds for run in runs), count),
        avg_chunks=_mean(sum(max(run.chunks for run in own) for own in documents), count),
    )


def _agent_stats(calls: Sequence[LLMCallRecord], all_cost: float | None) -> CumulativeAgentStats:
    cost = total_cost(calls)
    outcomes = [call.status for call in calls if call.status != "retry"]
    return CumulativeAgentStats(
        total_calls=len(calls),
        total_tokens=total_tokens(calls),
        avg_tokens_per_call=_mean(total_tokens(calls), len(calls)),
        failure_rate=share(outcomes.count("failed"), len(outcomes)),
        avg_latency_ms=_mean(sum(call.latency_ms for call in calls), len(calls)),
        pct_of_total_cost=None if cost is None or all_cost is None else share(cost, all_cost),
    )


def _model_stats(calls: Sequence[LLMCallRecord]) -> ModelStats:
    return ModelStats(
        total_calls=len(calls),
        total_input_tokens=sum(call.input_tokens for call in calls),
        total_output_tokens=sum(call.output_tokens for call in calls),
        total_cost_usd=total_cost(calls),
    )


def _cost_trend(runs: Sequence[RunUsage], calls: Sequence[LLMCallRecord]) -> list[DailyStats]:
    """A call counts on its own day, which for a resumed run is not the day the run started."""
    runs_of = grouped(runs, lambda run: run.started_at.date().isoformat())
    calls_of = grouped(calls, lambda call: call.timestamp.date().isoformat())
    return [
        DailyStats(
            date=day,
            documents_processed=_documents(runs_of.get(day, ())),
            total_tokens=total_tokens(calls_of.get(day, ())),
            total_cost_usd=total_cost(calls_of.get(day, ())),
        )
        for day in sorted(runs_of | calls_of)
    ]
