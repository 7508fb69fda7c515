"""Large values, each stored once under the hash of its content."""

import gzip
import zlib
from pathlib import Path

from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import sha256_hex

COMPRESSION_LEVEL = 5


class BlobLost(StorageError):
    """A blob is absent, or no longer matches its name."""


class Blobs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, content: bytes) -> str:
        digest = sha256_hex(content)
        try:
            self.get(digest)
        except BlobLost:
            write_atomically(self._path(digest), gzip.compress(content, COMPRESSION_LEVEL, mtime=0))
        return digest

    def get(self, digest: str) -> bytes:
        path = self._path(digest)
        try:
            content = gzip.decompress(path.read_bytes())
            if sha256_hex(content) == digest:
                return content
        except (OSError, EOFError, zlib.error):
            pass
        raise BlobLost(f"the recorded value {path} is missing or damaged", fix="make the run again")

    def delete(self, digest: str) -> None:
        self._path(digest).unlink(missing_ok=True)

    def digests(self) -> set[str]:
        files = (file.relative_to(self.folder) for file in self.folder.rglob("*.gz"))
        return {"".join(file.with_suffix("").parts) for file in files}

    def _path(self, digest: str) -> Path:
        if not digest.isalnum():
            raise BlobLost(f"the journal names a value {digest!r}, which is no hash")
        in_format_1 = self.folder / digest[:2] / f"{digest[2:]}.gz"
        return in_format_1 if in_format_1.exists() else self.folder / f"{digest}.gz"
