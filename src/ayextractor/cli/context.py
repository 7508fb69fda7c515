"""`context`: gathering what the library knows of a query."""

from typing import Annotated

import typer

from ayextractor.cli.options import DEGRADED, Common, OnlyDocuments, OnlyTags, emit
from ayextractor.cli.terminal import err, out, plain, warn
from ayextractor.core.wording import counted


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
