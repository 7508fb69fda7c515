"""Leiden clustering with small clusters merged, so that few enough remain to be read."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Sequence
from math import sqrt

from ayextractor.models.compute.graphs import WeightedEdge, leiden

MAX_CLUSTERS = 14
MIN_CLUSTER_LIMIT = 4
CLUSTERS_PER_ROOT_MEMBER = 0.75
# A cluster with less than this share of the members is merged, whatever its size.
MIN_CLUSTER_SHARE = 0.025


def cluster(
    links: Sequence[WeightedEdge],
    members: Collection[str],
    resolution: float,
    min_size: int,
    seed: int | None,
    backend: str = "networkx",
) -> list[list[str]]:
    """Partition the ends of sorted links. Only `members` count towards a cluster's size.

    A cluster that stays under `min_size` with no neighbour to join is left out.
    """
    clusters = _Clusters(leiden(links, resolution, seed, backend), links, members)
    limit = max(MIN_CLUSTER_LIMIT, round(CLUSTERS_PER_ROOT_MEMBER * sqrt(len(members))))
    clusters.absorb(
        max(min_size, round(MIN_CLUSTER_SHARE * len(members))), min(limit, MAX_CLUSTERS)
    )
    return [
        sorted(nodes) for key, nodes in clusters.nodes.items() if clusters.sizes[key] >= min_size
    ]


class _Clusters:
    """Clusters and the weight of the links between them."""

    def __init__(
        self, clusters: list[list[str]], links: Sequence[WeightedEdge], members: Collection[str]
    ) -> None:
        self.nodes = dict(enumerate(clusters))
        self.sizes = {key: sum(n in members for n in nodes) for key, nodes in self.nodes.items()}
        self._ties: dict[int, defaultdict[int, float]] = {k: defaultdict(float) for k in self.nodes}
        self._volumes = dict.fromkeys(self.nodes, 0.0)
        home = {node: key for key, nodes in self.nodes.items() for node in nodes}
        for first, second, weight in links:
            for own, other in ((home[first], home[second]), (home[second], home[first])):
                self._volumes[own] += weight
                if own != other:
                    self._ties[own][other] += weight

    def absorb(self, min_size: int, limit: int) -> None:
        """Merge the smallest cluster into its closest neighbour until all are few and large."""
        queue = sorted((size, key) for key, size in self.sizes.items())
        islands = 0
        while queue:
            size, key = heapq.heappop(queue)
            if key not in self.nodes or size != self.sizes[key]:
                continue
            if size >= min_size and len(self.nodes) - islands <= limit:
                return
            ties = self._ties[key]
            if not ties:
                islands += 1
                continue
            # Dividing by the volume keeps the largest cluster from swallowing all the others.
            host = max(sorted(ties), key=lambda other: ties[other] / self._volumes[other])
            self._merge(key, host)
            heapq.heappush(queue, (self.sizes[host], host))

    def _merge(self, key: int, host: int) -> None:
        self.nodes[host] += self.nodes.pop(key)
        self.sizes[host] += self.sizes.pop(key)
        self._volumes[host] += self._volumes.pop(key)
        for other, weight in self._ties.pop(key).items():
            del self._ties[other][key]
            if other != host:
                self._ties[other][host] += weight
                self._ties[host][other] += weight
