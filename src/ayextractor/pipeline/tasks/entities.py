"""The entity normalizer: which names stand for one entity."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.config.ontology import OntologyConfig
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, Claim, ExtractionResult
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.graph import entities as naming
from ayextractor.graph.identity import read_identity
from ayextractor.pipeline.model_effects import Embed, compare_meanings
from ayextractor.pipeline.outputs import Names
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks.reading import Document

Pair = tuple[str, str]
MOST_PAIRS = 60
"""A model judges the closest pairs; the rest are left to the rules."""
USE_CHARACTERS = 50


@dataclass(frozen=True)
class ClaimsInput:
    claims: list[Claim]


@dataclass(frozen=True)
class EntitiesInput(ClaimsInput, Document):
    names: Names
    chunks: list[Chunk]

    async def entities(self, config: OntologyConfig, same: Sequence[Pair] = ()) -> naming.Entities:
        names, identity = self.names, read_identity(self.document)
        found = self.claims, names.mentions, names.acronyms, ChunkMap(self.chunks), identity
        return await asyncio.to_thread(naming.normalize_entities, *found, same, config.own)


class EntityConfig(OntologyConfig):
    entity_similarity_threshold: float
    gpu_clustering_backend: str = "sklearn"
    gpu_similarity_backend: str = "sklearn"


@register("entities.local", step="entities", version="2.1.0", label="Joining names")
async def join_names(data: EntitiesInput, config: EntityConfig, ctx: Context) -> naming.Entities:
    entities = await data.entities(config)
    same = naming.confirm_pairs(await similar_names(entities, config, ctx), entities)
    return await data.entities(config, same) if same else entities


async def similar_names(
    entities: naming.Entities, config: EntityConfig, ctx: Context
) -> list[Pair]:
    names = naming.names_to_compare(entities)
    threshold = config.entity_similarity_threshold
    backend = "cuml" if config.gpu_clustering_backend == "cuml" else config.gpu_similarity_backend

    async def pairs(embed: Embed) -> list[Pair]:
        return naming.propose_pairs(names, await embed(names), threshold, backend)

    if not names:
        return []
    try:
        found = await compare_meanings(ctx, {"names": names, "threshold": threshold}, pairs)
    except EffectFailed as error:
        ctx.missing(f"names were not compared by meaning: {error}")
        return []
    return [(first, second) for first, second in found]


class Sameness(JobAnswer):
    same: bool = False


PAIRS = SmallJobs(Prompt("entity_normalizer", "entity_normalizer"), Sameness, answer_tokens=10)


class PairConfig(ModelConfig, EntityConfig):
    pass


@register("entities.model", step="entities", version="2.1.0", label="Joining names")
async def join_names_with_model(
    data: EntitiesInput, config: PairConfig, ctx: Context
) -> naming.Entities:
    """Whatever the model says, names that differ in a number or in type stay apart."""
    entities = await data.entities(config)
    similar = await similar_names(entities, config, ctx)
    same = naming.confirm_pairs(similar, entities)
    undecided = [pair for pair in similar if pair not in same][:MOST_PAIRS]
    pairs = {
        " / ".join(_in_use(name, entities, data.document) for name in pair): pair
        for pair in undecided
    }
    names = {job: " = ".join(pair) for job, pair in pairs.items()}
    answers = await PAIRS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    same += [pairs[job] for job, answer in answers.items() if answer.same]
    return await data.entities(config, same) if same else entities


def _in_use(name: str, entities: naming.Entities, document: ExtractionResult) -> str:
    entity = entities.named(name)
    assert entity
    at = entity.offsets[0]
    use = document.enriched_text[max(at - USE_CHARACTERS, 0) : at + len(name) + USE_CHARACTERS]
    return f'{name} ({entity.entity_type}; "…{use}…")'
