"""`stats`, and how costs are shown."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from ayextractor.cli.options import Common, emit
from ayextractor.cli.terminal import dollars, out, plain, say, warn
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import CostEstimate
    from ayextractor.pipeline.estimate import ExpectedUsage


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


def stats(
    common: Common,
    format: Annotated[
        Format, typer.Option(metavar="NAME", help="text, json or csv.")
    ] = Format.TEXT,
) -> None:
    """Sum the library's model calls, tokens and cost by document type, agent, model and day."""
    from ayextractor import api
    from ayextractor.models.llm.stats_formats import as_csv, as_json, as_text

    totals = api.stats(common.output)
    if common.as_json:
        emit(totals)
    else:
        render = {Format.TEXT: as_text, Format.JSON: as_json, Format.CSV: as_csv}[format]
        sys.stdout.write(render(totals))


def show_estimate(name: str, estimate: "CostEstimate") -> None:
    say(f"{name}: about {counted(estimate.document_tokens, 'token')}", "bold")
    if estimate.per_agent:
        table = Table("Agent", box=None, pad_edge=False)
        for heading in ("Calls", "Prompt", "Reply", "Cost"):
            table.add_column(heading, justify="right", no_wrap=True)
        for route in sorted({own.route for own in estimate.per_agent.values()}):
            table.add_row(plain(route, "cyan"))
            for agent, own in estimate.per_agent.items():
                if own.route == route:
                    table.add_row(f"  {agent}", *_figures(own))
        table.add_row("total", *_figures(estimate), style="bold")
        if estimate.reasoning_tokens:
            reply = f"{estimate.output_tokens + estimate.reasoning_tokens:,}"
            cost = dollars(estimate.cost_with_reasoning_usd)
            table.add_row("if the model reasons", "", "", reply, cost, style="bold")
        out.print(table)
    else:
        out.print("No language model would be called, so the analysis is free.")
    for warning in estimate.warnings:
        warn(warning)


def _figures(usage: "ExpectedUsage") -> list[str]:
    counts = (usage.calls, usage.input_tokens, usage.output_tokens)
    return [*(f"{count:,}" for count in counts), dollars(usage.estimated_cost_usd)]
