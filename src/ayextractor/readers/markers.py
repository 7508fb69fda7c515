"""The lines that frame a table or a picture in the enriched text: writing and reading them."""

import re
from typing import NamedTuple

from ayextractor.core.models.documents import Block, ExtractionResult
from ayextractor.readers.cleaning import DraftBlock

FRAME = re.compile(r"^<<<(?:END_)?(?:TABLE|IMAGE)_CONTENT.*>>>$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?:\| ?:?-{3,}:? ?)+\|")


class TableCell(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class TableRow(NamedTuple):
    texts: list[str]
    start: int
    line: str

    @property
    def end(self) -> int:
        return self.start + len(self.line)

    @property
    def cells(self) -> list[TableCell]:
        """Worked out when asked for, since most rows of a long table never are."""
        cells, at = [], 0
        for text in self.texts:
            border = _CELL_BORDER.search(self.line, at)
            at = self.line.index(text, border.end() if border else len(self.line))
            cells.append(TableCell(text, self.start + at))
            at += len(text)
        return cells


def marked_text(draft: DraftBlock) -> str:
    """A block's text as it stands in the document."""
    source = f"page_{draft.page}" if draft.page else "document"
    if draft.kind == "table" or is_pictured_table(draft):
        origin = "image" if draft.image else "structured"
        return _framed("TABLE", f'id="{draft.ref}" source="{source}" origin="{origin}"', draft.text)
    if draft.image:
        attributes = f'id="{draft.ref}" type="{draft.image.type}" source="{source}"'
        return _framed("IMAGE", attributes, draft.text)
    return draft.text


def is_pictured_table(draft: DraftBlock) -> bool:
    """Whether a vision model has turned this picture into a Markdown table."""
    return draft.image is not None and draft.text.startswith("|")


def table_rows(document: ExtractionResult, block: Block) -> list[TableRow]:
    """The rows of a table's block with their places, the header first."""
    rows: list[TableRow] = []
    start = block.start
    for line in document.enriched_text[block.start : block.end].split("\n"):
        if line.startswith("|") and not (len(rows) <= 1 and _RULE.fullmatch(line)):
            parts = _CELL_BORDER.split(line) if "\\" in line else line.split("|")
            rows.append(TableRow([part.strip() for part in parts[1:-1]], start, line))
        start += len(line) + 1
    return rows


def _framed(name: str, attributes: str, text: str) -> str:
    lines = [f"<<<{name}_CONTENT {attributes}>>>", text, f"<<<END_{name}_CONTENT>>>"]
    return "\n".join(filter(None, lines))
