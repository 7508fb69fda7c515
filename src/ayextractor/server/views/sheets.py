"""Any JSON-like value as figures, texts and tables, so that a plugin's output can be read too."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ayextractor.server.views.documents import OpenDocument
from ayextractor.server.views.exhibits import SheetExhibit, SheetRow, SheetValue, Window

LONGEST_FIGURE = 24
LONGEST_CELL = 320
LONGEST_TEXT = 20_000
MOST_COLUMNS = 8
HIDDEN = frozenset(
    "id start end embedding claim_ids chunk_id chunk_coverage source_chunk_id children_ids".split()
)

Record = dict[str, Any]


def sheet_of(data: Any, window: Window, document: OpenDocument | None) -> SheetExhibit:
    figures: dict[str, SheetValue] = {}
    tables: dict[str, list[Record]] = {}
    texts = {}
    for name, part in _parts(data):
        if isinstance(part, list):
            rows = [row if isinstance(row, dict) else {name: row} for row in part]
            tables[f"{name} (2)" if name in tables else name] = rows
        elif isinstance(part, str) and len(part) > LONGEST_FIGURE:
            texts[name] = _clipped(part, LONGEST_TEXT)
        else:
            figures[name] = part
    table = window.table if window.table in tables else next(iter(tables), None)
    records = tables[table] if table else []
    names = dict.fromkeys(
        name for row in records for name, part in row.items() if _has_content(part)
    )
    columns = [name for name in names if name not in HIDDEN][:MOST_COLUMNS]
    page, paging = window.on(records, lambda row: " ".join(_line(row.get(c)) for c in columns))
    return SheetExhibit(
        figures=figures,
        texts=texts,
        tables={name: len(rows) for name, rows in tables.items()},
        table=table,
        columns=columns,
        rows=[_row(record, columns, document) for record in page],
        paging=paging,
    )


def _parts(data: Any) -> Iterator[tuple[str, Any]]:
    for name, part in data.items() if isinstance(data, dict) else [("items", data)]:
        if name in HIDDEN or not _has_content(part):
            continue
        if not isinstance(part, dict):
            yield name, part
            yield from _nested(part).items()
        elif any(map(_is_table, part.values())):
            yield from _parts(part)
        else:
            yield name, [{"name": key, "value": value} for key, value in part.items()]


def _nested(part: Any) -> dict[str, list[Record]]:
    """The tables inside a table's rows, joined by name."""
    inner: dict[str, list[Record]] = defaultdict(list)
    for row in part if _is_table(part) else ():
        for name in (name for name, value in row.items() if _is_table(value)):
            inner[name] += row[name]
    return inner


def _is_table(part: Any) -> bool:
    return bool(part) and isinstance(part, list) and all(isinstance(row, dict) for row in part)


def _has_content(part: Any) -> bool:
    return part not in (None, "", [], {})


def _row(record: Record, columns: list[str], document: OpenDocument | None) -> SheetRow:
    start, end = record.get("start"), record.get("end")
    place = None
    if document and isinstance(start, int) and isinstance(end, int) and end:
        place = document.citation(start, end)
    return SheetRow(cells=[_cell(record.get(name)) for name in columns], place=place)


def _cell(part: Any) -> SheetValue:
    if part is None or isinstance(part, int | float):
        return part
    if _is_table(part) and "name" not in part[0]:
        return len(part)  # its rows have a table of their own
    return _clipped(_line(part), LONGEST_CELL)


def _line(part: Any) -> str:
    if isinstance(part, dict):
        return _line(part.get("name") or [f"{key}: {_line(value)}" for key, value in part.items()])
    if isinstance(part, list):
        return ", ".join(map(_line, part))
    return "" if part is None else str(part)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
