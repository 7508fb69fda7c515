"""The entity normalizer and the relation normalizer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, Claim
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import module
from ayextractor.graph import entities as naming
from ayextractor.graph.relations import Relations, normalize_relations
from ayextractor.pipeline.outputs import Names
from ayextractor.pipeline.outside import embed

Pair = tuple[str, str]


@dataclass(frozen=True)
class Claims:
    claims: list[Claim]


@dataclass(frozen=True)
class Mentioned(Claims):
    names: Names
    chunks: list[Chunk]

    async def entities(self, same: Sequence[Pair] = ()) -> naming.Entities:
        names = self.names
        arguments = (self.claims, names.mentions, names.acronyms, ChunkMap(self.chunks), same)
        return await asyncio.to_thread(naming.normalize_entities, *arguments)


class EntityConfig(Frozen):
    entity_similarity_threshold: float
    gpu_clustering_backend: str = "sklearn"
    gpu_similarity_backend: str = "sklearn"


@module("entities.local", "1.0.0", "Joining names")
async def join_names(data: Mentioned, config: EntityConfig, ctx: Context) -> naming.Entities:
    entities = await data.entities()
    same = naming.confirm_pairs(await similar_names(entities, config, ctx), entities)
    return await data.entities(same) if same else entities


async def similar_names(
    entities: naming.Entities, config: EntityConfig, ctx: Context
) -> list[Pair]:
    names = naming.names_to_compare(entities)
    try:
        vectors = await embed(ctx, names)
    except EffectFailed as error:
        ctx.missing(f"names were not compared by meaning: {error}")
        return []
    backend = "cuml" if config.gpu_clustering_backend == "cuml" else config.gpu_similarity_backend
    return naming.propose_pairs(names, vectors, config.entity_similarity_threshold, backend)


class RelationConfig(Frozen):
    relation_taxonomy_extensible: bool


@module("relations.local", "1.0.0", "Naming relations")
def name_relations(data: Claims, config: RelationConfig, ctx: Context) -> Relations:
    return normalize_relations(data.claims, config.relation_taxonomy_extensible)
