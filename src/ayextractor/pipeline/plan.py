"""The steps of an analysis, and the module and config that the settings give each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ayextractor.config.settings import OutputSettings, Settings
from ayextractor.engine import registry
from ayextractor.engine.catalog import Catalog, Option
from ayextractor.engine.module import Module, Step
from ayextractor.engine.plan import Plan
from ayextractor.engine.plugins import load_plugins
from ayextractor.graph.export import exporter_named
from ayextractor.models.embeddings.providers import embedding_model
from ayextractor.models.llm.gateway import routed
from ayextractor.models.llm.providers import LOCAL, OLLAMA
from ayextractor.models.llm.routing import COMPONENTS, default_route, routes
from ayextractor.pipeline import outputs
from ayextractor.pipeline.model_steps import config_of, model_steps, prompt_hash
from ayextractor.pipeline.plugin_kit.steps import agent_steps
from ayextractor.pipeline.tasks import (
    claims,
    confidence,
    critic,
    decontextualization,
    digests,
    entities,
    graphs,
    images,
    reading,
    references,
    relations,
    summary,
    synthesis,
    text,
)
from ayextractor.readers.chunking.strategies import SEMANTIC, check_strategy


@dataclass(frozen=True)
class Slot:
    """A step's place in the pipeline, and the module that fills it where no model is named."""

    name: str
    module: Module
    fallback: Callable[[], Any] | None = None


PHASES = {
    "01_extraction": (
        Slot("reading", reading.read_file),
        Slot("scans", reading.read_scans),
        Slot("images", images.analyze_images),
        Slot("document", reading.assemble_document),
        Slot("fingerprint", reading.take_fingerprints),
        Slot("references", references.extract_references, list),
    ),
    "02_chunks": (
        Slot("chunks", text.cut_chunks),
        Slot("passages", text.make_passages),
        Slot("vectors", text.embed_passages, outputs.PassageVectors),
        Slot("parse", text.parse_prose),
        Slot("names", text.find_names, outputs.Names),
        Slot("edits", decontextualization.decontextualize, outputs.Decontextualization),
        Slot("summary", summary.summarize, outputs.Summary),
        Slot("dense_summary", summary.densify, outputs.DenseSummary),
    ),
    "03_concepts": (
        Slot("claims", claims.extract),
        Slot("entities", entities.join_names),
        Slot("relations", relations.name_relations),
        Slot("graph", graphs.build),
    ),
    "04_synthesis": (
        Slot("communities", graphs.find_communities, graphs.no_communities),
        Slot("community_summaries", digests.summarize, list),
        Slot("topics", graphs.add_topics),
        Slot("profiles", digests.profile, outputs.Profiles),
        Slot("synthesis", synthesis.synthesize, outputs.Synthesis),
        Slot("critique", critic.criticize, outputs.Critique),
        Slot("revision", critic.revise),
        Slot("confidence", confidence.score_confidence, outputs.Confidence),
    ),
}
UNNAMED_MODEL = f"{OLLAMA}:unnamed"
EMBEDDING_STEPS = ("vectors", "edits", "entities", "relations")


@dataclass(frozen=True)
class AnalysisPlan(Plan):
    files: dict[str, Any]
    """The settings that choose which files are written."""
    assignments: dict[str, str | None]
    prompt_hashes: dict[str, str | None]
    embedding: str

    @property
    def signature(self) -> list[Any]:
        return [{step.name: step.signature for step in self.steps}, self.files]


def plan_for(settings: Settings) -> AnalysisPlan:
    load_plugins(settings.plugins_dir)
    check_strategy(settings.chunking_strategy)
    for name in settings.graph_export_formats:
        exporter_named(name)
    by_agent = routes(settings)
    by_model = model_steps(settings, by_agent)

    def step(slot: Slot) -> Step:
        if chosen := by_model.get(slot.name):
            config = chosen.config(settings, by_agent)
            return Step(slot.name, chosen.module, config, slot.fallback or chosen.fallback)
        return Step(slot.name, slot.module, config_of(slot.module, settings), slot.fallback)

    model = embedding_model(settings)
    embedding = {*EMBEDDING_STEPS, *(["chunks"] if settings.chunking_strategy == SEMANTIC else [])}

    def with_model(step: Step) -> Step:
        """Put the embedder into a step's version, since another one gives another output."""
        if model.is_default or step.name not in embedding:
            return step
        return replace(step, module=replace(step.module, version=f"{step.module.version}+{model}"))

    asked = {chosen.agent for chosen in by_model.values()}
    phases = {name: [with_model(step(slot)) for slot in slots] for name, slots in PHASES.items()}
    if settings.rag_enabled:
        # Retrieval takes a moment to import, which most analyses need not spend.
        from ayextractor.pipeline.enrichment.steps import enriched

        phases = enriched(phases, settings, by_model)
    built_in = [step.name for steps in phases.values() for step in steps]
    phases[next(reversed(phases))] += [
        replace(step, optional=True) for step in agent_steps(settings, built_in)
    ]
    return AnalysisPlan(
        phases=phases,
        catalog=_catalog(settings, [step.name for steps in phases.values() for step in steps]),
        files=settings.recorded(OutputSettings.model_fields),
        assignments={agent: str(route) for agent, route in by_agent.items()},
        prompt_hashes={agent: prompt_hash(agent) for agent in by_agent if agent in asked},
        embedding=f"{model.provider}:{model.name}",
    )


def _catalog(settings: Settings, stages: list[str]) -> Catalog:
    """A step's options are what these settings choose, and what they would with other routes."""

    @cache
    def all_options() -> list[dict[str, Option]]:
        named = default_route(settings)
        model = _routes_to(UNNAMED_MODEL if named.is_local else str(named))
        others = (_routes_to(LOCAL), *(model | {"extraction_mode": m} for m in ("model", "hybrid")))
        return [_chosen(settings), *(_chosen(settings.changed(other)) for other in others)]

    def options(stage: str) -> dict[str, Option]:
        found: dict[str, Option] = {}
        for option in filter(None, (chosen.get(stage) for chosen in all_options())):
            found.setdefault(option.module.id, option)
        for id, module in registry.modules(stage).items():
            if module.step is None:
                found[id] = Option(module, settings.recorded(module.config_model.model_fields))
        return found

    return Catalog(stages, options)


def _routes_to(route: str) -> dict[str, Any]:
    return {f"llm_{component}": route for component in COMPONENTS}


def _chosen(settings: Settings) -> dict[str, Option]:
    by_model, options = model_steps(settings, routes(settings)), {}
    for step in plan_for(settings).steps:
        module, values = step.module, step.config.model_dump(mode="json")
        if "route" in values and step.name in by_model:
            module = routed(module, by_model[step.name].agent)
        if values.get("route") == UNNAMED_MODEL:
            del values["route"]  # the user has to name one
        options[step.name] = Option(module, values)
    return options
