"""Which providers are within reach, and whether a route works."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress

from pydantic import BaseModel

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError, ModelUnavailable
from ayextractor.models.llm.client import BaseLLMClient, Message
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.prices import Prices
from ayextractor.models.llm.providers import OLLAMA, ProviderAddress, endpoint
from ayextractor.models.llm.replies import read_reply
from ayextractor.models.llm.routing import Route, model_setting, routes

CHECK_SECONDS = 15.0
OLLAMA_SECONDS = 3.0
TRIAL = 'Reply in JSON, with the word "ready".'
TRIAL_TOKENS = 2000
"""A model may reason before it answers."""
_NOT_FOR_CHAT = re.compile(
    r"embed|minilm|bge-|tts|whisper|audio|realtime|transcribe|image|dall-e|sora|veo|moderation"
)


class Trial(BaseModel):
    word: str


async def within_reach(settings: LLMSettings) -> list[ProviderAddress]:
    """An Ollama that runs, and each provider that has a key or an address. No key is used."""
    others = (endpoint(provider, settings) for provider in ("anthropic", "openai", "google"))
    found = [each for each in others if each.api_key or each.base_url]
    with suppress(ModelUnavailable):
        await chat_models(OLLAMA, settings, OLLAMA_SECONDS)
        found.insert(0, endpoint(OLLAMA, settings))
    return found


async def chat_models(
    provider: str, settings: LLMSettings, seconds: float = CHECK_SECONDS
) -> list[str]:
    async with _connected(Route(provider), settings, seconds) as client:
        return [name for name in await client.list_models() if not _NOT_FOR_CHAT.search(name)]


async def try_route(route: Route, settings: LLMSettings) -> None:
    """Make one small call, which is paid for. Raises `ModelUnavailable` with what to fix."""
    async with _connected(route, settings, settings.llm_timeout_seconds) as client:
        question = [Message(role="user", content=TRIAL)]
        temperature = settings.llm_default_temperature
        reply = await client.complete(question, None, TRIAL_TOKENS, temperature, Trial)
        read_reply(reply.content, Trial)


async def check_route(route: Route, settings: LLMSettings) -> str | None:
    """Check the key, the server, the model and any budget, for free. Return what to fix."""
    if route.is_local:
        return None
    try:
        prices = Prices.load(settings)
        if settings.llm_budget_usd is not None:
            prices.require(route)
        async with _connected(route, settings, CHECK_SECONDS) as client:
            await client.check()
    except (ConfigurationError, ModelUnavailable) as error:
        return str(error)
    return None


@asynccontextmanager
async def _connected(
    route: Route, settings: LLMSettings, seconds: float
) -> AsyncIterator[BaseLLMClient]:
    where, deadline = endpoint(route.provider, settings), min(seconds, settings.llm_timeout_seconds)
    try:
        async with aclosing(where.connect(route.model, deadline, settings.llm_effort)) as client:
            async with asyncio.timeout(deadline):
                yield client
    except (ProviderError, TimeoutError) as error:
        failure = error if isinstance(error, ProviderError) else ProviderError(Fault.TIMEOUT)
        # These calls take no time, so a server that is silent is as good as absent.
        fault = Fault.UNREACHABLE if failure.fault is Fault.TIMEOUT else failure.fault
        component = next((name for name, own in routes(settings).items() if own == route), "")
        fix = where.advice(fault, route.model, model_setting(component, route, settings))
        raise ModelUnavailable(where.describe(route.model, failure), fix=fix) from None
