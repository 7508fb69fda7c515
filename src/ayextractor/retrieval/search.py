"""Searching a library."""

import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError, ModelUnavailable
from ayextractor.core.models.passages import SearchHit
from ayextractor.library import index, passage_index
from ayextractor.library.database import Database
from ayextractor.library.document_queries import SearchFilters, documents_passing
from ayextractor.library.passage_reader import Snapshot
from ayextractor.library.reembedding import with_library_embedder
from ayextractor.library.stores.search_backend import SearchRequest
from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.retrieval.external import ask_all, externals
from ayextractor.retrieval.models import SearchResponse
from ayextractor.retrieval.query_state import QueryState, readable
from ayextractor.retrieval.ranking import depth_for, respond
from ayextractor.retrieval.reranking import load_reranker

KEPT_LIBRARIES = 2

_snapshots: dict[Path, Snapshot] = {}
_keeping = threading.Lock()


def search_library(
    root: Path,
    query: str,
    settings: Settings,
    *,
    limit: int = 10,
    filters: SearchFilters | None = None,
    document_ids: Collection[str] | None = None,
    exclude: Collection[str] = (),
    exploring: bool = False,
) -> SearchResponse:
    """The best passages of the documents that pass `filters`, are among `document_ids` if those
    are given, and are not in `exclude`. This blocks.

    If `exploring`, the closest passages are given even where none matches, and links are always
    followed.
    """
    if limit < 1:
        raise ConfigurationError(f"a search cannot give {limit} hits", fix="ask for at least one")
    others, query = externals(settings), readable(query)
    if not root.is_dir() or not query.strip():
        return SearchResponse(query=query, hits=[])
    settings = with_library_embedder(root, settings)
    embedder = Embedder(settings) if others or "vector" in settings.search_backends else None
    # No transaction is open while a model or a server is waited for, as it would stop writers.
    with index.opened(root) as db:
        snapshot = _snapshot(root, db, embedder)
        chosen = _chosen(db, filters, document_ids, exclude)
    if not snapshot.size or chosen == []:
        return SearchResponse(query=query, hits=[])
    vector, warnings = _embedded(query, embedder) if embedder and snapshot.models else (None, [])
    if settings.search_rerank_depth:
        with suppress(ModelUnavailable):  # ranking says so
            load_reranker(settings)
    replies = {}
    if others:
        numbers = None if vector is None else vector.tolist()
        request = SearchRequest(query, depth_for(limit), root, chosen, numbers, settings)
        replies = ask_all(others, request)
    with index.opened(root) as db:
        snapshot = _snapshot(root, db, embedder)
        allowed = None if chosen is None else snapshot.mask(db, chosen)
        state = QueryState(db, snapshot, query, vector, allowed)
        response = respond(state, settings, limit, replies, exploring=exploring)
        hits = _with_metadata(db, response.hits)
    return response.model_copy(update={"hits": hits, "warnings": warnings + response.warnings})


def _snapshot(root: Path, db: Database, embedder: Embedder | None) -> Snapshot:
    with _keeping:
        kept = _snapshots.pop(root, None)
        if kept is None or kept.edition != passage_index.edition(db):
            kept = Snapshot(db, kept)
        _snapshots[root] = kept
        if len(_snapshots) > KEPT_LIBRARIES:
            del _snapshots[next(iter(_snapshots))]
    for model, _ in kept.models:
        if embedder and model != embedder.model:
            raise passage_index.EmbeddingMismatch.between(str(model), embedder.model)
    return kept


def _embedded(query: str, embedder: Embedder) -> tuple[Vectors | None, list[str]]:
    try:
        (vector,) = embedder.embed_now([query], queries=True)
    except ModelUnavailable as error:
        return None, [f"only the query's words were searched for, not its meaning: {error}"]
    return vector if vector.any() else None, []


def _chosen(
    db: Database,
    filters: SearchFilters | None,
    document_ids: Collection[str] | None,
    exclude: Collection[str],
) -> list[str] | None:
    """The documents to search, or None for all."""
    is_filtered = filters is not None and filters != SearchFilters()
    if not is_filtered and document_ids is None and not exclude:
        return None
    every = passage_index.document_ids(db)
    chosen = set(every) - set(exclude)
    if document_ids is not None:
        chosen &= set(document_ids)
    if filters and is_filtered:
        chosen &= set(documents_passing(db, filters))
    return None if len(chosen) == len(every) else sorted(chosen)


def _with_metadata(db: Database, hits: list[SearchHit]) -> list[SearchHit]:
    about = {
        record.document_id: {
            "title": record.title,
            "published": day.isoformat() if (day := record.dated) else None,
            "tags": record.tags,
        }
        for document_id in {hit.document_id for hit in hits}
        if (record := index.record_of(db, document_id))
    }
    return [hit.model_copy(update={"metadata": about.get(hit.document_id, {})}) for hit in hits]
