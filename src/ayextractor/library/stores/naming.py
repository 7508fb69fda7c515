"""Names that every back end accepts."""

import re
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import sha256_hex

PLAIN = re.compile(r"[a-z0-9]\w{0,38}[a-z0-9]", re.ASCII)


def library_id(root: Path) -> str:
    """An id that keeps apart the libraries that share a server."""
    return sha256_hex(bytes(root.resolve()))[:16]


def library_name(root: Path) -> str:
    return f"ayextractor_{library_id(root)[:8]}"


def key_of(text: str) -> str:
    """For a back end that limits the characters or the length of its keys."""
    return sha256_hex(text)[:32]


def collection_name(root: Path, settings: Settings, collection: str) -> str:
    ending = collection if PLAIN.fullmatch(collection) else key_of(collection)
    return f"{settings.vector_db_collection or library_name(root)}_{ending}"
