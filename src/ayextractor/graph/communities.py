"""Finds the communities of a graph's entities, and adds the broadest to it as topics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import sqrt
from typing import TYPE_CHECKING

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import ENTITY_LAYER, TOPIC_LAYER, Edge, Entity, Graph
from ayextractor.core.models.topics import Community, CommunityHierarchy, CommunitySummary
from ayextractor.graph.builder import classify_layers
from ayextractor.graph.clustering import cluster
from ayextractor.graph.salience import prominence
from ayextractor.models.compute.graphs import WeightedEdge

if TYPE_CHECKING:
    import networkx as nx

MAX_LEVELS = 3
MAX_UNDIVIDED_SIZE = 30
# The weight of an entity's tie to a block, section or chunk that mentions it. An edge weighs 1.
PLACE_WEIGHTS = {"source_blocks": 1.0, "source_sections": 0.6, "source_chunk_ids": 0.5}
# Keeps a name with many mentions and few edges, such as a cited author's, from leading a topic.
MAX_MENTIONS_PER_EDGE = 10
MAX_ENCOMPASSED = 12
MIN_SHARED_CHUNKS = 3
RELATED_TOPICS = 2


@dataclass
class _Branch:
    members: list[str]
    depth: int
    modularity: float
    parent: int | None
    children: list[int] = field(default_factory=list)


def detect_communities(
    graph: "nx.Graph[str]",
    resolution: float = 1.0,
    min_community_size: int = 3,
    seed: int | None = 42,
    backend: str = "networkx",
) -> CommunityHierarchy:
    """Run Leiden on the entities, then again inside each large community.

    The topics come first, from the most mentioned down, and so do the members of each.
    """
    entities = {node for node, layer in classify_layers(graph).items() if layer == ENTITY_LAYER}
    mentions = {node: graph.nodes[node].get("occurrence_count", 1) for node in entities}
    links = _links(graph, entities)
    branches: list[_Branch] = []
    pending: list[tuple[int | None, list[WeightedEdge], set[str]]] = [(None, links, entities)]
    for parent, own_links, members in pending:
        parts = cluster(own_links, members, resolution, min_community_size, seed, backend)
        if parent is not None and len(parts) < 2:
            continue
        parts.sort(key=lambda part: -sum(mentions.get(node, 0) for node in part))
        depth = 0 if parent is None else branches[parent].depth + 1
        for part, (inner, score) in zip(parts, _divide(own_links, parts), strict=True):
            own = [node for node in part if node in members]
            if parent is not None:
                branches[parent].children.append(len(branches))
            if len(own) > MAX_UNDIVIDED_SIZE and depth + 1 < MAX_LEVELS:
                pending.append((len(branches), inner, set(own)))
            branches.append(_Branch(own, depth, score, parent))

    levels = max((branch.depth + 1 for branch in branches), default=0)
    return CommunityHierarchy(
        communities=[_community(graph, n, branch, levels) for n, branch in enumerate(branches)],
        num_levels=levels,
        resolution=resolution,
        seed=seed,
        total_communities=len(branches),
        modularity=round(sum(b.modularity for b in branches if b.parent is None), 4),
    )


def _links(graph: "nx.Graph[str]", entities: set[str]) -> list[WeightedEdge]:
    """The undirected edges between entities, and a tie from each to the places that mention it.

    Stated edges alone leave a text in hundreds of pieces. A node for each place holds together
    what is spoken of together, at a cost that is linear in mentions.
    """
    counts: defaultdict[tuple[str, str], int] = defaultdict(int)
    for source, target, data in graph.edges(data=True):
        if source != target and source in entities and target in entities:
            counts[min(source, target), max(source, target)] += data.get("occurrence_count", 1)
    links = [(*pair, sqrt(count)) for pair, count in counts.items()]
    for node in entities:
        for attribute, weight in PLACE_WEIGHTS.items():
            places = graph.nodes[node].get(attribute, [])
            links += [(node, f"\0{attribute} {at}", weight / sqrt(len(places))) for at in places]
    return sorted(links)


def _divide(
    links: list[WeightedEdge], parts: list[list[str]]
) -> Iterator[tuple[list[WeightedEdge], float]]:
    """For each part, the links inside it and its term of the partition's modularity."""
    home = {node: number for number, part in enumerate(parts) for node in part}
    inner = defaultdict(list)
    volumes: defaultdict[int | None, float] = defaultdict(float)
    for link in links:
        first, second = home.get(link[0]), home.get(link[1])
        volumes[first] += link[2]
        volumes[second] += link[2]
        if first == second:
            inner[first].append(link)
    total = sum(volumes.values())
    for number in range(len(parts)):
        inside = 2 * sum(weight for _, _, weight in inner[number])
        yield inner[number], inside / total - (volumes[number] / total) ** 2


