"""Vectors kept on disk, a file each, so that no text is paid for twice."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import sha256_hex
from ayextractor.models.embeddings.base import Vectors

log = logging.getLogger(__name__)

FOLDER = "embeddings"
LENGTH_TOLERANCE = 1e-3


class VectorCache:
    """What cannot be read is a miss, and what cannot be written is let go."""

    def __init__(self, root: Path, scope: str) -> None:
        self._root = root
        self._scope = scope

    def file(self, text: str) -> str:
        digest = sha256_hex(f"{self._scope}\n{text}")
        return f"{FOLDER}/{digest[:2]}/{digest[2:]}"

    def get(self, texts: Sequence[str]) -> dict[str, Vectors]:
        found = {}
        for text in texts:
            try:
                vector = np.frombuffer((self._root / self.file(text)).read_bytes(), "<f4")
            except (OSError, ValueError):
                continue
            if abs(np.linalg.norm(vector) - 1) < LENGTH_TOLERANCE:
                found[text] = vector
        return found

    def put(self, vectors: Mapping[str, Vectors]) -> None:
        try:
            for text, vector in vectors.items():
                write_atomically(self._root / self.file(text), vector.astype("<f4").tobytes())
        except StorageError as error:
            log.warning("Embeddings are not cached (%s); check CACHE_ROOT", error.cause)
