"""What a run used of language models. A cost of None is unknown, which is not zero."""

from datetime import datetime
from typing import Literal

from ayextractor.core.models.base import Frozen


class TokenBudget(Frozen):
    total_estimated: int = 0
    per_agent: dict[str, int] = {}
    consumed: dict[str, int] = {}


class LLMCallRecord(Frozen):
    call_id: str
    timestamp: datetime
    agent: str
    step: str
    provider: str
    model: str
    input_tokens: int
    output_tokens: int
    total_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    latency_ms: int
    status: Literal["success", "retry", "failed"]
    retry_count: int = 0
    estimated_cost_usd: float | None
    usage_estimated: bool = False
    """Whether the tokens were counted here because the provider left them out."""


class AgentStats(Frozen):
    agent: str
    total_calls: int = 0
    total_input_tokens: int = 0
    total_output_tokens: int = 0
    total_tokens: int = 0
    total_cache_read_tokens: int = 0
    total_cache_write_tokens: int = 0
    avg_latency_ms: float = 0
    max_latency_ms: int = 0
    retry_count: int = 0
    failure_count: int = 0
    estimated_cost_usd: float | None = 0
    budget_usage_pct: float = 0


class SessionStats(Frozen):
    document_id: str
    session_id: str
    start_time: datetime
    end_time: datetime
    duration_seconds: float
    document_size_chars: int
    document_size_tokens_est: int
    total_llm_calls: int = 0
    total_input_tokens: int = 0
    total_output_tokens: int = 0
    total_tokens: int = 0
    total_cache_read_tokens: int = 0
    total_cache_write_tokens: int = 0
    estimated_cost_usd: float | None = 0
    cost_per_1k_chars: float | None = 0
    agents: dict[str, AgentStats] = {}
    budget_total_allocated: int = 0
    budget_total_consumed: int = 0
    budget_usage_pct: float = 0
    steps_degraded: list[str] = []
    steps_failed: list[str] = []
