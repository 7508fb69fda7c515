"""The providers that a route can name, and how each is reached."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from ayextractor.config.llm import Effort, LLMSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.redaction import revealed, safe_detail
from ayextractor.models.llm.client import BaseLLMClient
from ayextractor.models.llm.errors import Fault, ProviderError

LOCAL = "local"
OLLAMA = "ollama"

ClientFactory = Callable[..., BaseLLMClient]

# Named, not imported: each SDK takes a second or more to load.
_BUILT_IN = {
    "anthropic": "AnthropicClient",
    "openai": "OpenAIClient",
    "google": "GoogleClient",
    OLLAMA: "OllamaClient",
}
_registered: dict[str, ClientFactory] = {}


def register_provider(name: str, factory: ClientFactory) -> None:
    """Let routes name `name:MODEL`. A run gets its client from `factory(model)`."""
    check_free_name(name, (LOCAL, *_BUILT_IN))
    _registered[name] = factory


def check_free_name(name: str, taken: Collection[str]) -> None:
    if name in taken:
        raise ConfigurationError(f"the provider name {name!r} is taken", fix="choose another")
    if not name or name != name.strip().lower() or ":" in name:
        raise ConfigurationError(
            f"{name!r} cannot name a provider", fix="use lower case and no colon"
        )


def provider_names() -> tuple[str, ...]:
    return (*_BUILT_IN, *_registered)


def create_llm_client(provider: str, model: str, **kwargs: Any) -> BaseLLMClient:
    """Build a provider's client.

    The built-in ones take `timeout` and `effort`, and `api_key` and `base_url`, which default to
    the variables `<PROVIDER>_API_KEY` and `<PROVIDER>_BASE_URL`.
    """
    if provider in _registered:
        return _registered[provider](model, **kwargs)
    if provider not in _BUILT_IN:
        raise ConfigurationError(
            f"{provider!r} is not a model provider",
            fix=f"choose one of {', '.join(provider_names())}",
        )
    for name in ("api_key", "base_url"):
        kwargs.setdefault(name, os.environ.get(f"{provider}_{name}".upper()) or None)
    if provider != OLLAMA or kwargs["base_url"]:
        ProviderAddress(provider, kwargs["base_url"], kwargs["api_key"]).check()
    adapter = import_module(f"ayextractor.models.llm.adapters.{provider}")
    factory: ClientFactory = getattr(adapter, _BUILT_IN[provider])
    return factory(model, **kwargs)


@dataclass(frozen=True)
class ProviderAddress:
    """Where a provider is reached, and with which key."""

    provider: str
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)

    @property
    def key_setting(self) -> str:
        return f"{self.provider.upper()}_API_KEY"

    @property
    def url_setting(self) -> str:
        return f"{self.provider.upper()}_BASE_URL"

    @property
    def host(self) -> str:
        """Where the text goes, without any password that the address holds."""
        return urlsplit(self.base_url or "").netloc.rpartition("@")[2] or self.provider

    def check(self) -> None:
        """Refuse a key or an address that cannot work. A server of one's own needs no key."""
        if self.provider not in _BUILT_IN:
            return
        if (self.base_url or self.provider == OLLAMA) and not _is_web_address(self.base_url or ""):
            raise ConfigurationError(
                f"{self.url_setting} is not a web address", fix="write it as http://HOST:PORT"
            )
        if not (self.api_key or self.base_url):
            raise ConfigurationError(
                f"the provider {self.provider} needs a key",
                fix=f"set {self.key_setting}, or use the provider {LOCAL}, which needs none",
            )
        if self.api_key and not (self.api_key.isascii() and self.api_key.isprintable()):
            raise ConfigurationError(
                f"{self.key_setting} holds characters that no key has", fix="paste it again"
            )

    def connect(self, model: str, timeout: float, effort: Effort = "default") -> BaseLLMClient:
        if self.provider not in _BUILT_IN:
            return create_llm_client(self.provider, model)
        reach = {"api_key": self.api_key, "base_url": self.base_url, "timeout": timeout}
        return create_llm_client(self.provider, model, effort=effort, **reach)

    def describe(self, model: str, error: ProviderError) -> str:
        """Put a failure in one short line, without the key or password that it may echo."""
        detail = safe_detail(error.detail, (self.api_key, urlsplit(self.base_url or "").password))
        return f"{self.provider}{':' * bool(model)}{model}: {ProviderError(error.fault, detail)}"

    def advice(self, fault: Fault, model: str, model_setting: str) -> str:
        """What a user can do about a fault that no retry mends."""
        url = self.url_setting
        account = f"check your account with the provider, {model_setting} and {url}"
        advice = {
            Fault.BAD_KEY: f"check {self.key_setting}, and that it may use this model",
            Fault.NO_CREDIT: "add credit or raise the quota with the provider",
            Fault.BARRED: account,
            Fault.REJECTED: account,
            Fault.NO_MODEL: f"change {model_setting} to a model that the provider offers"
            + f", or check {url}" * bool(self.base_url),
            Fault.UNREACHABLE: f"check the network and {url}",
            Fault.RATE_LIMIT: "wait, lower LLM_MAX_CONCURRENCY or raise LLM_RETRY_SECONDS",
            Fault.TIMEOUT: "raise LLM_TIMEOUT_SECONDS or lower LLM_MAX_CONCURRENCY",
            Fault.OUTPUT_LIMIT: "lower LLM_MAX_TOKENS_PER_AGENT",
            Fault.MALFORMED: f"change {model_setting} to a model that can do this work",
        }
        if self.provider == OLLAMA:
            advice |= {
                Fault.BAD_KEY: "run `ollama signin`, or set OLLAMA_API_KEY in the environment",
                Fault.NO_MODEL: f"run `ollama pull {model}`, or change {model_setting}",
                Fault.UNREACHABLE: f"start Ollama, or check {url}",
            }
        return advice.get(fault, "wait until the service is back")


def endpoint(provider: str, settings: LLMSettings) -> ProviderAddress:
    if provider not in _BUILT_IN:
        return ProviderAddress(provider)
    key = revealed(getattr(settings, f"{provider}_api_key", None))
    base_url = (getattr(settings, f"{provider}_base_url") or "").strip()
    return ProviderAddress(provider, base_url.rstrip("/") or None, key)


def is_ollama_cloud(model: str, base_url: str | None) -> bool:
    """Whether Ollama's hosted service runs the model, directly or behind a local server."""
    return model.lower().endswith((":cloud", "-cloud")) or (
        f".{urlsplit(base_url or '').hostname}".endswith(".ollama.com")
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
