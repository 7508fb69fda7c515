"""Concurrency, the budget, the cache and replay, over a real SDK and a real journal."""

import asyncio
import gzip
import json
import logging
import shutil
import subprocess
import sys
import time
from contextlib import aclosing

import pytest
from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError, RunStopped
from ayextractor.models.llm.client import ImageInput, Message
from ayextractor.models.llm.gateway import CallFailed, TooLong
from ayextractor.models.llm.health import check_route
from ayextractor.models.llm.providers import create_llm_client
from ayextractor.models.llm.routing import default_route
from ayextractor.models.llm.usage import spent_usd
from tests.standins.runs import People, Person, person
from tests.standins.server import KEY, MODELS, Fail, Say

NAMES = [f"P{number}" for number in range(20)]


def ask_all(run, names=NAMES):
    return run.ctx.map(run.ask, names)


def after_arrivals(server, count, seconds):
    """A delay that starts once `count` calls have arrived, however busy the machine is."""

    def delay(call):
        deadline = time.monotonic() + 10
        while len(server.calls) < count and time.monotonic() < deadline:
            time.sleep(0.005)
        return seconds

    return delay


@pytest.fixture
def priced(tmp_path):
    """Prices at which a call reserves $1 and, with a reply of 10 or 11 tokens, costs about $0.1."""
    prices = [{"model": "gpt-4o-mini", "input_price_per_1m": 0, "output_price_per_1m": 10_000}]
    (tmp_path / "prices.json").write_text(json.dumps(prices), encoding="utf-8")
    return {"llm_prices_file": tmp_path / "prices.json", "llm_max_tokens_per_agent": 100}


@pytest.mark.parametrize(
    ("provider", "setting", "bound"), [("openai", 3, 3), ("ollama", None, 2), ("ollama", 4, 4)]
)
async def test_calls_in_flight_reach_their_bound_and_no_more(
    server, start, provider, setting, bound
):
    server.delay = after_arrivals(server, bound, 0.1)
    async with start(provider, llm_max_concurrency=setting) as run:
        await ask_all(run, NAMES[:6])
    assert server.most_in_flight == bound


async def test_a_stop_lets_calls_in_flight_reach_the_journal(server, start):
    server.delay = after_arrivals(server, 4, 0.3)
    server.fault = lambda call: Fail(402) if call.number == 4 else None
    async with start(llm_max_concurrency=4, cache_enabled=False) as run:
        with pytest.raises(ExceptionGroup):
            async with asyncio.TaskGroup() as group:
                for name in NAMES:
                    group.create_task(run.ask(name))
    assert len(server.calls) == 4

    server.delay = 0
    async with start(cache_enabled=False) as run:
        assert await ask_all(run) == [person(name) for name in NAMES]
    assert len(server.calls) == len(NAMES) + 1


@pytest.mark.parametrize("usage", [True, False], ids=["reported", "estimated"])
async def test_the_budget_is_used_up_but_never_passed_across_a_resume(server, start, priced, usage):
    server.fault = lambda call: Say(usage=usage)
    for _ in range(2):
        async with start(llm_budget_usd=2.05, **priced) as run:
            with pytest.raises(RunStopped, match=r"budget of \$2.05"):
                await ask_all(run)
        assert 1.05 < spent_usd(run.records) < 1.3
    assert server.most_in_flight <= 2

    async with start(llm_budget_usd=10, **priced) as run:
        await ask_all(run)
    assert len(server.calls) == len(NAMES)


async def test_a_budget_holds_when_every_reply_is_as_long_as_allowed(server, start, priced):
    server.fault = lambda call: Say(lambda right: right.ljust(400))
    async with start(llm_budget_usd=3.5, **priced) as run:
        with pytest.raises(RunStopped):
            await ask_all(run)
    assert spent_usd(run.records) == 3


