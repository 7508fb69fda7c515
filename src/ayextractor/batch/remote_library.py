"""How a run on another machine consults the library, for RAG_ENABLED."""

from dataclasses import dataclass
from typing import Any

from ayextractor.batch.wire import Owner
from ayextractor.pipeline.enrichment.library_queries import LibraryQuery, LibraryReader


@dataclass(frozen=True)
class RemoteReader(LibraryReader):
    owner: Owner

    async def ask(self, question: LibraryQuery[Any]) -> bytes:
        answer: bytes = await self.owner.ask("library", question)
        return answer
