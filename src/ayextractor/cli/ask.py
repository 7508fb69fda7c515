"""`ask`: questions in, one cited answer each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ayextractor.cli.answers import unanswered
from ayextractor.cli.options import (
    FAILED,
    After,
    Before,
    Common,
    OnlyDocuments,
    OnlyTags,
    explain,
    lines_of,
    worst,
)
from ayextractor.cli.stepping import Breaks, Swaps, attend, parse_swaps, session
from ayextractor.cli.terminal import complain
from ayextractor.core.errors import ConfigurationError, RunStopped


def ask(
    common: Common,
    question: Annotated[
        list[str] | None, typer.Argument(metavar="QUESTION", help="In quotation marks or not.")
    ] = None,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file with one question a line; - is standard input."),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHERE",
            help="library (default), a folder, a file, a URL, arxiv, github or web. Repeatable.",
        ),
    ] = None,
    document: OnlyDocuments = None,
    tag: OnlyTags = None,
    after: After = None,
    before: Before = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", help="The most to spend on each question.")
    ] = None,
    max_iterations: Annotated[
        int | None, typer.Option(metavar="N", help="The most loops. The default is 10.")
    ] = None,
    conversation: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Ask as the next turn of this conversation, or start it."),
    ] = None,
    breaks: Breaks = None,
    swap: Swaps = None,
) -> int:
    """Research a question: search, read, notice what is missing, and answer with citations."""
    from ayextractor.api import Conversations, RunHandle
    from ayextractor.library.lookup import NotInLibrary
    from ayextractor.research.loop import BadQuestion

    if (not question) == (questions is None):
        raise ConfigurationError("give one question, or a file of them with --questions")
    swaps, statuses = parse_swaps(swap), []
    for asked in lines_of(questions) if questions else [" ".join(question or [])]:
        with session(common, asked, may_ask=questions is None) as terminal:
            try:
                limits: dict[str, Any] = {"documents": document or (), "tags": tag or ()}
                start: Callable[..., RunHandle] = partial(terminal.debugger.ask, **limits)
                if conversation:
                    kept = Conversations(terminal.debugger)
                    start = partial(kept.start, kept.open(conversation, **limits).id)
                run = start(
                    asked,
                    sources=source or (),
                    after=after,
                    before=before,
                    budget=budget,
                    max_iterations=max_iterations,
                    breakpoints=breaks or (),
                    swaps=swaps,
                )
                statuses.append(attend(run, terminal))
            except Exception as error:
                is_its_own = isinstance(error, BadQuestion) or not isinstance(
                    error, ConfigurationError | RunStopped | NotInLibrary
                )
                if questions is None or not is_its_own:
                    raise
                complain(f"{asked[:80]}: {explain(error)}", traceback=common.debug)
                common.emit(unanswered(asked, None, "failed", explain(error)))
                statuses.append(FAILED)
    return worst(statuses)
