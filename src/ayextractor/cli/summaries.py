"""An analysis's result, in the terminal or as a line of JSON."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.text import Text

from ayextractor.cli.options import Common
from ayextractor.cli.terminal import dollars, heading, out, plain, show_link, warn
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import AnalysisResult

THEMES_SHOWN = 6
NAMED = 3
STYLES = {"analyzed": "green", "cached": "cyan", "degraded": "yellow", "failed": "red"}


def input_line(source: Path | str, status: str, error: str | None = None) -> dict[str, object]:
    """The fields that a script may look for on any input, whether or not it has a result."""
    unknown = dict.fromkeys(("document_id", "run_id", "run_dir", "graph_path"))
    return {"source": str(source), "status": status, "error": error, "warnings": [], **unknown}


def report_skipped(skipped: Iterable[tuple[Path | str, str]], common: Common) -> None:
    """A line of JSON for each file, and one warning for each reason."""
    names = defaultdict(list)
    for path, reason in skipped:
        common.emit(input_line(path, "skipped") | {"warnings": [reason]})
        names[reason].append(Path(path).name)
    for reason, files in names.items():
        count = f" ({len(files):,} files)" if len(files) > NAMED else ""
        warn(f"skipped {some_of(files)}{count}: {reason}")


def some_of(names: list[str]) -> str:
    return ", ".join(names[:NAMED] + ["..."] * (len(names) > NAMED))


def show_result(name: str, result: "AnalysisResult") -> None:
    counts = (
        counted(result.claim_count, "claim"),
        counted(len(result.concepts), "entity", "entities"),
        counted(len(result.relations), "relation"),
    )
    heading(result.title or name)
    status = (result.status, STYLES[result.status])
    out.print(Text.assemble(status, plain(f"  {', '.join(counts)}  run {result.run_id}", "dim")))
    if result.summary:
        out.print(Padding(plain(result.summary), (1, 2), expand=False))
    if result.themes:
        out.print(Text("Themes", "bold"))
        for theme in result.themes[:THEMES_SHOWN]:
            out.print(plain(f"  - {theme.name}"))
    if (usage := result.usage_stats).total_llm_calls and result.status != "cached":
        used = f"{counted(usage.total_llm_calls, 'call')}, {counted(usage.total_tokens, 'token')}"
        out.print(Text.assemble(("Cost ", "bold"), f"{dollars(usage.estimated_cost_usd)} ({used})"))
    for warning in result.warnings:
        warn(warning)
    show_link("Report", result.report_path)
