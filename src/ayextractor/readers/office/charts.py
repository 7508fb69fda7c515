"""The values behind a chart in a Word, PowerPoint or OpenDocument file, as a table."""

import re
from contextlib import suppress
from datetime import date, timedelta

from lxml.etree import _Element as Node

from ayextractor.readers.markup.trees import number_attribute
from ayextractor.readers.reading import Element

_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
"""The parts of a number format that are shown as they stand, or not at all."""


def office_chart(chart: Node) -> list[Element]:
    """From the values that the file keeps with the chart. Its workbook is never opened."""
    series = [*chart.iter("{*}ser"), *chart.iter("{*}series")]
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for column, one in enumerate(series):
        link = one.find("{*}dataId")
        wanted = None if link is None else link.get("val")
        data = next((node for node in chart.iter("{*}data") if node.get("id") == wanted), one)
        labels = _points(data, "cat", "xVal", "strDim")
        for index, value in _points(data, "val", "yVal", "numDim").items():
            rows.setdefault((index, labels.get(index, str(index + 1))), {})[column] = value
    names = [_words(one.find("{*}tx")) or "Value" for one in series]
    across = next(chart.iter("{*}catAx", "{*}dateAx", "{*}valAx"), None)
    measures = [_title(axis) for axis in chart.iter("{*}valAx") if axis is not across]
    grid = [
        [label, *(values.get(column, "") for column in range(len(series)))]
        for (_, label), values in sorted(rows.items(), key=lambda row: row[0][0])
    ]
    return _chart([_title(chart.find("{*}chart")), *measures], [[_title(across), *names], *grid])


def open_document_chart(chart: Node) -> list[Element]:
    rows = [
        [_cell(cell) for cell in row.iterfind("{*}table-cell")]
        for row in chart.iter("{*}table-row")
    ]
    titles = ["".join(title.itertext()) for title in chart.iter("{*}title", "{*}subtitle")]
    return _chart(titles, rows)


def _chart(titles: list[str], rows: list[list[str]]) -> list[Element]:
    title = "; ".join(filter(None, map(str.strip, titles)))
    caption = f"Chart: {title}" if title else ""
    tables = [Element(kind="table", rows=rows, caption=caption)] if len(rows) > 1 else []
    return [Element(kind="caption", text=caption), *tables] if caption else tables


def _cell(cell: Node) -> str:
    text = " ".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
    return "" if text == "NaN" else text


def _title(owner: Node | None) -> str:
    return "" if owner is None else _words(owner.find("{*}title"))


def _words(node: Node | None) -> str:
    lines = [] if node is None else node.iter("{*}v", "{*}p")
    return " ".join("".join(line.itertext()) for line in lines).strip()


def _points(data: Node, *names: str) -> dict[int, str]:
    """By their place. Under nested categories, a label starts with those of its groups."""
    holder = next(data.iterchildren(*(f"{{*}}{name}" for name in names)), None)
    if holder is None:
        return {}
    number_format = holder.findtext(".//{*}formatCode") or ""
    levels = [
        {
            number_attribute(point.get("idx"), 0): _shown(
                "".join(point.itertext()).strip(),
                point.get("formatCode") or level.get("formatCode") or number_format,
            )
            for point in level.iter("{*}pt")
        }
        for level in holder.findall(".//{*}lvl") or [holder]
    ]
    points, *groups = levels
    for group in groups:
        name = ""
        for index in sorted(points):
            name = group.get(index, name)
            points[index] = f"{name} {points[index]}".strip()
    return points


def _shown(value: str, number_format: str) -> str:
    codes = _LITERAL.sub("", number_format).lower()
    with suppress(ValueError, OverflowError):
        if "%" in codes:
            return f"{float(value) * 100:.12g}%"
        if re.search("yy|dd|mmm|/d|d/", codes):
            return str(date(1899, 12, 30) + timedelta(float(value)))
        if number_format:
            return f"{float(value):.15g}"
    return value
