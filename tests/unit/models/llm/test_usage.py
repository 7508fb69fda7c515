import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models import LLMCallRecord, TokenBudget
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.routing import Route
from ayextractor.models.llm.stats import GlobalStats, RunUsage, global_stats
from ayextractor.models.llm.stats_formats import as_csv, as_json, as_text
from ayextractor.models.llm.usage import session_stats

MONDAY = datetime(2026, 2, 2, 12, tzinfo=UTC)
TUESDAY = MONDAY + timedelta(days=1)


def call(agent="critic", cost=0.25, status="success", when=MONDAY, latency=10, model="m"):
    return LLMCallRecord(
        call_id="1",
        timestamp=when,
        agent=agent,
        step="s",
        provider="openai",
        model=model,
        input_tokens=80,
        output_tokens=20,
        total_tokens=100,
        latency_ms=latency,
        status=status,
        estimated_cost_usd=cost,
    )


def session(calls, **others):
    return session_stats(
        calls,
        document_id="d",
        session_id="r",
        start_time=MONDAY,
        end_time=MONDAY + timedelta(seconds=3),
        document_size_chars=2000,
        document_size_tokens_est=500,
        **others,
    )


def test_a_session_sums_every_attempt_by_agent():
    calls = [call(status="retry"), call(latency=30), call("summarizer", status="failed")]
    stats = session(calls, budget=TokenBudget(total_estimated=600, per_agent={"critic": 250}))
    assert (stats.total_tokens, stats.estimated_cost_usd) == (300, 0.75)
    assert (stats.cost_per_1k_chars, stats.budget_usage_pct) == (0.375, 0.5)
    critic = stats.agents["critic"]
    assert (critic.retry_count, critic.avg_latency_ms, critic.budget_usage_pct) == (1, 20, 0.8)
    assert stats.agents["summarizer"].failure_count == 1


def test_one_unpriced_call_makes_the_total_unknown():
    stats = session([call(), call("summarizer", cost=None)])
    assert (stats.estimated_cost_usd, stats.cost_per_1k_chars) == (None, None)
    assert stats.agents["critic"].estimated_cost_usd == 0.25


def test_runs_are_summed_by_type_agent_model_and_day():
    stats = global_stats(
        [
            RunUsage("a", "book", MONDAY, 4, 10, [call(status="failed"), call(when=TUESDAY)]),
            RunUsage("a", "book", TUESDAY, 2, 10, [call(when=TUESDAY, status="retry")]),
            RunUsage("b", "memo", TUESDAY, 2, 1, [call("summarizer", when=TUESDAY, model="n")]),
        ]
    )
    assert (stats.total_documents_processed, stats.avg_cost_per_document) == (2, 0.5)
    book, critic = stats.by_document_type["book"], stats.by_agent["critic"]
    assert (book.count, book.avg_tokens, book.avg_chunks) == (1, 300, 10)
    assert (critic.failure_rate, critic.pct_of_total_cost) == (0.5, 0.75)
    assert stats.by_model["openai:n"].total_calls == 1
    trend = [(day.date, day.documents_processed, day.total_cost_usd) for day in stats.cost_trend]
    assert trend == [("2026-02-02", 1, 0.25), ("2026-02-03", 2, 0.75)]


def test_a_question_counts_in_the_totals_and_in_no_document():
    stats = global_stats(
        [
            RunUsage("a", "book", MONDAY, 4, 10, [call()]),
            RunUsage(None, "", MONDAY, 2, 0, [call(), call()]),
        ]
    )
    assert (stats.total_documents_processed, stats.total_questions) == (1, 1)
    assert (stats.avg_cost_per_document, stats.avg_cost_per_question) == (0.25, 0.5)
    assert (stats.total_estimated_cost_usd, list(stats.by_document_type)) == (0.75, ["book"])


def test_exports_keep_names_inert_and_unknown_costs_unknown():
    runs = [RunUsage(id, "\t=1+1,\nx", MONDAY, 4, 10, [call(cost=None)]) for id in ("a", None)]
    stats = global_stats(runs)
    rows = list(csv.reader(io.StringIO(as_csv(stats))))
    assert ["document_type", "'=1+1, x", "count", "1"] in rows
    assert ["model", "openai:m", "total_cost_usd", ""] in rows
    assert "unknown" in as_text(stats)
    assert "$0" not in as_text(stats)
    assert GlobalStats.model_validate_json(as_json(stats)) == stats


def test_an_empty_library_has_statistics():
    assert as_text(global_stats([])).split()[:3] == ["Documents", "processed", "0"]


def test_a_users_price_wins_and_covers_cache_tokens(tmp_path):
    own = {"input_price_per_1m": 2, "output_price_per_1m": 10, "cache_read_per_1m": 1}
    path = tmp_path / "prices.json"
    path.write_text(json.dumps([{"model": "ollama:big", **own}]), encoding="utf-8")
    settings = LLMSettings(llm_prices_file=path)
    cost = Prices.load(settings).cost(Route("ollama", "big"), 1000, 100, 400, 100)
    assert cost == (500 * 2 + 100 * 10 + 400 * 1 + 100 * 2) / 1e6
    assert Prices.load(settings).cost(Route("ollama", "small"), 1000, 100) == 0


def test_a_compatible_service_is_priced_by_its_address():
    route = Route("openai", "deepseek-chat")
    settings = LLMSettings(openai_base_url="https://api.deepseek.com/v1")
    assert Prices.load(settings).cost(route, 1000, 100) > 0
    assert Prices().cost(route, 1000, 100) is None


@pytest.mark.parametrize("content", [None, "[", '[{"model": "m"}]'])
def test_a_bad_prices_file_is_refused_by_name(tmp_path, content):
    path = tmp_path / "prices.json"
    if content:
        path.write_text(content, encoding="utf-8")
    with pytest.raises(ConfigurationError, match="LLM_PRICES_FILE"):
        Prices.load(LLMSettings(llm_prices_file=path)).cost(Route("openai", "m"), 1, 1)


def test_an_endless_price_is_refused(tmp_path):
    price = {"model": "m", "input_price_per_1m": float("inf"), "output_price_per_1m": 1}
    (path := tmp_path / "prices.json").write_text(json.dumps([price]), encoding="utf-8")
    with pytest.raises(ConfigurationError, match="input_price_per_1m: Input should be a finite"):
        Prices.load(LLMSettings(llm_prices_file=path))
