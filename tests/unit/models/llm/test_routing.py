import pytest

from ayextractor.config.llm import LLMSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.models.llm import providers
from ayextractor.models.llm.client import BaseLLMClient, LLMResponse
from ayextractor.models.llm.providers import create_llm_client, register_provider
from ayextractor.models.llm.routing import COMPONENTS, Route, check_keys, routes
from tests.standins.runs import open_run, person


def test_a_key_alone_routes_nothing_to_a_provider():
    chosen = routes(LLMSettings(openai_api_key="sk-unused", llm_default_model="gpt-4o"))
    assert len(chosen) == len(COMPONENTS) == 12
    assert {str(route) for route in chosen.values()} == {"local"}


def test_the_document_wins_over_the_component_the_phase_and_the_default():
    settings = LLMSettings(
        llm_default_provider="OpenAI",
        llm_default_model="gpt-4o",
        llm_phase_chunking="ollama:llama3.2:3b",
        llm_summarizer="google:gemini",
        llm_densifier="google:gemini",
        llm_decontextualizer="",
    )
    chosen = routes(settings, {"summarizer": "local"})
    assert chosen["summarizer"].is_local
    assert chosen["densifier"] == Route("google", "gemini")
    assert chosen["decontextualizer"] == Route("ollama", "llama3.2:3b")
    assert str(chosen["critic"]) == "openai:gpt-4o"


@pytest.mark.parametrize(
    ("fields", "assignments", "message"),
    [
        ({"llm_default_provider": "opnai"}, {}, "LLM_DEFAULT_PROVIDER.*did you mean openai"),
        ({"llm_default_provider": "openai"}, {}, "set LLM_DEFAULT_MODEL"),
        ({"llm_critic": "openai:"}, {}, "LLM_CRITIC names no model"),
        ({"llm_phase_analysis": "gpt-4o"}, {}, "LLM_PHASE_ANALYSIS.*choose one of local"),
        ({}, {"sumarizer": "local"}, "did you mean summarizer"),
        ({"llm_critic": "google:x"}, {}, "set GOOGLE_API_KEY"),
        ({"llm_critic": "openai:x", "openai_api_key": "sk-…"}, {}, "OPENAI_API_KEY holds"),
        ({"llm_critic": "ollama:x", "ollama_base_url": "box:11434"}, {}, "OLLAMA_BASE_URL is not"),
        ({"llm_critic": "ollama:x", "ollama_base_url": "http://[:x"}, {}, "OLLAMA_BASE_URL is not"),
        ({"llm_critic": "ollama:x", "ollama_base_url": ""}, {}, "OLLAMA_BASE_URL is not"),
    ],
)
def test_a_wrong_route_names_its_setting(fields, assignments, message):
    settings = LLMSettings(**fields)
    with pytest.raises(ConfigurationError, match=message):
        check_keys(routes(settings, assignments), settings)


class Parrot(BaseLLMClient):
    provider_name = "parrot"

    def __init__(self, model):
        self.model = model

    async def complete(self, messages, *_):
        content = person(self.model).model_dump_json()
        return LLMResponse(content=content, model=self.model, provider="parrot")


async def test_a_registered_provider_serves_a_route(tmp_path, monkeypatch):
    monkeypatch.setattr(providers, "_registered", {})
    with pytest.raises(ConfigurationError):
        create_llm_client("parrot", "Polly")
    register_provider("parrot", Parrot)
    async with open_run(tmp_path, {"llm_concept_extractor": "parrot:Polly"}) as run:
        assert await run.ask() == person("Polly")
        with pytest.raises(ConfigurationError, match="needs a language model"):
            await run.ask(agent="critic")


@pytest.mark.parametrize("name", ["local", "openai", "a:b", "Upper", ""])
def test_a_provider_cannot_take_a_name_that_routes_would_misread(name):
    with pytest.raises(ConfigurationError):
        register_provider(name, Parrot)
