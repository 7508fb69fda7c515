"""Finding passages in a library, and gathering what it knows of a query for a prompt."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.paths import FilePath
from ayextractor.engine.plugins import load_plugins
from ayextractor.library import index
from ayextractor.library.filters import documents_chosen, filters_for
from ayextractor.library.layout import DEFAULT_LIBRARY
from ayextractor.library.lookup import existing_library
from ayextractor.retrieval.context.models import RAGContext
from ayextractor.retrieval.models import SearchResponse
from ayextractor.retrieval.search import search_library


def search(
    query: str,
    output: FilePath = DEFAULT_LIBRARY,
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
    date from the day `after` to the day `before` are searched, as far as these are given.
    """
    settings = settings or Settings()
    root, left_out = _opened(output, settings)
    filters = filters_for(root, documents, tags, after, before)
    response = search_library(root, query, settings, limit=k, filters=filters)
    return response.model_copy(update={"warnings": left_out + response.warnings})


def context(
    query: str,
    output: FilePath = DEFAULT_LIBRARY,
    *,
    token_budget: int | None = None,
    documents: Collection[str] = (),
    tags: Collection[str] = (),
    settings: Settings | None = None,
) -> RAGContext:
    """Topics, entities, facts, passages and contradictions that bear on a query, with sources.

    Only documents that are among `documents` (ids, file names or paths) and have all the `tags`
    are read, as far as these are given. `token_budget` overrides RAG_CONTEXT_TOKEN_BUDGET.
    """
    # It loads NetworkX and SciPy, which a search should not wait for.
    from ayextractor.retrieval.context.builder import build_context

    settings = settings or Settings()
    if token_budget is not None:
        settings = settings.changed({"rag_context_token_budget": token_budget})
    root, left_out = _opened(output, settings)
    only = documents_chosen(root, filters_for(root, documents, tags))
    found = build_context(root, query, settings, only)
    return found.model_copy(update={"warnings": left_out + found.warnings})


def _opened(output: FilePath, settings: Settings) -> tuple[Path, list[str]]:
    """The library with its index up to date, and a warning for each document that it lacks."""
    root = existing_library(output)
    load_plugins(settings.plugins_dir)
    return root, [f"a document is left out: {problem}" for problem in index.heal_if_touched(root)]
