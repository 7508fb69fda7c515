"""Hashes that depend on content alone, not on key order, set order or the process."""

import hashlib
import json
from datetime import date
from typing import Any

from pydantic import BaseModel


def sha256_hex(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def content_hash(value: Any) -> str:
    """Hash JSON-like data, models, sets and bytes, as `sha256:<hex>`."""
    return f"sha256:{sha256_hex(_canonical(value))}"


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, set | frozenset):
        return sorted(value, key=_canonical)
    if type(value) is date:
        return value.isoformat()
    if isinstance(value, bytes):
        return sha256_hex(value)
    raise TypeError(f"a {type(value).__name__} has no stable hash: keep times and paths out")


def typed_id(kind: str, *content: object) -> str:
    """An id that follows from what it names, and that nothing of another kind can have."""
    return f"{kind}_{content_hash(content)[-12:]}"
