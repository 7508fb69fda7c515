"""Leiden and personalized PageRank."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ayextractor.models.compute.devices import on_gpu

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Link = tuple[str, str, float]

LEIDEN_ITERATIONS = 2
LEIDEN_TRIALS = 6
PAGERANK_ROUNDS = 200
PAGERANK_TOLERANCE = 1e-8


def leiden(
    links: Sequence[Link], resolution: float, seed: int | None, backend: str = "networkx"
) -> list[list[str]]:
    """Partition the ends of sorted links, in sorted lists.

    The search is a heuristic, so a GPU finds another partition than the CPU, about as good.
    """
    if not links:
        return []
    parts = on_gpu(backend, lambda: _leiden_through(backend, links, resolution, seed))
    return sorted(map(sorted, parts or _leiden_on_cpu(links, resolution, seed)))


def pagerank(
    weights: "csr_array[Any]",
    seeds: NDArray[Any],
    damping: float,
    backend: str = "networkx",
    rounds: int = PAGERANK_ROUNDS,
) -> NDArray[np.float64]:
    """The share of its time that a walk spends at each node.

    `weights[i, j]` is that of the edge from i to j. The walk follows an edge with the probability
    `damping`, and otherwise, or where there is none, starts again in proportion to `seeds`.
    """
    if not seeds.any():
        return np.zeros(len(seeds))
    restart = np.asarray(seeds / seeds.sum(), np.float64)
    ranks = on_gpu(backend, lambda: _pagerank_through(backend, weights, restart, damping, rounds))
    return _pagerank_on_cpu(weights, restart, damping, rounds) if ranks is None else ranks


def _leiden_on_cpu(links: Sequence[Link], resolution: float, seed: int | None) -> list[set[str]]:
    import graspologic_native

    _, labels = graspologic_native.leiden(
        list(links),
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
    backend: str, links: Sequence[Link], resolution: float, seed: int | None
) -> list[set[str]]:
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    graph.add_weighted_edges_from(links)
    return list(
        nx.community.leiden_communities(graph, resolution=resolution, seed=seed, backend=backend)
    )


def _pagerank_on_cpu(
    weights: "csr_array[Any]", restart: NDArray[np.float64], damping: float, rounds: int
) -> NDArray[np.float64]:
    leaving = np.asarray(weights.sum(axis=1), np.float64).ravel()
    per_weight = np.divide(damping, leaving, out=np.zeros_like(leaving), where=leaving > 0)
    arriving, ranks = weights.T, restart
    for _ in range(rounds):
        walked = arriving @ (ranks * per_weight)
        before, ranks = ranks, walked + (1 - walked.sum()) * restart
        if np.abs(ranks - before).sum() < PAGERANK_TOLERANCE:
            break
    return ranks


def _pagerank_through(
    backend: str,
    weights: "csr_array[Any]",
    restart: NDArray[np.float64],
    damping: float,
    rounds: int,
) -> NDArray[np.float64]:
    import networkx as nx

    ranks: dict[Any, float] = nx.pagerank(
        nx.from_scipy_sparse_array(weights, create_using=nx.DiGraph, backend=backend),
        alpha=damping,
        personalization={int(node): float(restart[node]) for node in np.flatnonzero(restart)},
        max_iter=rounds,
        # NetworkX multiplies this by the number of nodes, and single precision gets no closer.
        tol=1e-6 / len(restart),
        backend=backend,
    )
    return np.array([ranks[node] for node in range(len(restart))])
