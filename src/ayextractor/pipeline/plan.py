"""The steps of an analysis, and the module and config that the settings give each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel

from ayextractor.config.settings import OutputSettings, Settings
from ayextractor.core.hashing import content_hash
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
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline import outputs
from ayextractor.pipeline.outputs import (
    Critique,
    Decontextualization,
    DenseSummary,
    Profiles,
    Summary,
    Synthesis,
)
from ayextractor.pipeline.plugin_kit.steps import agent_steps
from ayextractor.pipeline.prompting.chunk_reader import PASSAGE, SECTIONS
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks import (
    claims,
    confidence,
    critic,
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
from ayextractor.pipeline.tasks import decontextualization as edits
from ayextractor.readers.chunking.strategies import SEMANTIC, check_strategy


@dataclass(frozen=True)
class Slot:
    """A step's place in the pipeline, and the modules that can fill it."""

    name: str
    local: Module
    fallback: Callable[[], Any] | None = None
    agent: str = ""
    """The component whose route chooses between the two modules."""
    by_model: Module | None = None


PHASES = {
    "01_extraction": (
        Slot("reading", reading.read_file),
        Slot("scans", reading.read_scans, None, "image_analyzer", images.keep_pictures),
        Slot("images", images.analyze_images, None, "image_analyzer", images.with_model),
        Slot("document", reading.assemble_document),
        Slot("fingerprint", reading.take_fingerprints),
        Slot("references", references.extract, list, "reference_extractor", references.with_model),
    ),
    "02_chunks": (
        Slot("chunks", text.cut_chunks),
        Slot("passages", text.make_passages),
        Slot("vectors", text.embed_passages, outputs.PassageVectors),
        Slot("parse", text.parse_prose, None, "concept_extractor", text.parse_prose),
        Slot("names", text.find_names, outputs.Names),
        Slot(
            "edits",
            edits.decontextualize,
            Decontextualization,
            "decontextualizer",
            edits.with_model,
        ),
        Slot("summary", summary.summarize, Summary, "summarizer", summary.summarize_with_model),
        Slot(
            "dense_summary", summary.densify, DenseSummary, "densifier", summary.densify_with_model
        ),
    ),
    "03_concepts": (
        Slot("claims", claims.extract, None, "concept_extractor", claims.extract_with_model),
        Slot("entities", entities.join_names, None, "entity_normalizer", entities.with_model),
        Slot("relations", relations.normalize, None, "relation_normalizer", relations.with_model),
        Slot("graph", graphs.build),
    ),
    "04_synthesis": (
        Slot("communities", graphs.find_communities, graphs.no_communities),
        Slot(
            "community_summaries",
            digests.summarize,
            list,
            "community_summarizer",
            digests.summarize_with_model,
        ),
        Slot("topics", graphs.add_topics),
        Slot(
            "profiles", digests.profile, Profiles, "profile_generator", digests.profile_with_model
        ),
        Slot("synthesis", synthesis.synthesize, Synthesis, "synthesizer", synthesis.with_model),
        Slot("critique", critic.criticize, Critique, "critic", critic.criticize_with_model),
        Slot("revision", critic.revise, None, "synthesizer", critic.revise_with_model),
        Slot("confidence", confidence.score_confidence, outputs.Confidence),
    ),
}
AGENTS = {slot.name: slot.agent for slots in PHASES.values() for slot in slots if slot.agent}
READERS = ("decontextualizer", "summarizer", "concept_extractor")
PROMPTS = (
    images.PROMPT,
    references.JOBS.prompt,
    *(Prompt(agent, PASSAGE, additions=SECTIONS) for agent in READERS),
    edits.LOOKUPS.prompt,
    summary.MERGE,
    summary.DENSITY,
    entities.PAIRS.prompt,
    relations.VERBS.prompt,
    digests.TOPICS.prompt,
    digests.PROFILES.prompt,
    synthesis.PROMPT,
    critic.PROMPT,
)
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


def prompt_hash(agent: str) -> str:
    return content_hash([prompt.hash for prompt in PROMPTS if prompt.agent == agent])


def config_of(module: Module, settings: Settings, **given: Any) -> BaseModel:
    """A config's fields are named after the settings that fill them, or else are given."""
    fields = module.config_model.model_fields
    return module.config_model.model_validate(
        {name: given[name] if name in given else getattr(settings, name) for name in fields}
    )


def model_steps(settings: Settings) -> dict[str, Step]:
    """Those that a model does. An agent that is switched off stays local, where it does nothing."""
    by_agent, is_hybrid = routes(settings), settings.extraction_mode == "hybrid"
    wanted = {
        "edits": settings.decontextualization_enabled,
        "community_summaries": settings.community_summary_enabled,
        "profiles": settings.profile_generation_enabled,
        "critique": settings.critic_agent_enabled,
        "revision": settings.critic_agent_enabled and settings.critic_strictness == "high",
    }
    steps = {}
    for slot in (slot for slots in PHASES.values() for slot in slots):
        if slot.by_model and wanted.get(slot.name, True) and not by_agent[slot.agent].is_local:
            module = claims.extract_hybrid if is_hybrid and slot.name == "claims" else slot.by_model
            route = str(by_agent[slot.agent])
            shared = route if route == str(by_agent[claims.AGENT]) and not is_hybrid else ""
            given = {"route": route, "claims_route": shared, "prompt_hash": prompt_hash(slot.agent)}
            # With a model for the claims, a run can do without its parser.
            fallback = Parse if slot.name == "parse" else slot.fallback
            config = config_of(module, settings, **given)
            steps[slot.name] = Step(slot.name, module, config, fallback)
    return steps


def plan_for(settings: Settings) -> AnalysisPlan:
    load_plugins(settings.plugins_dir)
    check_strategy(settings.chunking_strategy)
    for name in settings.graph_export_formats:
        exporter_named(name)
    by_agent, by_model = routes(settings), model_steps(settings)

    def step(slot: Slot) -> Step:
        local = Step(slot.name, slot.local, config_of(slot.local, settings), slot.fallback)
        return by_model.get(slot.name, local)

    model = embedding_model(settings)
    embedding = {*EMBEDDING_STEPS, *(["chunks"] if settings.chunking_strategy == SEMANTIC else [])}

    def with_model(step: Step) -> Step:
        """Put the embedder into a step's version, since another one gives another output."""
        if model.is_default or step.name not in embedding:
            return step
        return replace(step, module=replace(step.module, version=f"{step.module.version}+{model}"))

    asked = {AGENTS[name] for name in by_model}
    phases = {name: [with_model(step(slot)) for slot in slots] for name, slots in PHASES.items()}
    if settings.rag_enabled:
        # Retrieval takes a moment to import, which most analyses need not spend.
        from ayextractor.pipeline.enrichment.steps import enriched

        phases = enriched(phases, settings, AGENTS, by_model)
    built_in = [step.name for steps in phases.values() for step in steps]
    phases[next(reversed(phases))] += [
        replace(step, optional=True) for step in agent_steps(settings, built_in, AGENTS)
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
    options = {}
    for step in plan_for(settings).steps:
        module, values = step.module, step.config.model_dump(mode="json")
        if "route" in values and step.name in AGENTS:
            module = routed(module, AGENTS[step.name])
        if values.get("route") == UNNAMED_MODEL:
            del values["route"]  # the user has to name one
        options[step.name] = Option(module, values)
    return options
