"""Settings of the language-model layer. A field's name in capitals is its `.env` name."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, SecretStr

Effort = Literal["low", "medium", "high", "default"]


def _route(subject: str) -> Any:
    return Field(default=None, description=f"`provider:model` or `local`, for {subject}.")


class LLMSettings(BaseModel):
    """Which model does which job, how it is reached, and what it may cost."""

    llm_default_provider: str = Field(
        default="local",
        description="Who does the work: local (no key), anthropic, openai, google or ollama.",
    )
    llm_default_model: str | None = Field(
        default=None, description="The model of the default provider. Needed unless that is local."
    )
    llm_effort: Effort = Field(
        default="low",
        description="How much a model that reasons may do so; default leaves it to the model.",
    )
    llm_default_temperature: float | None = Field(
        default=None, ge=0, le=2, description="Sampling temperature. Unset: the model's own."
    )
    llm_max_tokens_per_agent: int = Field(
        default=4096,
        ge=16,
        description="Output tokens allowed in one reply. A reply cut off is retried with more.",
    )
    llm_max_concurrency: int | None = Field(
        default=None,
        ge=1,
        le=1024,
        description="Model calls in flight at once. Unset: 16, of which at most 2 to Ollama.",
    )
    llm_timeout_seconds: float = Field(
        default=300, gt=0, description="Deadline for one attempt at a model call."
    )
    llm_retry_seconds: float = Field(
        default=600,
        ge=0,
        description="How long one call may wait on rate limits and outages before the run stops.",
    )
    llm_backoff_seconds: float = Field(
        default=2, ge=0, description="The first wait before a retry. Each later one doubles."
    )
    llm_budget_usd: float | None = Field(
        default=None,
        ge=0,
        description="The most that one command may spend on models, in US dollars.",
    )
    llm_prices_file: Path | None = Field(
        default=None, description="A JSON list of model prices that override the built-in ones."
    )

    llm_phase_extraction: str | None = _route("the image analyzer and the reference extractor")
    llm_phase_chunking: str | None = _route("the summarizer, densifier and decontextualizer")
    llm_phase_analysis: str | None = _route("claims, topics, profiles, synthesis and the critic")
    llm_phase_normalization: str | None = _route("the entity and relation normalizers")

    llm_image_analyzer: str | None = _route("describing images")
    llm_reference_extractor: str | None = _route("finding citations and cross-references")
    llm_summarizer: str | None = _route("the running summary")
    llm_densifier: str | None = _route("the dense summary")
    llm_decontextualizer: str | None = _route("resolving pronouns and acronyms")
    llm_concept_extractor: str | None = _route("extracting claims")
    llm_community_summarizer: str | None = _route("topic summaries")
    llm_profile_generator: str | None = _route("entity profiles")
    llm_synthesizer: str | None = _route("the final analysis")
    llm_critic: str | None = _route("checking the final analysis")
    llm_entity_normalizer: str | None = _route("deciding which names are one entity")
    llm_relation_normalizer: str | None = _route("mapping predicates to relation types")

    anthropic_api_key: SecretStr | None = Field(default=None, description="Key for Anthropic.")
    openai_api_key: SecretStr | None = Field(
        default=None, description="Key for OpenAI, or for the server at OPENAI_BASE_URL."
    )
    google_api_key: SecretStr | None = Field(default=None, description="Key for the Gemini API.")
    anthropic_base_url: str | None = Field(
        default=None, description="Address of a proxy or a server that speaks Anthropic's protocol."
    )
    openai_base_url: str | None = Field(
        default=None,
        description="Address of an OpenAI-compatible server, such as http://localhost:8080/v1.",
    )
    google_base_url: str | None = Field(
        default=None, description="Address of a proxy for the Gemini API."
    )
    ollama_base_url: str = Field(
        default="http://localhost:11434", description="Address of the Ollama server."
    )

    cache_enabled: bool = Field(
        default=True, description="Reuse earlier results and model replies."
    )
    cache_root: Path = Field(
        default=Path("~/.ayextractor/cache"),
        description="Folder for cached model replies and embeddings.",
    )
