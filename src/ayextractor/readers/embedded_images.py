"""The pictures among a document's text, of which only so many are kept."""

import hashlib

from ayextractor.core.models.documents import Zone
from ayextractor.readers.figures import is_icon
from ayextractor.readers.reading import Element, ReadOptions


class EmbeddedImages:
    """Decodes each of one document's pictures once. Icons do not count towards the limit."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._pngs: dict[bytes, bytes | None] = {}
        self._count = 0

    def elements(
        self, content: bytes | None, text: str = "", caption: str = "", zone: Zone | None = None
    ) -> list[Element]:
        """A picture that cannot be decoded, or is past a limit, gives only its alt text."""
        key = hashlib.sha256(content or b"").digest()
        if content and key not in self._pngs:
            self._pngs[key] = self._admit(content)
        png = self._pngs.get(key)
        image = Element(kind="image", text=text, image=png, caption=caption, zone=zone)
        return [image] if png or text else []

    @property
    def warnings(self) -> list[str]:
        return figures_left_out(self._count, self.options)

    def _admit(self, content: bytes) -> bytes | None:
        from ayextractor.readers.images import as_png, size_of

        if (size := size_of(content)) is None:
            return None
        if not is_icon(size):
            self._count += 1
            if self._count > self.options.max_figures:
                return None
        return as_png(content, self.options)


def figures_left_out(count: int, options: ReadOptions) -> list[str]:
    """The warning for a document with so many figures, if it needs one."""
    if count <= options.max_figures:
        return []
    return [
        f"only the first {options.max_figures:,} of {count:,} figures were kept as pictures, so "
        f"any text in the others was not read; set MAX_DOCUMENT_FIGURES={count} to read them all"
    ]
