"""The steps of an analysis, and the module and config that the settings give each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from ayextractor.config.settings import OutputSettings, Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.module import Module, Step
from ayextractor.engine.plugins import load_plugins
from ayextractor.graph.export import EXPORTERS
from ayextractor.models.embeddings.providers import embedding_model
from ayextractor.models.llm.routing import routes
from ayextractor.pipeline import outputs
from ayextractor.pipeline.plugin_kit.steps import agent_steps
from ayextractor.pipeline.roster import model_steps, prompt_hash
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
EMBEDDING_STEPS = ("vectors", "edits", "entities")


@dataclass(frozen=True)
class Plan:
    phases: dict[str, list[Step]]
    files: dict[str, Any]
    """The settings that choose which files are written."""
    assignments: dict[str, str | None]
    prompt_hashes: dict[str, str | None]
    embedding: str

    @property
    def steps(self) -> list[Step]:
        return [step for steps in self.phases.values() for step in steps]

    @property
    def signature(self) -> list[Any]:
        return [{step.name: step.signature for step in self.steps}, self.files]

    def step_named(self, wanted: int | str) -> str:
        """Find a step by its name, or a phase's first step by the phase's number or name."""
        names = {step.name: step.name for step in self.steps}
        for number, (phase, steps) in enumerate(self.phases.items(), start=1):
            names |= dict.fromkeys((str(number), phase), steps[0].name)
        if str(wanted) not in names:
            steps_known = ", ".join(step.name for step in self.steps)
            raise ConfigurationError(
                f"there is no step {wanted!r}",
                fix=f"name a phase from 1 to {len(self.phases)}, or one of {steps_known}",
            )
        return names[str(wanted)]


def plan_for(settings: Settings) -> Plan:
    load_plugins(settings.plugins_dir)
    check_strategy(settings.chunking_strategy)
    for name in settings.graph_export_formats:
        if name not in EXPORTERS:
            raise ConfigurationError(
                f"GRAPH_EXPORT_FORMATS names {name!r}", fix=f"use {' or '.join(EXPORTERS)}"
            )
    routed = routes(settings)
    by_model = model_steps(settings, routed)

    def step(slot: Slot) -> Step:
        if chosen := by_model.get(slot.name):
            route = {"route": str(routed[chosen.agent]), "prompt_hash": prompt_hash(chosen.agent)}
            config = _config(chosen.module, settings, route)
            return Step(slot.name, chosen.module, config, slot.fallback or chosen.fallback)
        return Step(slot.name, slot.module, _config(slot.module, settings, {}), slot.fallback)

    model = embedding_model(settings)
    embedding = {*EMBEDDING_STEPS, *(["chunks"] if settings.chunking_strategy == SEMANTIC else [])}

    def with_model(step: Step) -> Step:
        """What another embedder gives is another version of the step."""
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
    phases[next(reversed(phases))] += agent_steps(settings, built_in)
    return Plan(
        phases=phases,
        files=settings.recorded(OutputSettings.model_fields),
        assignments={agent: str(route) for agent, route in routed.items()},
        prompt_hashes={agent: prompt_hash(agent) for agent in routed if agent in asked},
        embedding=f"{model.provider}:{model.name}",
    )


def _config(module: Module, settings: Settings, route: Mapping[str, str]) -> BaseModel:
    """A config's fields are named after the settings that fill them, or else describe its route."""
    model = module.config_model
    return model.model_validate(
        {name: route.get(name) or getattr(settings, name) for name in model.model_fields}
    )
