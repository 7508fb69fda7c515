"""Gathering what a library knows of a query, as text for a prompt."""

import asyncio
import os
from collections.abc import Collection
from pathlib import Path

from ayextractor.api.blocking import run_blocking
from ayextractor.api.models import DEFAULT_LIBRARY
from ayextractor.config.settings import Settings
from ayextractor.library import curation, index
from ayextractor.library.lookup import NotInLibrary, find_document
from ayextractor.rag.hierarchy.models import RAGContext


def context(
    query: str,
    output: str | os.PathLike[str] = DEFAULT_LIBRARY,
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
    # It loads NetworkX and SciPy, which no other use of the API should wait for.
    from ayextractor.rag.hierarchy.retriever import Retriever

    settings = settings or Settings()
    if token_budget is not None:
        settings = settings.changed({"rag_context_token_budget": token_budget})
    root = Path(output).expanduser().absolute()
    if not root.is_dir():
        raise NotInLibrary(
            f"there is no library at {root}",
            fix="`ayextractor analyze FILE` makes one, and --output names another",
        )
    left_out = [f"a document is left out: {problem}" for problem in index.heal_if_touched(root)]
    retriever = Retriever(root, settings, _chosen(root, documents, tags))
    found = run_blocking(asyncio.to_thread(retriever.context, query))
    return found.model_copy(update={"warnings": left_out + found.warnings})


def _chosen(root: Path, documents: Collection[str], tags: Collection[str]) -> list[str] | None:
    names = [documents] if isinstance(documents, str) else documents
    named = {find_document(root, name).id for name in names}
    if not (wanted := curation.checked_tags(tags)):
        return sorted(named) or None
    with index.opened(root) as db:
        tagged = [each.document_id for each in index.records(db) if wanted <= set(each.tags)]
    return [document_id for document_id in tagged if not named or document_id in named]
