"""The search back ends that run on a store. Each analysis copies its passages there."""

from collections.abc import Sequence
from contextlib import aclosing

from ayextractor.core.errors import StorageError
from ayextractor.library.stores.factory import MEILISEARCH, SEARCHED_VECTOR_STORES, vector_store
from ayextractor.library.stores.search_backend import Match, SearchRequest
from ayextractor.library.stores.vector_copy import check_model
from ayextractor.models.embeddings.providers import embedding_model

FILL = "`ayextractor rebuild-graph-db` with the same settings fills it"


class MeilisearchBackend:
    """Keyword search that tolerates typing errors."""

    async def search(self, request: SearchRequest) -> Sequence[Match]:
        async with aclosing(MEILISEARCH(request.library, request.settings)) as index:
            if not await index.exists():
                raise StorageError("Meilisearch holds nothing of this library", fix=FILL)
            found: list[Match] = await index.search(
                request.query, request.limit, request.document_ids
            )
        return found


class VectorStoreBackend:
    """Semantic search, like the built-in back end `vector`."""

    async def search(self, request: SearchRequest) -> Sequence[Match]:
        if request.vector is None:
            return []
        among = None if request.document_ids is None else {"document_id": [*request.document_ids]}
        async with aclosing(vector_store(request.library, request.settings)) as store:
            if not await store.collection_exists("passages"):
                raise StorageError(f"{store.provider_name} holds nothing of this library", fix=FILL)
            await check_model(store, str(embedding_model(request.settings)))
            found = await store.query("passages", [*request.vector], request.limit, among)
        return [Match(result.source_id, result.score) for result in found]


BACKENDS: dict[str, type] = {
    MEILISEARCH.name: MeilisearchBackend,
    **dict.fromkeys(SEARCHED_VECTOR_STORES, VectorStoreBackend),
}
