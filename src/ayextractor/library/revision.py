"""A token by which a client sees that the library has changed, whichever process changed it."""

import zlib
from pathlib import Path

from ayextractor.library import index, layout


def revision_of(root: Path) -> str:
    if not (root / layout.INDEX).exists():
        return "0"
    decisions = root / layout.DECISIONS
    with index.opened(root) as db:
        digest = zlib.crc32(decisions.read_bytes()) if decisions.exists() else 0
        for (data,) in db.execute("SELECT data FROM documents ORDER BY document_id"):
            digest = zlib.crc32(data.encode(), digest)
    return f"{digest:x}"
