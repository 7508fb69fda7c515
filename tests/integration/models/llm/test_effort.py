"""The reasoning effort and the temperature, as each SDK puts them on the wire."""

import json

import pytest

from tests.standins.runs import person
from tests.standins.server import Fail


def effort_of(call):
    body = call.body
    thinking = body.get("generationConfig", {}).get("thinkingConfig", {})
    sent = [body.get("reasoning_effort"), body.get("output_config", {}).get("effort")]
    sent += [body.get("think"), *thinking.values()]
    return next((value for value in sent if value is not None), None)


@pytest.mark.parametrize("effort", [None, "high", "default"])
async def test_one_setting_gives_each_provider_its_effort(server, start, provider, effort):
    server.capabilities, server.architecture = ["completion", "thinking"], "gptoss"
    async with start(provider, **({"llm_effort": effort} if effort else {})) as run:
        await run.ask()
    sent = effort_of(server.calls[0])
    assert (sent.lower() if sent else "default") == (effort or "low")


@pytest.mark.parametrize(
    ("capabilities", "effort", "think"),
    [(["thinking"], "low", False), (["thinking"], "medium", True), (["completion"], "high", None)],
)
async def test_ollamas_other_models_think_or_do_not(server, start, capabilities, effort, think):
    server.capabilities = capabilities
    async with start("ollama", llm_effort=effort) as run:
        await run.ask()
    assert effort_of(server.calls[0]) is think


@pytest.mark.parametrize(
    ("provider", "rejection"),
    [
        ("openai", Fail(400, "Unrecognized request argument supplied: reasoning_effort")),
        ("openai", Fail(400, '"llama3.1:8b" does not support thinking')),
        ("openai", Fail(422, "Extra inputs are not permitted")),
        ("openai", Fail(500, "openai does not support parameters: ['reasoning_effort']")),
        ("anthropic", Fail(400, "This model does not support the effort parameter.")),
        ("anthropic", Fail(400, "output_config.effort: Extra inputs are not permitted")),
        ("google", Fail(400, "Thinking is not supported by this model.")),
        ("ollama", Fail(400, 'think value "low" is not supported for this model')),
    ],
)
async def test_a_model_that_takes_no_effort_is_asked_without_it(server, start, provider, rejection):
    server.capabilities, server.architecture = ["thinking"], "gptoss"
    server.fault = lambda call: rejection if effort_of(call) else None
    async with start(provider) as run:
        assert await run.ask() == person()
        before = len(server.calls)
        await run.ask("Bob")
    assert len(server.calls) == before + 1
    assert server.calls[-1].prompt.native_schema
    assert [record.status for record in run.records] == ["success"] * 2


async def test_an_older_gemini_is_given_a_budget_instead_of_a_level(server, start):
    rejection = Fail(400, "Thinking level is not supported for this model.")
    server.fault = lambda call: rejection if effort_of(call) == "LOW" else None
    async with start("google") as run:
        await run.ask()
    assert effort_of(server.calls[-1]) == 1024


async def test_a_reply_at_one_effort_is_not_reused_for_another(server, start):
    for name, effort in enumerate(["low", "high", "low"]):
        async with start(name=str(name), llm_effort=effort) as run:
            await run.ask()
    assert [effort_of(call) for call in server.calls] == ["low", "high"]


@pytest.mark.parametrize("temperature", [None, 0])
async def test_a_temperature_is_sent_only_if_it_is_set(server, start, provider, temperature):
    chosen = {} if temperature is None else {"llm_default_temperature": temperature}
    async with start(provider, **chosen) as run:
        await run.ask()
    is_sent = '"temperature"' in json.dumps(server.calls[0].body)
    assert is_sent == (temperature is not None and provider != "anthropic")
