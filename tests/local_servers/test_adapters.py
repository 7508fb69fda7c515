"""The OpenAI and Ollama adapters against the real servers."""

from typing import Literal

import pytest
from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import RunStopped
from ayextractor.models.llm.gateway import TooLong
from ayextractor.models.llm.health import chat_models, check_route, try_route
from ayextractor.models.llm.routing import default_route
from tests.standins.runs import open_run

pytestmark = pytest.mark.local_servers


class Sighting(BaseModel):
    """The prompt names none of these words, so only an enforced schema can yield them."""

    zone: Literal["qx-1", "qx-2"]
    confirmed: bool


async def test_a_structured_reply_comes_back_with_its_usage(local_server, tmp_path):
    async with open_run(tmp_path, local_server.settings()) as run:
        reply = await run.ask("A seal was seen.", Sighting, system="Report it.", max_tokens=64)
    assert reply.zone in ("qx-1", "qx-2")
    (record,) = run.records
    assert (record.status, record.usage_estimated) == ("success", False)


async def test_a_reply_cut_off_twice_is_too_long(local_server, tmp_path):
    async with open_run(tmp_path, local_server.settings()) as run:
        with pytest.raises(TooLong, match="output limit"):
            await run.ask("A seal was seen.", Sighting, max_tokens=2)
    first, second = (record.output_tokens for record in run.records)
    assert first == 2 < second


async def test_a_prompt_beyond_the_context_is_too_long(local_server, tmp_path):
    async with open_run(tmp_path, local_server.settings()) as run:
        with pytest.raises(TooLong, match="context"):
            await run.ask("A seal was seen. " * 2000, Sighting)


async def test_the_health_check_passes(local_server):
    settings = LLMSettings(**local_server.settings())
    assert await check_route(default_route(settings), settings) is None


async def test_setup_finds_the_model_and_its_trial_passes(local_server):
    settings = LLMSettings(**local_server.settings())
    (name,) = await chat_models(local_server.provider, settings)
    assert name.startswith("smollm2")
    await try_route(default_route(settings), settings)


async def test_ollamas_openai_endpoint_serves_a_model_that_takes_no_effort(ollama_server, tmp_path):
    compatible = {
        "llm_default_provider": "openai",
        "openai_base_url": f"{ollama_server.base_url}/v1",
    }
    async with open_run(tmp_path, ollama_server.settings(**compatible)) as run:
        await run.ask("A seal was seen.", Sighting, max_tokens=64)
    assert [record.status for record in run.records] == ["success"]


async def test_a_model_that_is_not_pulled_stops_the_run(ollama_server, tmp_path):
    async with open_run(tmp_path, ollama_server.settings(llm_default_model="absent")) as run:
        with pytest.raises(RunStopped, match="ollama pull absent"):
            await run.ask()