async def test_an_unpriced_model_has_no_cost_and_takes_no_budget(server, start):
    async with start(llm_default_model="home-made") as run:
        await run.ask()
    assert run.records[0].estimated_cost_usd is None
    with pytest.raises(ConfigurationError, match="LLM_PRICES_FILE"):
        async with start(llm_default_model="home-made", llm_budget_usd=1):
            pass


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "gemma4:cloud"])
async def test_ollamas_cloud_is_not_taken_for_free(server, start, model):
    server.models.add(model)
    async with start("ollama", llm_default_model=model) as run:
        await run.ask()
    assert run.records[0].estimated_cost_usd is None
    for cloud in ({"llm_default_model": model}, {"ollama_base_url": "https://ollama.com"}):
        with pytest.raises(ConfigurationError, match="LLM_PRICES_FILE"):
            async with start("ollama", llm_budget_usd=1, **cloud):
                pass


async def test_ollama_is_free_under_any_budget(start):
    async with start("ollama", llm_budget_usd=0) as run:
        assert await run.ask() == person()


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
async def test_tokens_from_the_providers_cache_are_counted_and_cheaper(server, start, provider):
    server.script(Say(), Say(cached_tokens=40))
    async with start(provider) as run:
        await ask_all(run, ["Ada"])
        await ask_all(run, ["Bob"])
    cold, warm = run.records
    assert (warm.input_tokens, warm.cache_read_tokens) == (cold.input_tokens, 40)
    assert warm.estimated_cost_usd < cold.estimated_cost_usd


async def test_anthropic_is_asked_to_cache_the_instructions(server, start):
    async with start("anthropic") as run:
        await run.ask()
    assert server.calls[0].body["system"][0]["cache_control"] == {"type": "ephemeral"}


async def test_another_run_takes_a_reply_from_the_cache_whatever_its_label(server, start):
    for name in ("first", "second"):
        async with start(name=name) as run:
            assert await run.ask(label=name) == person()
    assert (len(server.calls), run.records) == (1, [])


class Others(BaseModel):
    people: list[Person]


@pytest.mark.parametrize(
    ("settings", "request_fields"),
    [
        ({"cache_enabled": False}, {}),
        ({"llm_default_model": "gpt-4o"}, {}),
        ({"llm_default_temperature": 0.9}, {}),
        ({"openai_base_url": "{url}/openai/v2"}, {}),
        ({}, {"system": "Name everyone."}),
        ({}, {"max_tokens": 99}),
        ({}, {"returns": Others}),
        ({}, {"images": (ImageInput(data=b"x", media_type="image/png"),)}),
    ],
)
async def test_the_cache_misses_when_anything_that_shapes_the_reply_changes(
    server, start, settings, request_fields
):
    async with start(name="first") as run:
        await run.ask()
    changed = {name: str(value).format(url=server.url) for name, value in settings.items()}
    async with start(name="second", **changed) as run:
        await run.ask(**request_fields)
    assert len(server.calls) == 2


async def test_a_damaged_cache_entry_is_asked_for_again(server, start, tmp_path):
    async with start(name="first") as run:
        await run.ask()
    (entry,) = (tmp_path / "cache").glob("*/*/*")
    entry.write_bytes(entry.read_bytes()[:-5])
    async with start(name="second") as run:
        assert await run.ask() == person()
    assert len(server.calls) == 2


async def test_a_cache_that_cannot_be_written_costs_no_reply(start, tmp_path, caplog):
    (tmp_path / "cache").touch()
    async with start() as run:
        assert await ask_all(run, ["Ada", "Bob"]) == [person("Ada"), person("Bob")]
    assert caplog.text.count("CACHE_ROOT") == 1


async def test_a_replay_needs_no_server_key_or_cache_and_meets_the_same_failures(
    server, start, tmp_path
):
    faults = {"P3": Say(None, stop="refusal"), "P5": Fail(413)}
    server.fault = lambda call: faults.get(call.prompt.user)
    server.delay = lambda call: call.number % 5 / 100

    async def outcomes(run):
        results = await asyncio.gather(*map(run.ask, NAMES), return_exceptions=True)
        return [(type(result), str(result)) for result in results]

    async with start() as run:
        live = await outcomes(run)
    assert [kind for kind, _ in live[2:6]] == [People, CallFailed, People, TooLong]
    server.stop()
    shutil.rmtree(tmp_path / "cache")
    async with start(replay=True, openai_api_key=None, openai_base_url=None) as run:
        assert await outcomes(run) == live


