"""The log of a run's model calls, and their sums."""

from ayextractor.core.models import AgentStats
from ayextractor.core.tokens import estimate_tokens
from ayextractor.library import layout
from ayextractor.models.llm.routing import COMPONENTS
from ayextractor.models.llm.usage import calls_in, session_stats
from ayextractor.pipeline.estimate import Estimate, estimate_from
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json, as_lines


def usage_files(run: FinishedRun) -> Files:
    manifest, text = run.manifest, run.state.document.enriched_text
    calls = calls_in(run.recording.events)
    statuses = {name: s for phase in manifest.steps.values() for name, s in phase.substeps.items()}
    estimate = estimate_from(run.state.scans, run.state.document, run.state.chunks, run.settings)
    session = session_stats(
        calls,
        document_id=manifest.document_id,
        session_id=manifest.run_id,
        start_time=manifest.created_at,
        end_time=manifest.completed_at or manifest.created_at,
        document_size_chars=len(text),
        document_size_tokens_est=estimate_tokens(text),
        budget=estimate.token_budget,
        steps_degraded=[name for name, status in statuses.items() if status == "partial"],
        steps_failed=[name for name, status in statuses.items() if status == "failed"],
    )
    flat = session.model_dump()
    execution = {
        **{k: v for k, v in flat.items() if k.endswith(("_time", "_seconds")) or "_size_" in k},
        "totals": {k: v for k, v in flat.items() if k.startswith("total_") or "cost" in k},
        "per_agent": {name: _per_agent(own, estimate) for name, own in session.agents.items()},
        "per_call_log": "calls_log.jsonl",
        "budget_summary": {
            "total_allocated": session.budget_total_allocated,
            "total_consumed": session.budget_total_consumed,
            "usage_pct": session.budget_usage_pct,
            "steps_degraded": session.steps_degraded,
            "steps_failed": session.steps_failed,
        },
    }
    ids = {"run_id": manifest.run_id, "document_id": manifest.document_id}
    estimation = {
        "total_tokens_estimated": estimate.total_tokens,
        "budget_per_agent": dict.fromkeys(COMPONENTS) | estimate.token_budget.per_agent,
        **dict(estimate),
    }
    stats = {**ids, "estimation": estimation, "execution": execution, "session": session}
    yield layout.STATS, as_json(stats)
    yield "04_synthesis/calls_log.jsonl", as_lines(calls)


def _per_agent(stats: AgentStats, estimate: Estimate) -> dict[str, object]:
    return {
        **{name.removeprefix("total_"): v for name, v in stats if name != "total_tokens"},
        "total_tokens": stats.total_tokens,
        "budget_allocated": estimate.token_budget.per_agent.get(stats.agent, 0),
        "status": "degraded" if stats.failure_count else "completed",
    }
