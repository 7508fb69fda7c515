"""`search` and `context`: finding passages, and what the library knows of a query."""

from pathlib import Path
from typing import Annotated

import typer

from ayextractor.cli.hits import show_response
from ayextractor.cli.library_output import for_reading
from ayextractor.cli.options import DEGRADED, Common, OnlyDocuments, OnlyTags, emit, lines_of
from ayextractor.cli.terminal import err, out, plain, warn
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.wording import counted

EXPLANATION = {"backends", "merge_log"}

After = Annotated[
    str | None,
    typer.Option(metavar="YYYY-MM-DD", help="Only documents dated on this day or later."),
]
Before = Annotated[
    str | None,
    typer.Option(metavar="YYYY-MM-DD", help="Only documents dated on this day or earlier."),
]


def search(
    common: Common,
    query: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="A question, or any other text.")
    ] = None,
    queries: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file with one query a line; - is standard input."),
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", min=1, help="The most hits.")] = 10,
    document: OnlyDocuments = None,
    tag: OnlyTags = None,
    after: After = None,
    before: Before = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add what each back end found, and the merge log.")
    ] = False,
) -> int:
    """Find the passages that answer a query, and say how they connect."""
    if (not query) == (queries is None):
        raise ConfigurationError("search needs a query or --queries FILE", fix="give one of them")
    asked = lines_of(queries) if queries else [" ".join(query or [])]

    from ayextractor.api import search as find

    warned: set[str] = set()
    for text in asked:
        response = find(
            text,
            common.output,
            k=k,
            documents=document or (),
            tags=tag or (),
            after=after,
            before=before,
            settings=common.settings,
        )
        if common.as_json:
            emit(response.model_dump(mode="json", exclude=None if explain else EXPLANATION))
        else:
            is_filtered = any((document, tag, after, before))
            shown = for_reading(response, common)
            show_response(shown, titled=len(asked) > 1, explain=explain, filtered=is_filtered)
        for warning in response.warnings:
            if warning not in warned:
                warned.add(warning)
                warn(warning)
    return DEGRADED if warned else 0


def context(
    common: Common,
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A question or a subject.")],
    tokens: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most tokens. Default: RAG_CONTEXT_TOKEN_BUDGET."),
    ] = None,
    document: OnlyDocuments = None,
    tag: OnlyTags = None,
) -> int:
    """Gather topics, entities, facts and passages on a query, as Markdown for a prompt."""
    from ayextractor.api import context as gather

    found = gather(
        " ".join(query),
        common.output,
        token_budget=tokens,
        documents=document or (),
        tags=tag or (),
        settings=common.settings,
    )
    if common.as_json:
        emit(found)
    elif found.assembled_text:
        for line in found.assembled_text.split("\n"):
            out.print(plain(line, "bold" if line.startswith("## ") else ""), soft_wrap=True)
        size = counted(found.total_token_count, "token")
        err.print(plain(f"\n{found.plan.query_type.capitalize()} query, {size}", "dim"))
    else:
        err.print("Nothing was found.")
    for warning in found.warnings:
        warn(warning)
    return DEGRADED if found.warnings else 0
