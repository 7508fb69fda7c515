"""Which steps a language model takes over, given the routes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.engine.module import Module
from ayextractor.models.llm.routing import Route
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.model_agents import (
    concept_extractor,
    critic,
    decontextualizer,
    digests,
    image_analyzer,
    normalizers,
    reference_extractor,
    summarizer,
    synthesizer,
)
from ayextractor.pipeline.steps.text import parse_prose

PROMPTS = (
    image_analyzer.PROMPT,
    reference_extractor.JOBS.prompt,
    decontextualizer.PROMPT,
    decontextualizer.LOOKUPS.prompt,
    summarizer.NOTES,
    summarizer.MERGE,
    summarizer.DENSITY,
    concept_extractor.PROMPT,
    normalizers.PAIRS.prompt,
    normalizers.VERBS.prompt,
    digests.TOPICS.prompt,
    digests.PROFILES.prompt,
    synthesizer.PROMPT,
    critic.PROMPT,
)


@dataclass(frozen=True)
class ModelStep:
    agent: str
    module: Module
    wanted: bool = True
    fallback: Callable[[], Any] | None = None


def model_steps(settings: Settings, routes: Mapping[str, Route]) -> dict[str, ModelStep]:
    """By step name. An agent that is switched off stays local, where it does nothing."""
    is_hybrid = settings.extraction_mode == "hybrid"
    extract = concept_extractor.extract_hybrid if is_hybrid else concept_extractor.extract
    rewrites = settings.critic_agent_enabled and settings.critic_strictness == "high"
    steps = {
        "scans": ModelStep("image_analyzer", image_analyzer.keep_pictures),
        "images": ModelStep("image_analyzer", image_analyzer.analyze_images),
        "references": ModelStep("reference_extractor", reference_extractor.extract_references),
        # With a model for the claims, a run can do without its parser.
        "parse": ModelStep("concept_extractor", parse_prose, fallback=Parse),
        "edits": ModelStep(
            "decontextualizer",
            decontextualizer.decontextualize,
            settings.decontextualization_enabled,
        ),
        "summary": ModelStep("summarizer", summarizer.summarize),
        "dense_summary": ModelStep("densifier", summarizer.densify),
        "claims": ModelStep("concept_extractor", extract),
        "entities": ModelStep("entity_normalizer", normalizers.join_names),
        "relations": ModelStep("relation_normalizer", normalizers.name_relations),
        "community_summaries": ModelStep(
            "community_summarizer", digests.summarize, settings.community_summary_enabled
        ),
        "profiles": ModelStep(
            "profile_generator", digests.profile, settings.profile_generation_enabled
        ),
        "synthesis": ModelStep("synthesizer", synthesizer.synthesize),
        "critique": ModelStep("critic", critic.criticize, settings.critic_agent_enabled),
        "revision": ModelStep("synthesizer", synthesizer.revise, rewrites),
    }
    return {
        name: step
        for name, step in steps.items()
        if step.wanted and not routes[step.agent].is_local
    }


def prompt_hash(agent: str) -> str:
    return content_hash([prompt.hash for prompt in PROMPTS if prompt.agent == agent])
