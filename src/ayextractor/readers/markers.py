"""The lines that frame a table or a picture in the enriched text: writing and reading them."""

import re
from itertools import pairwise
from typing import NamedTuple

from ayextractor.core.models.documents import Block, ExtractionResult
from ayextractor.readers.cleaning import DraftBlock

_CELL_BORDER = re.compile(r"(?<!\\)\|")


class TableCell(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class TableRow(NamedTuple):
    cells: list[TableCell]
    start: int
    end: int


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
    rows = []
    start = block.start
    for line in document.enriched_text[block.start : block.end].split("\n"):
        if line.startswith("|") and line.strip("|-: "):
            rows.append(TableRow(_cells(line, start), start, start + len(line)))
        start += len(line) + 1
    return rows


def _cells(line: str, offset: int) -> list[TableCell]:
    borders = [border.start() for border in _CELL_BORDER.finditer(line)]
    cells = []
    for start, end in pairwise(borders):
        text = line[start + 1 : end].strip()
        cells.append(TableCell(text, offset + line.index(text, start + 1)))
    return cells


def _framed(name: str, attributes: str, text: str) -> str:
    lines = [f"<<<{name}_CONTENT {attributes}>>>", text, f"<<<END_{name}_CONTENT>>>"]
    return "\n".join(filter(None, lines))
