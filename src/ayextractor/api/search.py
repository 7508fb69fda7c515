"""Finding passages in a library."""

import os
from collections.abc import Collection
from datetime import date, datetime
from pathlib import Path

from ayextractor.api.models import DEFAULT_LIBRARY
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.plugins import load_plugins
from ayextractor.library import curation, index
from ayextractor.library.lookup import NotInLibrary, find_document
from ayextractor.rag.models import SearchFilters, SearchResponse
from ayextractor.rag.search import search_library


def search(
    query: str,
    output: str | os.PathLike[str] = DEFAULT_LIBRARY,
    *,
    k: int = 10,
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    after: date | str | None = None,
    before: date | str | None = None,
    settings: Settings | None = None,
) -> SearchResponse:
    """The `k` passages that best answer a query, and how they connect. Any text is a query.

    Only documents that are among `documents` (ids, file names or paths), have all the `tags`, and
    were analysed from the day `after` to the day `before` are searched, as far as these are given.
    """
    root = Path(output).expanduser().absolute()
    if not root.is_dir():
        raise NotInLibrary(
            f"there is no library at {root}",
            fix="`ayextractor analyze FILE` makes one, and --output names another",
        )
    load_plugins((settings or Settings()).plugins_dir)
    problems = index.heal_if_touched(root)
    names = [documents] if isinstance(documents, str) else documents
    filters = SearchFilters(
        documents=[find_document(root, name).id for name in names],
        tags=sorted(curation.checked_tags(tags)),
        after=_day(after),
        before=_day(before),
    )
    response = search_library(root, query, settings or Settings(), limit=k, filters=filters)
    left_out = [f"a document is left out: {problem}" for problem in problems]
    return response.model_copy(update={"warnings": left_out + response.warnings})


def _day(given: date | str | None) -> date | None:
    if not isinstance(given, str):
        return given.date() if isinstance(given, datetime) else given
    try:
        return date.fromisoformat(given)
    except ValueError:
        raise ConfigurationError(f"{given!r} is no date", fix="write it like 2026-01-31") from None
