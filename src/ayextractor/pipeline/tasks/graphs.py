"""From normalized claims to the graph, its communities and its topics."""

import asyncio
import secrets
from dataclasses import dataclass

from ayextractor.config.settings import setting
from ayextractor.core.models import Claim, CommunityHierarchy, CommunitySummary, Reference
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Graph
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.builder import build_graph
from ayextractor.graph.communities import detect_communities, integrate_communities
from ayextractor.graph.entities import Entities
from ayextractor.graph.relations import Relations
from ayextractor.pipeline.tasks.text import Chunked

CPU = "networkx"


@dataclass(frozen=True)
class Normalized(Chunked):
    claims: list[Claim]
    entities: Entities
    relations: Relations
    references: list[Reference]


class GraphConfig(Frozen):
    triplet_confidence_boost: bool = setting("triplet_confidence_boost")


@register("graph.build", step="graph", version="2.1.0", label="Building the graph")
def build(data: Normalized, config: GraphConfig, ctx: Context) -> Graph:
    return build_graph(
        data.document,
        data.claims,
        data.entities,
        data.relations,
        data.references,
        data.chunk_map,
        config.triplet_confidence_boost,
    )


@dataclass(frozen=True)
class Built:
    graph: Graph


class CommunityConfig(Frozen):
    community_detection_resolution: float = setting("community_detection_resolution")
    community_detection_seed: int | None = setting("community_detection_seed")
    community_min_size: int = setting("community_min_size")
    networkx_backend: str = setting("networkx_backend", exclude_if=lambda backend: backend == CPU)


@register("graph.leiden", step="communities", version="2.1.0", label="Finding communities")
async def find_communities(
    data: Built, config: CommunityConfig, ctx: Context
) -> CommunityHierarchy:
    async def draw() -> bytes:
        return secrets.token_bytes(4)

    seed = config.community_detection_seed
    if seed is None:
        seed = int.from_bytes(await ctx.effect("random", "community seed", draw))
    resolution, smallest = config.community_detection_resolution, config.community_min_size
    backend = config.networkx_backend
    return await asyncio.to_thread(
        lambda: detect_communities(data.graph.to_networkx(), resolution, smallest, seed, backend)
    )


def no_communities() -> CommunityHierarchy:
    return CommunityHierarchy(
        communities=[], num_levels=0, resolution=1, seed=None, total_communities=0, modularity=0
    )


@dataclass(frozen=True)
class Clustered(Built):
    communities: CommunityHierarchy
    community_summaries: list[CommunitySummary]


@register("graph.topics", step="topics", version="2.0.0", label="Adding topics")
def add_topics(data: Clustered, config: NoConfig, ctx: Context) -> Graph:
    return integrate_communities(data.graph, data.communities, data.community_summaries)
