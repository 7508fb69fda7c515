"""Usage statistics as JSON, CSV or text."""

import csv
import io
from typing import Any

from ayextractor.core.spreadsheets import inert
from ayextractor.models.llm.stats import GlobalStats

UNKNOWN = "unknown"

Table = dict[str, dict[str, Any]]


def as_json(stats: GlobalStats) -> str:
    return stats.model_dump_json(indent=2) + "\n"


def as_csv(stats: GlobalStats) -> str:
    """One figure a row, ready for a pivot table. An unknown cost is an empty cell."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["group", "name", "measure", "value"])
    for group, table in ({"total": {"all": _totals(stats)}} | _tables(stats)).items():
        for name, figures in table.items():
            writer.writerows([group, inert(_one_line(name)), *figure] for figure in figures.items())
    return out.getvalue()


def as_text(stats: GlobalStats) -> str:
    totals = [[_heading(name), _figure(name, value)] for name, value in _totals(stats).items()]
    blocks = [_aligned(totals)]
    for group, table in _tables(stats).items():
        if table:
            rows = [[_heading(name) for name in (group, *next(iter(table.values())))]]
            for name, figures in table.items():
                rows.append([_one_line(name), *(_figure(*figure) for figure in figures.items())])
            blocks.append(_aligned(rows))
    return "\n\n".join(blocks) + "\n"


def _totals(stats: GlobalStats) -> dict[str, Any]:
    return {name: value for name, value in stats if name.startswith(("total_", "avg_"))}


def _tables(stats: GlobalStats) -> dict[str, Table]:
    return {
        "document_type": {name: dict(row) for name, row in stats.by_document_type.items()},
        "agent": {name: dict(row) for name, row in stats.by_agent.items()},
        "model": {name: dict(row) for name, row in stats.by_model.items()},
        "day": {day.date: day.model_dump(exclude={"date"}) for day in stats.cost_trend},
    }


def _one_line(name: str) -> str:
    return "".join(character if character.isprintable() else " " for character in name).strip()


def _heading(name: str) -> str:
    words = name.removeprefix("total_").removesuffix("_usd").replace("pct_of_total", "share_of")
    return words.replace("_", " ").capitalize()


def _figure(name: str, value: float | None) -> str:
    if value is None:
        return UNKNOWN
    if name.startswith("pct_") or name.endswith("_rate"):
        return f"{value:.1%}"
    if "cost" in name:
        return f"${value:,.4f}"
    if "duration" in name:
        return f"{value:,.1f} s"
    return f"{value:,.0f}"


def _aligned(rows: list[list[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows
    )
