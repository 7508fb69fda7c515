"""`search`: finding passages."""

from pathlib import Path
from typing import Annotated

import typer

from ayextractor.cli.hits import show_response
from ayextractor.cli.library_output import for_reading
from ayextractor.cli.options import DEGRADED, Common, OnlyDocuments, OnlyTags, emit, lines_of
from ayextractor.cli.terminal import warn
from ayextractor.core.errors import ConfigurationError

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
