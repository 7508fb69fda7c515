"""The providers that EMBEDDING_PROVIDER can name, and the model that the settings choose."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.redaction import revealed
from ayextractor.engine.plugins import load_plugins
from ayextractor.models.embeddings.base import BaseEmbedder
from ayextractor.models.llm.providers import (
    LOCAL,
    OLLAMA,
    ProviderAddress,
    check_free_name,
    endpoint,
)

DEFAULT_MODEL, DEFAULT_DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOYAGE = "voyage"
SENTENCE_TRANSFORMERS = "sentence_transformers"
IN_PROCESS = (LOCAL, SENTENCE_TRANSFORMERS)
OTHER_NAMES = {"anthropic": VOYAGE, "sentence-transformers": SENTENCE_TRANSFORMERS}

EmbedderFactory = Callable[[str | None, int | None], BaseEmbedder]

# Named, not imported: each SDK takes a second or more to load.
_BUILT_IN = {
    LOCAL: "LocalEmbedder",
    VOYAGE: "VoyageEmbedder",
    "openai": "OpenAIEmbedder",
    OLLAMA: "OllamaEmbedder",
    SENTENCE_TRANSFORMERS: "SentenceTransformersEmbedder",
}
_EXTRAS = {
    VOYAGE: ("voyageai", "voyage"),
    SENTENCE_TRANSFORMERS: ("sentence_transformers", "sentence-transformers"),
}
_registered: dict[str, EmbedderFactory] = {}


@dataclass(frozen=True)
class EmbeddingModel:
    """What decides a text's vector. Vectors can be compared only where `str()` is the same."""

    provider: str = LOCAL
    name: str = DEFAULT_MODEL
    dimensions: int | None = None
    """The size that is asked for, if any."""

    @property
    def is_default(self) -> bool:
        return self == EmbeddingModel()

    def __str__(self) -> str:
        name = self.name if self.provider == LOCAL else f"{self.provider}:{self.name}"
        return f"{name}@{self.dimensions}" if self.dimensions else name


def register_embedder(name: str, factory: EmbedderFactory) -> None:
    """Let EMBEDDING_PROVIDER name `name`.

    `factory` is called with EMBEDDING_MODEL and EMBEDDING_DIMENSIONS, each None if unset.
    """
    check_free_name(name, (*_BUILT_IN, *OTHER_NAMES))
    _registered[name] = factory


def embedding_model(settings: Settings) -> EmbeddingModel:
    """The chosen model. This loads no model and needs no key."""
    named = settings.embedding_provider.strip().lower()
    provider = OTHER_NAMES.get(named, named)
    if provider not in _BUILT_IN and provider not in _registered:
        load_plugins(settings.plugins_dir)
    if provider not in _BUILT_IN and provider not in _registered:
        raise ConfigurationError(
            f"there is no EMBEDDING_PROVIDER {named!r}",
            fix=f"choose one of {', '.join([*_BUILT_IN, *_registered])}",
        )
    usual = {
        LOCAL: DEFAULT_MODEL,
        VOYAGE: "voyage-3.5",
        "openai": "text-embedding-3-small",
        OLLAMA: settings.embedding_ollama_model,
        SENTENCE_TRANSFORMERS: settings.embedding_st_model,
    }
    name = (settings.embedding_model or usual.get(provider, "default")).strip()
    name = present_name(name) if provider == LOCAL else name
    dimensions = settings.embedding_dimensions
    if (provider, name, dimensions) == (LOCAL, DEFAULT_MODEL, DEFAULT_DIMENSIONS):
        dimensions = None
    return EmbeddingModel(provider, name, dimensions)


def present_name(model: str) -> str:
    """Format 1 names the ONNX copies of these models. Their vectors agree with the originals'."""
    original = model.replace("Xenova/", "sentence-transformers/")
    return original if original in (DEFAULT_MODEL, MULTILINGUAL_MODEL) else model


def embedding_endpoint(provider: str, settings: Settings) -> ProviderAddress:
    if provider != VOYAGE:
        return endpoint(provider, settings) if provider in _BUILT_IN else ProviderAddress(provider)
    address = (settings.voyage_base_url or "").strip(" /") or None
    return ProviderAddress(VOYAGE, address, revealed(settings.voyage_api_key))


def check_embedder(settings: Settings) -> None:
    """Refuse an embedder that cannot work for want of a package, a key or an address."""
    provider = embedding_model(settings).provider
    if provider not in _BUILT_IN:
        return
    package, extra = _EXTRAS.get(provider, ("", ""))
    if package and find_spec(package) is None:
        raise ConfigurationError(
            f"EMBEDDING_PROVIDER={provider} needs a package that is not installed",
            fix=f"run pip install 'ayextractor[{extra}]'",
        )
    reached = embedding_endpoint(provider, settings)
    if provider == VOYAGE and not (reached.api_key or reached.base_url):
        raise ConfigurationError(
            "Voyage AI needs a key of its own; Anthropic's does not serve",
            fix=f"set VOYAGE_API_KEY, or use EMBEDDING_PROVIDER={LOCAL}, which needs none",
        )
    reached.check()


def create_embedder(settings: Settings | None = None) -> BaseEmbedder:
    """The provider's own embedder, as the settings choose it."""
    settings = settings or Settings()
    check_embedder(settings)
    model = embedding_model(settings)
    if model.provider in _registered:
        return _registered[model.provider](settings.embedding_model, model.dimensions)
    adapter = import_module(f"ayextractor.models.embeddings.adapters.{model.provider}")
    made: BaseEmbedder = getattr(adapter, _BUILT_IN[model.provider])(model, settings)
    return made
