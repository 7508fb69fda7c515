"""`search` and `context`: finding passages, and what the library knows of a query."""

from pathlib import Path
from typing import Annotated

import typer

from ayextractor.cli.hits import show_response
from ayextractor.cli.options import (
    DEGRADED,
    After,
    Before,
    Common,
    OnlyDocuments,
    OnlyTags,
    emit,
    lines_of,
)
from ayextractor.cli.terminal import remark, say, warn
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.wording import counted

EXPLANATION = {"backends", "merge_log"}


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
    warned: set[str] = set()
    for text in asked:
        response = common.library.search(
            text, k=k, documents=document or (), tags=tag or (), after=after, before=before
        )
        if common.as_json:
            emit(response.model_dump(mode="json", exclude=None if explain else EXPLANATION))
        else:
            is_filtered = any((document, tag, after, before))
            shown = common.labelled(response)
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
    found = common.library.context(
        " ".join(query), token_budget=tokens, documents=document or (), tags=tag or ()
    )
    if common.as_json:
        emit(found)
    elif found.assembled_text:
        for line in found.assembled_text.split("\n"):
            say(line, "bold" if line.startswith("## ") else "")
        size = counted(found.total_token_count, "token")
        remark(f"\n{found.plan.query_type.capitalize()} query, {size}", "dim")
    else:
        remark("Nothing was found.")
    for warning in found.warnings:
        warn(warning)
    return DEGRADED if found.warnings else 0