async def test_a_rerun_asks_only_for_what_failed(server, start):
    server.script(None, Say(None, stop="refusal"))
    async with start() as run:
        await run.ask("Ada")
        with pytest.raises(CallFailed):
            await run.ask("Bob")
    async with start() as run:
        assert await ask_all(run, ["Ada", "Bob"]) == [person("Ada"), person("Bob")]
    assert [call.prompt.user for call in server.calls] == ["Ada", "Bob", "Bob"]


async def test_small_jobs_are_remembered_one_by_one_and_replay_without_the_cache(start, tmp_path):
    async def recall_then_store(run):
        found = await run.gateway.remembered(run.ctx, "critic", ["b", "c"], People)
        await run.gateway.remember(run.ctx, "critic", {"c": person("Eve")})
        return found

    async with start(name="first") as run:
        await run.gateway.remember(run.ctx, "critic", {"a": person("Ada"), "b": person("Bob")})
    async with start(name="other model", llm_default_model="gpt-4o") as run:
        assert await recall_then_store(run) == [None, None]
    async with start(name="second") as run:
        assert await recall_then_store(run) == [person("Bob"), None]
    shutil.rmtree(tmp_path / "cache")
    async with start(name="second", replay=True) as run:
        assert await recall_then_store(run) == [person("Bob"), None]
    assert not (tmp_path / "cache").exists()


async def test_no_key_reaches_a_file_or_a_log(server, start, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    server.script(Fail(500, f"Trouble with {KEY}"), None, Fail(400, f"{KEY} is odd"))
    async with start() as run:
        await run.ask("Ada")
        with pytest.raises(CallFailed) as caught:
            await run.ask("Bob")
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    stored = b"".join(gzip.decompress(f) if f.startswith(b"\x1f\x8b") else f for f in files)
    everything = stored.decode() + caplog.text + str(caught.value)
    assert server.calls[0].headers["authorization"] == f"Bearer {KEY}"
    assert "is odd" in stored.decode()
    assert "Trouble with" in caplog.text
    assert KEY not in everything


async def test_a_client_made_by_hand_finds_its_server_in_the_environment(
    server, provider, monkeypatch
):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.base_url(provider))
    async with aclosing(create_llm_client(provider, MODELS[provider])) as client:
        assert (await client.complete([Message(role="user", content="Hello")])).content == "OK"


async def test_a_compatible_server_needs_no_key(start):
    async with start(openai_api_key=None) as run:
        assert await run.ask() == person()


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
async def test_the_health_check_names_a_wrong_key(server, provider):
    settings = LLMSettings(**server.settings(provider, **{f"{provider}_api_key": "mistyped"}))
    assert f"{provider.upper()}_API_KEY" in await check_route(default_route(settings), settings)


async def test_the_health_check_says_to_start_ollama(server):
    settings = LLMSettings(**server.settings("ollama"))
    server.stop()
    assert "start Ollama" in await check_route(default_route(settings), settings)


def test_importing_the_gateway_loads_no_sdk():
    program = "import sys; from ayextractor.models.llm import gateway, health; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    heavy = {b"openai", b"anthropic", b"google.genai", b"ollama", b"genai_prices"}
    assert not heavy & set(loaded.split())


async def test_the_journal_names_each_cache_file_that_the_run_wrote_or_read(start, tmp_path):
    for name in ("writes", "reads"):
        async with start(name=name) as run:
            await run.ask()
            if not (await run.gateway.remembered(run.ctx, "critic", ["job"], People))[0]:
                await run.gateway.remember(run.ctx, "critic", {"job": person()})
        events = [event for event in run.journal.events if event["event"] == "cache_entry"]
        named = {tmp_path / "cache" / file for event in events for file in event["files"]}
        assert len(named) == 2
        assert named == set((tmp_path / "cache").glob("replies/*/*"))
