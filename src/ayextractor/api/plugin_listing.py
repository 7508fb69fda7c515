"""Listing the modules, back ends and agents that are registered."""

from ayextractor.api.models import Plugin
from ayextractor.config.settings import Settings
from ayextractor.engine import registry
from ayextractor.pipeline.plugin_kit.registry import agents_for
from ayextractor.research.plan import catalog_for


def plugins(settings: Settings | None = None) -> list[Plugin]:
    """Every module, back end and agent that can be named, with those of plugins loaded."""
    settings = settings or Settings()
    catalog_for(settings)
    found = [
        Plugin(
            id=id, label=module.label, version=module.version, built_in=_is_ours(module.function)
        )
        for id, module in registry.modules().items()
    ]
    found += [
        Plugin(id=id, label=(kind.__doc__ or id).strip().splitlines()[0], built_in=_is_ours(kind))
        for id, kind in registry.classes().items()
    ]
    found += [
        Plugin(
            id=f"agent.{agent.name}", label=agent.description, version=agent.version, built_in=False
        )
        for agent in agents_for(settings.agent_registry)
    ]
    return sorted(found, key=lambda plugin: plugin.id)


def _is_ours(thing: object) -> bool:
    return thing.__module__.startswith("ayextractor.")
