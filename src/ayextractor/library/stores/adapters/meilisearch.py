"""Meilisearch as an index of passages."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from math import ceil, log
from pathlib import Path
from typing import Any, TypeVar

from meilisearch import Client
from meilisearch.errors import MeilisearchApiError
from meilisearch.index import Index
from meilisearch.models.task import TaskInfo

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.core.iteration import batches
from ayextractor.core.redaction import revealed
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.library.stores.connection import (
    LazyConnection,
    StoreTimeout,
    required_address,
)
from ayextractor.library.stores.naming import key_of, library_name
from ayextractor.library.stores.search_backend import Match, passage_key
from ayextractor.nlp.words import query_terms, terms_in

Result = TypeVar("Result")

POLL_SECONDS = 0.05
INDEXING_TIMEOUTS = 10
"""A task waits behind those of other writers, so it gets longer than a request."""
MOST_HITS = 100_000
MOST_WORDS = 10
"""Meilisearch reads no more of a query."""
MOST_WORDS_COUNTED = 30
FILTERED = "document_key"


class MeilisearchIndex:
    def __init__(self, root: Path, settings: Settings) -> None:
        address, key = required_address(settings, "meilisearch_url"), settings.meilisearch_api_key
        self._name = f"Meilisearch at {address}"
        self._uid = settings.meilisearch_index or library_name(root)
        self._timeout = settings.store_timeout_seconds
        client = Client(str(address), revealed(key), timeout=ceil(self._timeout))
        self._connection = LazyConnection(
            self._name, lambda: nullcontext(client), self._timeout, [revealed(key)]
        )

    async def exists(self) -> bool:
        """Whether the index is there, and set up."""

        def is_set_up(index: Index) -> bool:
            try:
                return FILTERED in (index.get_filterable_attributes() or ())
            except MeilisearchApiError as error:
                if error.code == "index_not_found":
                    return False
                raise

        return await self._ask(is_set_up)

    async def clear(self) -> None:
        if await self.exists():
            await self._finish(await self._ask(Index.delete_all_documents))

    async def replace(self, document_id: str, passages: DocumentPassages | None) -> None:
        """Return once searches see the change."""
        tasks = []
        if not await self.exists():
            tasks.append(await self._ask(lambda index: index.update_settings(_settings())))
        chosen = _among([document_id])
        tasks.append(await self._ask(lambda index: index.delete_documents(filter=chosen)))
        for some in batches(_records(passages) if passages else []):
            tasks.append(
                await self._ask(partial(Index.add_documents, documents=some, primary_key="key"))
            )
        await self._finish(*tasks)

    async def search(self, query: str, limit: int, documents: Sequence[str] | None) -> list[Match]:
        """Meilisearch needs a query's first word and lets the others go from the last one on.

        So each word leads one query, before the words that are commoner than it, and a passage
        scores by how rare the words are that it has.
        """
        everything, *alone = await self._each(["", *(words := _words(query))], limit, documents)
        rarity = {
            word: log(1 + everything["estimatedTotalHits"] / found["estimatedTotalHits"])
            for word, found in zip(words, alone, strict=True)
            if found["hits"]
        }
        ranked = sorted(rarity, key=lambda word: -rarity[word])[:MOST_WORDS]
        tails = [ranked[first:] for first in range(len(ranked) - 1)]
        together = await self._each([*map(" ".join, tails)], limit, documents)
        scores: dict[str, float] = {}
        for asked, found in zip([*([w] for w in words), *tails], [*alone, *together], strict=True):
            for hit in found["hits"]:
                score = hit["_rankingScore"] * sum(rarity[word] for word in asked)
                scores[hit["id"]] = max(score, scores.get(hit["id"], 0))
        return [Match(*pair) for pair in sorted(scores.items(), key=lambda pair: -pair[1])[:limit]]

    async def _each(
        self, queries: Sequence[str], limit: int, documents: Sequence[str] | None
    ) -> list[dict[str, Any]]:
        options = {
            "limit": limit,
            "filter": None if documents is None else _among(documents),
            "attributesToRetrieve": ["id"],
            "showRankingScore": True,
        }
        return [
            await self._ask(partial(Index.search, query=q, opt_params=options)) for q in queries
        ]

    async def aclose(self) -> None:
        await self._connection.aclose()

    async def _ask(self, request: Callable[[Index], Result]) -> Result:
        return await self._connection.ask(lambda client: request(client.index(self._uid)))

    async def _finish(self, *tasks: TaskInfo) -> None:
        for begun in tasks:
            deadline = time.monotonic() + INDEXING_TIMEOUTS * self._timeout
            look = partial(Index.get_task, uid=begun.task_uid)
            while (task := await self._ask(look)).status in ("enqueued", "processing"):
                if time.monotonic() > deadline:
                    raise StoreTimeout(f"{self._name} has not finished indexing")
                await asyncio.sleep(POLL_SECONDS)
            if task.status != "succeeded":
                reason = (task.error or {}).get("message", task.status)
                raise StorageError(f"{self._name} failed ({reason})")


def _words(query: str) -> list[str]:
    """As they are written, since Meilisearch has no stems."""
    telling = set(query_terms(query))
    written = (query[start:end].lower() for term, start, end in terms_in(query) if term in telling)
    return list(dict.fromkeys(written))[:MOST_WORDS_COUNTED]


def _settings() -> dict[str, Any]:
    return {
        "searchableAttributes": ["text", "section"],
        "filterableAttributes": [FILTERED, "document_id"],
        "pagination": {"maxTotalHits": MOST_HITS},
    }


def _among(document_ids: Sequence[str]) -> str:
    """Filters have no parameters and ignore case, so they are given hashes."""
    return f"{FILTERED} IN {json.dumps([*map(key_of, document_ids)])}"


def _records(read: DocumentPassages) -> list[dict[str, Any]]:
    shared = {
        FILTERED: key_of(read.document_id),
        "document_id": read.document_id,
        "filename": read.filename,
    }
    ids = (passage_key(read.document_id, passage.id) for passage in read.passages)
    return [
        {**passage.model_dump(), **shared, "id": key, "key": key_of(key)}
        for key, passage in zip(ids, read.passages, strict=True)
    ]
