"""Leiden and personalized PageRank."""

import inspect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ayextractor.models.compute.devices import on_gpu

if TYPE_CHECKING:
    import networkx as nx

Floats = NDArray[np.float64]
WeightedEdge = tuple[str, str, float]

LEIDEN_ITERATIONS = 2
LEIDEN_TRIALS = 6
PAGERANK_ROUNDS = 200
PAGERANK_TOLERANCE = 1e-8


def leiden(
    links: Sequence[WeightedEdge], resolution: float, seed: int | None, backend: str = "networkx"
) -> list[list[str]]:
    """Partition the ends of sorted links, in sorted lists.

    The search is a heuristic, so a GPU finds another partition than the CPU, about as good.
    """
    if not links:
        return []
    parts = on_gpu(backend, lambda: _leiden_through(backend, links, resolution, seed))
    return sorted(map(sorted, parts or _leiden_on_cpu(links, resolution, seed)))


def pagerank(
    graph: "nx.Graph[str]",
    seeds: Mapping[str, float],
    damping: float,
    backend: str = "networkx",
    rounds: int = PAGERANK_ROUNDS,
) -> dict[str, float]:
    """The share of its time that a walk spends at each node; empty if no seed is in the graph.

    The walk follows an edge, in either direction, with the probability `damping`. Otherwise, or
    where there is none, it starts again in proportion to `seeds`.
    """
    nodes = sorted(graph)
    restart = np.array([seeds.get(node, 0) for node in nodes], np.float64)
    if not restart.any():
        return {}
    at = {node: place for place, node in enumerate(nodes)}
    edges = [(at[a], at[b], weight) for a, b, weight in graph.edges(data="weight", default=1)]
    table = np.array(edges, np.float64).reshape(-1, 3)
    walk = np.vstack([table, table[:, [1, 0, 2]]]), restart / restart.sum(), damping, rounds
    ranks = on_gpu(backend, lambda: _pagerank_through(backend, *walk)) or _pagerank_on_cpu(*walk)
    return dict(zip(nodes, ranks, strict=True))


def _leiden_on_cpu(
    links: Sequence[WeightedEdge], resolution: float, seed: int | None
) -> list[set[str]]:
    import graspologic_native

    _, labels = graspologic_native.leiden(
        list(links),
        starting_communities=None,
        randomness=0.001,
        use_modularity=True,
        resolution=resolution,
        iterations=LEIDEN_ITERATIONS,
        trials=LEIDEN_TRIALS,
        seed=seed,
    )
    found = defaultdict(set)
    for node, label in labels.items():
        found[label].add(node)
    return list(found.values())


def _leiden_through(
    backend: str, links: Sequence[WeightedEdge], resolution: float, seed: int | None
) -> list[set[str]]:
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    graph.add_weighted_edges_from(links)
    options: dict[str, Any] = {"resolution": resolution, "seed": seed, "backend": backend}
    # NetworkX 3.7 added this parameter, with a default that nx-cugraph refuses.
    if "metric" in inspect.signature(nx.community.leiden_communities).parameters:
        options["metric"] = "modularity"
    return list(nx.community.leiden_communities(graph, **options))


def _pagerank_on_cpu(edges: Floats, restart: Floats, damping: float, rounds: int) -> list[float]:
    sources, targets = edges[:, :2].T.astype(np.intp)
    leaving = np.bincount(sources, edges[:, 2], len(restart))
    shares, ranks = damping * edges[:, 2] / leaving[sources].clip(min=1e-300), restart
    for _ in range(rounds):
        walked = np.bincount(targets, ranks[sources] * shares, len(restart))
        before, ranks = ranks, walked + (1 - walked.sum()) * restart
        if np.abs(ranks - before).sum() < PAGERANK_TOLERANCE:
            break
    return list(ranks.tolist())


def _pagerank_through(
    backend: str, edges: Floats, restart: Floats, damping: float, rounds: int
) -> list[float]:
    import networkx as nx

    weights: dict[tuple[int, int], float] = defaultdict(float)
    for source, target, weight in edges.tolist():
        weights[int(source), int(target)] += weight
    graph: nx.DiGraph[int] = nx.empty_graph(len(restart), nx.DiGraph)
    graph.add_weighted_edges_from((*ends, weight) for ends, weight in weights.items())
    ranks: dict[Any, float] = nx.pagerank(
        graph,
        alpha=damping,
        personalization=dict(enumerate(restart.tolist())),
        max_iter=rounds,
        # NetworkX multiplies this by the number of nodes, and single precision gets no closer.
        tol=1e-6 / len(restart),
        backend=backend,
    )
    return [ranks[node] for node in graph]
