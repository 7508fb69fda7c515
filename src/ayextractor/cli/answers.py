"""A research run's answer in the terminal."""

import re
import textwrap
from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.text import Text

from ayextractor.cli.terminal import dollars, heading, out, plain, warn
from ayextractor.core.markdown import escaped
from ayextractor.core.wording import counted

if TYPE_CHECKING:
    from ayextractor.api.models import AskResult

QUOTE_CHARS = 160
WIDEST_TABLE = 3
CUT_SHORT = ("iteration_limit", "budget_exhausted", "user_stop")
"""Only these are explained, since after any other end the answer says what is missing."""
_CELL_BORDER = re.compile(r" ?(?<!\\)\| ?")


def unanswered(
    question: str, run_id: str | None, status: str, error: str | None
) -> dict[str, object]:
    """The JSON line of a run that has no result, with every field that a script may look for."""
    return {
        "run_id": run_id,
        "question": question,
        "status": status,
        "error": error,
        "answer": "",
        "answered": False,
        **{name: [] for name in ("citations", "gaps", "conflicts")},
        **dict.fromkeys(("short_answer", "convergence_reason", "cost_usd")),
        **dict.fromkeys(("confidence", "coverage", "iterations"), 0),
    }


def _narrowed(answer: str) -> str:
    """A table too wide for a terminal becomes a list for each of its rows."""
    blocks = []
    for block in answer.rstrip().split("\n\n"):
        header, *rows = (_CELL_BORDER.split(line)[1:-1] for line in block.split("\n"))
        if not block.startswith("|") or len(header) <= WIDEST_TABLE:
            blocks.append(block)
            continue
        for name, *cells in rows[1:]:
            pairs = zip(header[1:], cells, strict=False)
            lines = [f"- *{title}:* {cell}" for title, cell in pairs if cell != "–"]
            blocks += [name, "\n".join(lines)]
    return "\n\n".join(blocks)


def show_answer(result: "AskResult") -> None:
    from rich.markdown import Markdown

    from ayextractor.library.labels import read_labels
    from ayextractor.research.outputs import cite

    labels = read_labels(result.run_dir.parent.parent)
    heading(result.question)
    out.print(Padding(Markdown(_narrowed(plain(result.answer).plain), hyperlinks=False), (1, 2)))
    for number, citation in enumerate(result.citations, 1):
        quote = textwrap.shorten(citation.quote, QUOTE_CHARS, placeholder="…")
        is_shown = escaped(" ".join(citation.quote.split())) in result.answer
        name = labels.get(citation.document_id, citation.filename)
        place = cite(citation.model_copy(update={"filename": name}))
        out.print(plain(f"[{number}] {place}"), plain("" if is_shown else f"“{quote}”", "dim"))
    for warning in result.warnings:
        warn(warning)
    if result.added:
        out.print(plain(f"Added to the library, as they are cited: {', '.join(result.added)}"))
    figures = (
        counted(result.iterations, "loop"),
        f"confidence {result.confidence:.0%}",
        f"coverage {result.coverage:.0%}",
        dollars(result.cost_usd),
    )
    out.print()
    if result.convergence_reason in CUT_SHORT:
        out.print(plain(result.explanation))
    out.print(
        Text.assemble(("Run ", "bold"), result.run_id, plain(f"  {', '.join(figures)}", "dim"))
    )
