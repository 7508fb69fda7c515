"""The entity normalizer: which names stand for one entity."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ayextractor.config.ontology import OntologyConfig
from ayextractor.config.settings import setting
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, Claim, ExtractionResult
from ayextractor.core.models.graph import Entity
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.graph import entities as naming
from ayextractor.graph.forms import EXCLUSIVE_TYPES
from ayextractor.graph.names import normal_words, numerals_of
from ayextractor.nlp.document_identity import read_identity
from ayextractor.nlp.words import LINKING_WORDS
from ayextractor.pipeline.model_effects import Embed, compare_meanings
from ayextractor.pipeline.outputs import Names
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks.reading import Document

Pair = tuple[str, str]
MOST_PAIRS = 30
"""A model judges the most mentioned pairs; the rest are left to the rules."""
MOST_NAME_WORDS = 4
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
    entity_similarity_threshold: float = setting("entity_similarity_threshold")
    gpu_clustering_backend: str = setting("gpu_clustering_backend")
    gpu_similarity_backend: str = setting("gpu_similarity_backend")


@register("entities.local", step="entities", version="2.2.0", label="Joining names")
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


@register("entities.model", step="entities", version="3.1.0", label="Joining names")
async def with_model(data: EntitiesInput, config: PairConfig, ctx: Context) -> naming.Entities:
    """Whatever the model says, names that differ in a number or in type stay apart."""
    entities = await data.entities(config)
    similar = await similar_names(entities, config, ctx)
    same = naming.confirm_pairs(similar, entities)
    alike = (tuple(map(entities.named, pair)) for pair in similar if pair not in same)
    doubts = [*_short_and_full(entities), *((a, b) for a, b in alike if a and b)]
    doubts.sort(key=lambda pair: -pair[0].occurrence_count * pair[1].occurrence_count)
    distinct: dict[frozenset[str], tuple[Entity, Entity]] = {}
    for a, b in doubts:
        if _may_be_one(a, b):
            distinct.setdefault(frozenset((a.id, b.id)), (a, b))
    pairs = {
        f"{_in_use(a, data.document)} / {_in_use(b, data.document)}": (
            a.canonical_name,
            b.canonical_name,
        )
        for a, b in islice(distinct.values(), MOST_PAIRS)
    }
    names = {job: " = ".join(pair) for job, pair in pairs.items()}
    answers = await PAIRS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    confirmed = [pairs[job] for job, answer in answers.items() if answer.same]
    # "Byrne" may be Ada in one place and Peter in another, and must not make the two one.
    same += {short: (short, full) for short, full in reversed(confirmed)}.values()
    return await data.entities(config, same) if same else entities


def _short_and_full(entities: naming.Entities) -> Iterator[tuple[Entity, Entity]]:
    """Such as "Byrne" and "Ada Byrne", or "this AD" and "the proposed AD"."""
    items = entities.items[: naming.MAX_NAMES_TO_COMPARE]
    short = {
        normal_words(n): each for each in items if each.proper or each.local for n in each.names
    }
    for full in items:
        words = normal_words(full.canonical_name)
        is_owned = "'s " in full.canonical_name.replace("’", "'")
        if len(words) <= MOST_NAME_WORDS and not is_owned and LINKING_WORDS.isdisjoint(words):
            is_party = full.proper and full.entity_type in ("person", "organization")
            cuts = range(1, len(words))
            parts = [*(words[at:] for at in cuts), *(words[:at] for at in cuts if is_party)]
            for each in filter(None, map(short.get, parts)):
                if each is not full and (each.proper or full.proper):
                    yield each, full


def _may_be_one(first: Entity, second: Entity) -> bool:
    """Whether the pair is worth asking about: the rules allow it, and the spellings differ."""
    names = first.canonical_name, second.canonical_name
    types = {first.entity_type, second.entity_type}
    return (
        numerals_of(names[0]) == numerals_of(names[1])
        and len(types.intersection(EXCLUSIVE_TYPES)) < len(names)
        and names[0].casefold() != names[1].casefold()
    )


def _in_use(entity: Entity, document: ExtractionResult) -> str:
    name, at = entity.canonical_name, entity.offsets[0]
    use = document.enriched_text[max(at - USE_CHARACTERS, 0) : at + len(name) + USE_CHARACTERS]
    return f'{name} ({entity.entity_type}; "…{use}…")'
