"""What each family of back ends is given of a library."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.library import index
from ayextractor.library.consolidation.node_link import as_rows
from ayextractor.library.consolidation.orchestrator import consolidated
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.index import version_of
from ayextractor.library.layout import DECISIONS, DocumentFolder
from ayextractor.library.notes import read_notes
from ayextractor.library.passage_files import read_passages
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.cache_store import BaseCacheStore
from ayextractor.library.stores.graph_copy import copy_graph
from ayextractor.library.stores.graph_store import BaseGraphStore
from ayextractor.library.stores.ledger import UNSURE, Ledger
from ayextractor.library.stores.naming import library_id
from ayextractor.library.stores.vector_copy import clear_vectors, index_vectors
from ayextractor.library.stores.vector_store import BaseVectorStore

GRAPH_KEY = "library.graph"


class Closable(Protocol):
    async def aclose(self) -> None: ...


Store = TypeVar("Store", bound=Closable)


class Mirror(ABC, Generic[Store]):
    """One back end as a copy of one library. Its client is not loaded before it is needed."""

    family: ClassVar[str]

    def __init__(
        self,
        root: Path,
        settings: Settings,
        kind: str,
        make: Callable[[Path, Settings], Store],
        *place: object,
    ) -> None:
        """`place` is whatever tells this store from another of its kind, and holds no secret."""
        self.root = root
        self.settings = settings
        self.name = f"{self.family} {kind}"
        where = content_hash([library_id(root), *map(str, place)])[-8:]
        self.ledger = Ledger(root, f"{self.name}#{where}")
        self._make = make

    @cached_property
    def store(self) -> Store:
        return self._make(self.root, self.settings)

    async def aclose(self) -> None:
        if "store" in vars(self):
            await self.store.aclose()

    async def update(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        """Give it a document's current run, or take the document out."""
        await asyncio.to_thread(self.ledger.note, {document.id: UNSURE})
        await self._put(document, record)
        if record:
            await asyncio.to_thread(self.ledger.note, {document.id: version_of(record)})
        else:
            await asyncio.to_thread(self.ledger.forget, [document.id])

    async def update_library(self) -> None:
        """Give it what belongs to no one document."""

    async def clear(self) -> None:
        """Get ready to be given everything again."""

    @abstractmethod
    async def probe(self) -> None:
        """Raise if the store cannot be used."""

    async def _put(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        """Make the store hold this version of a document, or none."""


class VectorMirror(Mirror[BaseVectorStore]):
    family = "vector store"

    async def clear(self) -> None:
        await clear_vectors(self.store)

    async def probe(self) -> None:
        await self.store.collection_exists("passages")

    async def _put(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        await index_vectors(self.store, document, record, self.settings)


class SearchMirror(Mirror[Any]):
    family = "search back end"

    async def clear(self) -> None:
        await self.store.clear()

    async def probe(self) -> None:
        await self.store.exists()

    async def _put(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        read = None
        if record:
            run = document.run(record.run_id)
            manifest = read_notes(document).renamed(run.manifest())
            read = await asyncio.to_thread(read_passages, run, manifest)
        await self.store.replace(document.id, read)


class CacheMirror(Mirror[BaseCacheStore]):
    family = "fingerprint cache"

    async def clear(self) -> None:
        present = await asyncio.to_thread(index.versions, self.root)
        for entry in await self.store.list_entries():
            if entry.document_id not in present:
                await self.store.delete(entry.document_id)

    async def probe(self) -> None:
        await self.store.get("probe")

    async def _put(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        if record:
            await self.store.put(document.id, RunReader(document.run(record.run_id)).cache_entry())
        else:
            await self.store.delete(document.id)


class GraphMirror(Mirror[BaseGraphStore]):
    """A document can change any entity or topic, so the graph is sent once, after them all."""

    family = "graph store"
    _replaces = False

    async def update(self, document: DocumentFolder, record: DocumentRecord | None) -> None:
        await self.probe()

    async def update_library(self) -> None:
        wanted = await asyncio.to_thread(self._versions)
        given = await asyncio.to_thread(self.ledger.versions)
        if given == wanted:
            return
        await self.probe()
        await asyncio.to_thread(self.ledger.note, {GRAPH_KEY: UNSURE})
        with ExitStack() as stack:
            whole = consolidated(self.root, self.settings)
            graph = await asyncio.to_thread(stack.enter_context, whole)
            await copy_graph(as_rows(graph), self.store, self.root, replace=self._replaces)
        await asyncio.to_thread(self.ledger.forget, given.keys() - wanted.keys())
        await asyncio.to_thread(self.ledger.note, wanted)

    async def clear(self) -> None:
        self._replaces = self.settings.graph_db_merge_strategy == "replace"

    async def probe(self) -> None:
        await self.store.get_node("probe")

    def _versions(self) -> dict[str, str]:
        decisions = self.root / DECISIONS
        passes = [value for name, value in self.settings if name.startswith("consolidator_")]
        rest = [decisions.exists() and decisions.read_bytes(), passes, date.today().isoformat()]
        return index.versions(self.root) | {GRAPH_KEY: content_hash(rest)}
