"""Which provider and model does each component's work."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from ayextractor.config.llm import LLMSettings
from ayextractor.config.research import PluginSettings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.plugins import load_plugins
from ayextractor.models.llm.providers import LOCAL, endpoint, provider_names

PHASES = {
    "extraction": ("image_analyzer", "reference_extractor"),
    "chunking": ("summarizer", "densifier", "decontextualizer"),
    "analysis": (
        "concept_extractor",
        "community_summarizer",
        "profile_generator",
        "synthesizer",
        "critic",
    ),
    "normalization": ("entity_normalizer", "relation_normalizer"),
}
_PHASE_OF = {component: phase for phase, members in PHASES.items() for component in members}
COMPONENTS = tuple(_PHASE_OF)


@dataclass(frozen=True, order=True)
class Route:
    """A provider and one of its models; or `local`, which has none."""

    provider: str
    model: str = ""

    @property
    def is_local(self) -> bool:
        return self.provider == LOCAL

    def __str__(self) -> str:
        return LOCAL if self.is_local else f"{self.provider}:{self.model}"


def routes(
    settings: LLMSettings, assignments: Mapping[str, str] = MappingProxyType({})
) -> dict[str, Route]:
    """Route each component by the document's choice, its own setting, its phase or the default."""
    if isinstance(settings, PluginSettings):
        load_plugins(settings.plugins_dir)  # one may register a provider
    for component in assignments:
        if component not in COMPONENTS:
            raise ConfigurationError(
                f"llm_assignments names an unknown component, {component!r}",
                fix=_choose(component, COMPONENTS),
            )
    return {component: _route(component, settings, assignments) for component in COMPONENTS}


def check_keys(routes: Mapping[str, Route], settings: LLMSettings) -> None:
    """Refuse a route whose provider cannot be reached as configured, before any work is done."""
    for provider in sorted({route.provider for route in routes.values() if not route.is_local}):
        endpoint(provider, settings).check()


def model_setting(component: str, route: Route, settings: LLMSettings) -> str:
    """Name the setting through which `component` came to `route`, for an error to point at."""
    if component in COMPONENTS and _route(component, settings, {}) != route:
        return f"llm_assignments[{component!r}]"
    chosen = _chosen_setting(component, settings)
    return chosen.upper() if chosen else "LLM_DEFAULT_MODEL"


def _chosen_setting(component: str, settings: LLMSettings) -> str | None:
    if component not in COMPONENTS:
        return None
    names = (f"llm_{component}", f"llm_phase_{_PHASE_OF[component]}")
    return next((name for name in names if (getattr(settings, name) or "").strip()), None)


def _route(component: str, settings: LLMSettings, assignments: Mapping[str, str]) -> Route:
    if component in assignments:
        return parse_route(assignments[component], f"llm_assignments[{component!r}]")
    if name := _chosen_setting(component, settings):
        return parse_route(getattr(settings, name), name.upper())
    return default_route(settings)


def default_route(settings: LLMSettings) -> Route:
    """The route of any component that nothing more specific names."""
    provider = _provider(settings.llm_default_provider, "LLM_DEFAULT_PROVIDER")
    if provider == LOCAL:
        return Route(LOCAL)
    if not (model := (settings.llm_default_model or "").strip()):
        raise ConfigurationError(
            f"LLM_DEFAULT_PROVIDER is {provider}, but no model is named",
            fix="set LLM_DEFAULT_MODEL",
        )
    return Route(provider, model)


def parse_route(text: str, setting: str) -> Route:
    # A model's own name may hold colons, as in ollama:llama3.2:3b.
    name, _, model = text.partition(":")
    provider = _provider(name, setting)
    if provider == LOCAL:
        return Route(LOCAL)
    if not model.strip():
        raise ConfigurationError(f"{setting} names no model", fix=f"write it as {provider}:MODEL")
    return Route(provider, model.strip())


def _provider(name: str, setting: str) -> str:
    provider = name.strip().lower()
    if provider != LOCAL and provider not in provider_names():
        raise ConfigurationError(
            f"{setting} names an unknown provider, {name!r}",
            fix=_choose(provider, (LOCAL, *provider_names())),
        )
    return provider


def _choose(given: str, known: Iterable[str]) -> str:
    names = list(known)
    close = difflib.get_close_matches(given, names, n=1)
    return f"did you mean {close[0]}?" if close else f"choose one of {', '.join(names)}"
