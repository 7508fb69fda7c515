"""Which steps a language model takes over, given the routes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.engine.module import Module
from ayextractor.models.llm.routing import Route
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.prompting.chunk_reader import PASSAGE, SECTIONS
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks import (
    claims,
    critic,
    decontextualization,
    digests,
    entities,
    images,
    references,
    relations,
    summary,
    synthesis,
)
from ayextractor.pipeline.tasks.text import parse_prose

READERS = ("decontextualizer", "summarizer", "concept_extractor")
PROMPTS = (
    images.PROMPT,
    references.JOBS.prompt,
    *(Prompt(agent, PASSAGE, additions=SECTIONS) for agent in READERS),
    decontextualization.LOOKUPS.prompt,
    summary.MERGE,
    summary.DENSITY,
    entities.PAIRS.prompt,
    relations.VERBS.prompt,
    digests.TOPICS.prompt,
    digests.PROFILES.prompt,
    synthesis.PROMPT,
    critic.PROMPT,
)


@dataclass(frozen=True)
class ModelStep:
    agent: str
    module: Module
    wanted: bool = True
    fallback: Callable[[], Any] | None = None

    def config(self, settings: Settings, routes: Mapping[str, Route]) -> Any:
        given = {"route": str(routes[self.agent]), "prompt_hash": prompt_hash(self.agent)}
        is_hybrid = settings.extraction_mode == "hybrid"
        is_shared = routes[claims.AGENT] == routes[self.agent] and not is_hybrid
        return config_of(self.module, settings, claims_route=given["route"] * is_shared, **given)


def config_of(module: Module, settings: Settings, **given: str) -> BaseModel:
    """A config's fields are named after the settings that fill them, or else are given."""
    fields = module.config_model.model_fields
    return module.config_model.model_validate(
        {name: given[name] if name in given else getattr(settings, name) for name in fields}
    )


def model_steps(settings: Settings, routes: Mapping[str, Route]) -> dict[str, ModelStep]:
    """By step name. An agent that is switched off stays local, where it does nothing."""
    is_hybrid = settings.extraction_mode == "hybrid"
    extract = claims.extract_hybrid if is_hybrid else claims.extract_with_model
    rewrites = settings.critic_agent_enabled and settings.critic_strictness == "high"
    steps = {
        "scans": ModelStep("image_analyzer", images.keep_pictures),
        "images": ModelStep("image_analyzer", images.analyze_images_with_model),
        "references": ModelStep("reference_extractor", references.extract_references_with_model),
        # With a model for the claims, a run can do without its parser.
        "parse": ModelStep("concept_extractor", parse_prose, fallback=Parse),
        "edits": ModelStep(
            "decontextualizer",
            decontextualization.decontextualize_with_model,
            settings.decontextualization_enabled,
        ),
        "summary": ModelStep("summarizer", summary.summarize_with_model),
        "dense_summary": ModelStep("densifier", summary.densify_with_model),
        "claims": ModelStep("concept_extractor", extract),
        "entities": ModelStep("entity_normalizer", entities.join_names_with_model),
        "relations": ModelStep("relation_normalizer", relations.name_relations_with_model),
        "community_summaries": ModelStep(
            "community_summarizer", digests.summarize_with_model, settings.community_summary_enabled
        ),
        "profiles": ModelStep(
            "profile_generator", digests.profile_with_model, settings.profile_generation_enabled
        ),
        "synthesis": ModelStep("synthesizer", synthesis.synthesize_with_model),
        "critique": ModelStep("critic", critic.criticize_with_model, settings.critic_agent_enabled),
        "revision": ModelStep("synthesizer", critic.revise_with_model, rewrites),
    }
    return {
        name: step
        for name, step in steps.items()
        if step.wanted and not routes[step.agent].is_local
    }


def prompt_hash(agent: str) -> str:
    return content_hash([prompt.hash for prompt in PROMPTS if prompt.agent == agent])