def _community_id(number: int) -> str:
    return f"comm_{number + 1:03d}"


def _community(graph: "nx.Graph[str]", number: int, branch: _Branch, levels: int) -> Community:
    def standing(node: str) -> float:
        data = graph.nodes[node]
        name, mentions = data.get("canonical_name", node), data.get("occurrence_count", 0)
        edges = graph.degree(node)
        mentions = min(mentions, MAX_MENTIONS_PER_EDGE * (edges + 1))
        return prominence(name, data.get("proper", False), mentions, edges)

    members = sorted(branch.members, key=standing, reverse=True)
    chunks = {chunk for node in members for chunk in graph.nodes[node].get("source_chunk_ids", [])}
    return Community(
        community_id=_community_id(number),
        level=levels - 1 - branch.depth,
        members=[graph.nodes[node].get("canonical_name", node) for node in members],
        parent_id=None if branch.parent is None else _community_id(branch.parent),
        children_ids=[_community_id(child) for child in branch.children],
        modularity_score=round(branch.modularity, 4),
        chunk_coverage=sorted(chunks),
    )


def integrate_communities(
    graph: Graph, hierarchy: CommunityHierarchy, summaries: Sequence[CommunitySummary] = ()
) -> Graph:
    """Add a layer 1 node for each top-level community, in place of any that the graph has."""
    topics = [community for community in hierarchy.communities if community.parent_id is None]
    written = {summary.community_id: summary for summary in summaries}
    entities = {node.canonical_name: node for node in graph.entities}
    homes = {entities[name].id: topic.community_id for topic in topics for name in topic.members}
    stale = {node.id for node in graph.nodes if node.layer == TOPIC_LAYER}

    nodes = [
        node.model_copy(update={"community_id": homes.get(node.id)})
        for node in graph.nodes
        if node.id not in stale
    ]
    edges = [edge for edge in graph.edges if edge.source not in stale]
    widest = max((len(topic.chunk_coverage) for topic in topics), default=0)
    for topic in topics:
        nodes.append(_topic_node(topic, written.get(topic.community_id), widest))
        edges += [
            _topic_edge(topic, "encompasses", entities[name].id, entities[name].source_chunk_ids)
            for name in topic.members[:MAX_ENCOMPASSED]
        ]
    return graph.model_copy(update={"nodes": nodes, "edges": [*edges, *_related(topics)]})


def _topic_id(topic: Community) -> str:
    return typed_id("topic", sorted(topic.members))


def _topic_node(topic: Community, summary: CommunitySummary | None, widest: int) -> Entity:
    return Entity(
        id=_topic_id(topic),
        canonical_name=summary.title if summary else ", ".join(topic.members[:3]),
        layer=TOPIC_LAYER,
        entity_type="community_topic",
        occurrence_count=len(topic.members),
        source_chunk_ids=topic.chunk_coverage,
        salience=round(len(topic.chunk_coverage) / max(widest, 1), 4),
        community_id=topic.community_id,
        claim_ids=summary.claim_ids if summary else [],
        description=summary.summary if summary else "",
    )


def _topic_edge(topic: Community, relation: str, target: str, chunks: list[str]) -> Edge:
    source = _topic_id(topic)
    return Edge(
        id=typed_id("edge", source, relation, target),
        source=source,
        target=target,
        relation_type=relation,
        source_chunk_ids=chunks,
        origin="inferred",
        structural=True,
    )


def _related(topics: Sequence[Community]) -> Iterator[Edge]:
    """Relate each topic to the few with which it shares most chunks; in a book all share some."""
    present = defaultdict(list)
    for number, topic in enumerate(topics):
        for chunk in topic.chunk_coverage:
            present[chunk].append(number)
    shared = defaultdict(list)
    for chunk, numbers in sorted(present.items()):
        for pair in combinations(numbers, 2):
            shared[pair].append(chunk)

    def overlap(pair: tuple[int, int]) -> float:
        return len(shared[pair]) / sum(len(topics[number].chunk_coverage) for number in pair)

    degrees: Counter[int] = Counter()
    for pair in sorted(shared, key=overlap, reverse=True):
        has_room = all(degrees[number] < RELATED_TOPICS for number in pair)
        if has_room and len(shared[pair]) >= MIN_SHARED_CHUNKS:
            degrees.update(pair)
            first, second = (topics[number] for number in pair)
            yield _topic_edge(first, "related_to", _topic_id(second), shared[pair])
