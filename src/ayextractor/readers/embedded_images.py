"""The pictures among a document's text, of which only so many are kept."""

import hashlib

from ayextractor.readers.figures import is_icon
from ayextractor.readers.reading import ReadOptions


class EmbeddedImages:
    """Decodes each of one document's pictures once. Icons do not count towards the limit."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._pngs: dict[bytes, bytes | None] = {}
        self._count = 0

    def png(self, content: bytes) -> bytes | None:
        """None if the picture cannot be decoded or is past a limit."""
        key = hashlib.sha256(content).digest()
        if key not in self._pngs:
            self._pngs[key] = self._admit(content)
        return self._pngs[key]

    @property
    def warnings(self) -> list[str]:
        return figures_left_out(self._count, self._options)

    def _admit(self, content: bytes) -> bytes | None:
        from ayextractor.readers.images import as_png, size_of

        if (size := size_of(content)) is None:
            return None
        if not is_icon(size):
            self._count += 1
            if self._count > self._options.max_figures:
                return None
        return as_png(content, self._options)


def figures_left_out(count: int, options: ReadOptions) -> list[str]:
    """The warning for a document with so many figures, if it needs one."""
    if count <= options.max_figures:
        return []
    return [
        f"only the first {options.max_figures:,} of {count:,} figures were kept as pictures, so "
        f"any text in the others was not read; set MAX_DOCUMENT_FIGURES={count} to read them all"
    ]
