"""A table as passages: its rows, each cell under the head of its column."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from ayextractor.core.models.passages import LABEL_CHARACTERS
from ayextractor.core.tokens import estimate_tokens
from ayextractor.readers.chunking.cuts import Piece, cut, packed
from ayextractor.readers.tables import Row, Table

CAPTION_CHARACTERS = 200


class TablePassages:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._heads = [head[:LABEL_CHARACTERS] for head in table.heads]

    def pieces(self, start: int, end: int, size: int) -> Iterator[Piece]:
        """Whole rows, sized as a model reads them. A row that is too wide is cut between cells."""
        table, text = self._table, self._table.document.enriched_text
        rows = self._rows(start, end)
        top = table.rows[0].start if table.rows else end
        parts = cut(text, start, min(top, end), size)
        if rows and len(parts) == 1:
            parts = [parts[0]._replace(tokens=0)]  # the heads are counted in each row
        for row in rows:
            whole = Piece(max(row.start, start), min(row.end, end), 0)
            tokens = estimate_tokens(self._spelt_out(self._cells(row, whole.start, whole.end)))
            if tokens <= size:
                parts.append(whole._replace(tokens=tokens))
            else:
                parts += self._wide(row, whole, size)
        return packed(parts, size)

    def describe(self, start: int, end: int) -> dict[str, str | None]:
        """The fields of the passage with this span."""
        rows, sheet = self._rows(start, end), self._table.sheet
        cells = [self._cells(row, start, end) for row in rows]
        columns = sorted({column for own in cells for column in own})
        if not columns:
            return {"caption": self._caption}
        heads = [self._heads[column] for column in columns]
        first, last = (rows[0].position, columns[0]), (rows[-1].position, columns[-1])
        return {
            "table_header": f"| {' | '.join(heads)} |" if any(heads) else "",
            "rows": "\n".join(filter(None, map(self._spelt_out, cells))),
            "caption": self._caption,
            "cells": sheet.address(first, last) if sheet else None,
        }

    def _rows(self, start: int, end: int) -> Sequence[Row]:
        rows = self._table.rows
        first = bisect_right(rows, start, key=lambda row: row.end)
        return rows[first : bisect_left(rows, end, key=lambda row: row.start)]

    def _cells(self, row: Row, start: int, end: int) -> dict[int, str]:
        """By column, what a span has of a row. A part of a row keeps the row's label."""
        if start <= row.start and row.end <= end:
            return dict(enumerate(row.texts))
        label = {self._table.label_column: self._table.label(row)[:LABEL_CHARACTERS]}
        return label | {
            column: cell.text[max(start - cell.start, 0) : end - cell.start]
            for column, cell in enumerate(row.line.cells)
            if cell.text and cell.start < end and start < cell.end
        }

    def _spelt_out(self, cells: dict[int, str]) -> str:
        pairs = ((self._heads[column], text) for column, text in cells.items() if text)
        words = "; ".join(f"{head}: {text}" if head else text for head, text in pairs)
        return words and words.replace("\\|", "|").removesuffix(".") + "."

    def _wide(self, row: Row, span: Piece, size: int) -> Iterator[Piece]:
        text = self._table.document.enriched_text
        for head, cell in zip(self._heads, row.line.cells, strict=True):
            extra = estimate_tokens(head) + 2
            for piece in cut(text, max(cell.start, span.start), min(cell.end, span.end), size):
                yield piece._replace(tokens=piece.tokens + extra)

    @cached_property
    def _caption(self) -> str:
        """As many of the lines above the table as fit, or the end of a long paragraph."""
        table, kept = self._table, ""
        section = table.document.section_at(table.block.start)
        for words in table.surroundings:
            if len(words) + len(kept) > CAPTION_CHARACTERS:
                is_caption = words == table.caption or words in table.banners
                tail = words[-CAPTION_CHARACTERS:].partition(" ")[2]
                return kept or (words[:CAPTION_CHARACTERS] if is_caption else tail)
            if not section or words != section.title:
                kept = f"{words} {kept}".strip()
        return kept
