"""Cosine similarity and nearest neighbours.

A device only proposes candidates. The CPU scores and ranks them, so that all give one result.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ayextractor.models.compute.devices import on_gpu

Vectors = NDArray[np.float32]
Indexes = NDArray[np.int64]

BLOCK_CELLS = 2**22
"""The most scores that exist at once, unless one query alone has more."""
DIGITS = 4
MARGIN = 2 * 10.0**-DIGITS
"""A candidate this far under the k-th may still tie with it once both are rounded."""
SPARE_CANDIDATES = 16


def cosine_similarity_matrix(embeddings: NDArray[Any], backend: str = "sklearn") -> Vectors:
    """Of every row with every row. It takes n * n numbers, so prefer `nearest`."""
    units = _units(embeddings)

    def on_device() -> Vectors:
        there = _to_device(units, backend)
        return np.asarray(_to_host(there @ there.T, backend), np.float32)

    found = on_gpu(backend, on_device)
    return units @ units.T if found is None else found


def nearest(
    queries: NDArray[Any], vectors: NDArray[Any], k: int, backend: str = "sklearn"
) -> tuple[Indexes, NDArray[np.float64]]:
    """For each query, the indexes and cosines of its `k` nearest vectors, the nearest first.

    Cosines are rounded to four digits, and ties go to the lower index.
    """
    k = min(k, len(vectors))
    if k <= 0 or not len(queries):
        return np.zeros((len(queries), max(k, 0)), np.int64), np.zeros((len(queries), max(k, 0)))
    asked, units = _units(queries), _units(vectors)

    def ranked(propose: _Proposer, device: str) -> tuple[Indexes, NDArray[np.float64]]:
        indexes, cosines = np.zeros((len(asked), k), np.int64), np.zeros((len(asked), k))
        for row, candidates in enumerate(propose(asked, units, k, device)):
            scores = np.round(units[candidates] @ asked[row].astype(np.float64), DIGITS)
            best = np.lexsort((candidates, -scores))[:k]
            indexes[row], cosines[row] = candidates[best], scores[best]
        return indexes, cosines

    propose = _by_cuml if backend == "cuml" else _by_product
    return on_gpu(backend, lambda: ranked(propose, backend)) or ranked(_by_product, "numpy")


_Proposer = Callable[[Vectors, Vectors, int, str], Iterator[Indexes]]


def _by_product(queries: Vectors, units: Vectors, k: int, device: str) -> Iterator[Indexes]:
    there = _to_device(units, device)
    for block in _blocks(queries, len(units)):
        scores = _to_device(block, device) @ there.T
        close = scores >= _kth_largest(scores, k, device)[:, None] - MARGIN
        yield from map(np.flatnonzero, _to_host(close, device))


def _by_cuml(queries: Vectors, units: Vectors, k: int, device: str) -> Iterator[Indexes]:
    from cuml.neighbors import NearestNeighbors

    wanted = min(k + SPARE_CANDIDATES, len(units))
    # Between vectors of length 1, Euclidean distance ranks as the cosine does.
    search = NearestNeighbors(n_neighbors=wanted, algorithm="brute", output_type="numpy").fit(units)
    for block in _blocks(queries, wanted):
        yield from search.kneighbors(block, return_distance=False)


def _blocks(queries: Vectors, columns: int) -> Iterator[Vectors]:
    rows = max(1, BLOCK_CELLS // columns)
    return (queries[top : top + rows] for top in range(0, len(queries), rows))


def _kth_largest(scores: Any, k: int, device: str) -> Any:
    if device == "torch":
        return scores.topk(k, dim=1).values[:, -1]
    ordered, place = scores.copy(), scores.shape[1] - k
    ordered.partition(place, axis=1)
    return ordered[:, place]


def _to_device(array: Vectors, device: str) -> Any:
    if device == "torch":
        import torch

        return torch.as_tensor(array, device="cuda")
    if device == "numpy":
        return array
    import cupy

    return cupy.asarray(array)


def _to_host(array: Any, device: str) -> Any:
    if device == "torch":
        return array.cpu().numpy()
    return array if device == "numpy" else array.get()


def _units(vectors: NDArray[Any]) -> Vectors:
    rows = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    if np.allclose(lengths, 1, rtol=0, atol=1e-6):
        return rows  # a library's vectors are too many to copy for each query
    return np.asarray(rows / np.maximum(lengths, 1e-12), np.float32)
