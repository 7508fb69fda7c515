"""Cosine similarity and nearest neighbours.

A device finds the top k of each query, and sends back only those.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ayextractor.models.compute.devices import on_gpu

Vectors = NDArray[np.float32]
Indexes = NDArray[np.int64]

BLOCK_CELLS, GPU_BLOCK_CELLS = 2**22, 2**27
"""The most scores that exist at once, unless one query alone has more."""
DIGITS = 4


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

    def ranked(device: str) -> tuple[Indexes, NDArray[np.float64]]:
        found, cosines = map(np.vstack, zip(*_top_k(asked, units, k, device), strict=True))
        scores: Any = np.round(cosines.astype(np.float64), DIGITS)
        best = np.lexsort((found, -scores))
        return np.take_along_axis(found, best, 1), np.take_along_axis(scores, best, 1)

    return on_gpu(backend, lambda: ranked(backend)) or ranked("numpy")


def _top_k(queries: Vectors, units: Vectors, k: int, device: str) -> Iterator[tuple[Any, Any]]:
    """Indexes and cosines, in no order, for one block of queries after another."""
    if device == "cuml":
        from cuml.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=k, metric="cosine", output_type="numpy").fit(units)
        distances, indexes = search.kneighbors(queries)
        yield indexes, 1 - distances
        return
    there = _to_device(units, device)
    rows = max(1, (BLOCK_CELLS if device == "numpy" else GPU_BLOCK_CELLS) // len(units))
    for top in range(0, len(queries), rows):
        scores = _to_device(queries[top : top + rows], device) @ there.T
        cosines, indexes = scores.topk(k, dim=1) if device == "torch" else _largest(scores, k)
        yield _to_host(indexes, device), _to_host(cosines, device)


def _largest(scores: Any, k: int) -> tuple[Any, Any]:
    """For a small k, passes of argmax beat a partition, which CuPy does by sorting."""
    scores = scores.round(DIGITS, out=scores)
    rows, values, indexes = np.arange(len(scores)), [], []
    for _ in range(k):
        indexes.append(scores.argmax(axis=1))
        values.append(scores[rows, indexes[-1]])
        scores[rows, indexes[-1]] = -np.inf
    # NumPy hands CuPy's arrays to CuPy.
    return np.stack(values, 1), np.stack(indexes, 1)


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
