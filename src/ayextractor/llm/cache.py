"""Replies kept on disk, a file each, so that processes share them without a lock."""

import logging
from pathlib import Path
from typing import Any

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import content_hash

log = logging.getLogger(__name__)


class ReplyCache:
    """Never fails a run: what cannot be read is a miss, and what cannot be written is let go."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._warned = False

    def get(self, key: Any) -> str | None:
        if self._folder is None:
            return None
        try:
            return _path(self._folder, key).read_bytes().decode()
        except (OSError, UnicodeDecodeError):
            return None

    def put(self, key: Any, text: str) -> None:
        if self._folder is None:
            return
        try:
            write_atomically(_path(self._folder, key), text)
        except StorageError as error:
            if not self._warned:
                self._warned = True
                log.warning("Model replies are not cached (%s); check CACHE_ROOT", error.cause)


def _path(folder: Path, key: Any) -> Path:
    digest = content_hash(key).removeprefix("sha256:")
    return folder / digest[:2] / digest[2:]
