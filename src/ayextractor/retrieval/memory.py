"""Searching passages that are in no library, as a library's are searched."""

import sqlite3
import threading
import weakref
from collections.abc import Sequence

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import ExtractionResult, Passage
from ayextractor.library import database, passage_index
from ayextractor.library.passage_files import DocumentPassages
from ayextractor.library.passage_reader import Snapshot
from ayextractor.models.embeddings.base import Vectors
from ayextractor.retrieval.external import BUILT_IN
from ayextractor.retrieval.models import SearchResponse
from ayextractor.retrieval.query_state import QueryState, readable
from ayextractor.retrieval.ranking import respond


class PassageSet:
    """An index in memory. It embeds nothing, so a module can bring its vectors as effects."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        database.reset(self._db)
        self._snapshot: Snapshot | None = None
        self._turn = threading.Lock()

    def add(
        self,
        document_id: str,
        filename: str,
        passages: Sequence[Passage],
        vectors: Vectors | None = None,
        document: ExtractionResult | None = None,
    ) -> None:
        """Add or replace a document. Capitals tell what is a name."""
        digest = sha256_hex("".join(passage.text for passage in passages))
        source = DocumentPassages(
            document_id, filename, passages, vectors, document=document, digest=digest
        )
        with self._turn, database.transaction(self._db):
            passage_index.put(self._db, source)
            self._snapshot = None

    def search(
        self,
        query: str,
        vector: Vectors | None = None,
        limit: int = 10,
        settings: Settings | None = None,
    ) -> SearchResponse:
        """The closest passages, even where none matches. The built-in back ends stand in for
        external ones, which know nothing of these passages.
        """
        settings = settings or Settings()
        if not set(settings.search_backends) & set(BUILT_IN):
            settings = settings.model_copy(update={"search_backends": list(BUILT_IN)})
        with self._turn:
            self._snapshot = self._snapshot or Snapshot(self._db)
            state = QueryState(self._db, self._snapshot, readable(query), vector, None)
            return respond(state, settings, limit, {}, exploring=True)
