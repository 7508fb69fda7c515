"""What a search back end is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Protocol

from ayextractor.config.settings import Settings


@dataclass(frozen=True)
class SearchRequest:
    query: str
    limit: int
    library: Path
    document_ids: Sequence[str] | None
    """The documents that pass the filters, or None for all."""
    vector: Sequence[float] | None
    """The query's, by the library's embedding model, unless no passage has one."""
    settings: Settings
    config: Any = None
    """An instance of the back end's `Config`, if it has one."""


@dataclass(frozen=True)
class Match:
    id: str
    """As `passage_key` gives it. An id that the library does not know is ignored.

    From a back end that research uses as an outside source, it is a document's URL.
    """
    score: float
    """On any scale: only the order of the matches counts."""
    raw: Any = None
    """JSON data for the debugger."""
    title: str = ""
    text: str = ""
    """A snippet. Like the title and the fields below, only an outside source needs it."""
    content: str | None = None
    """The whole document as Markdown, so that nothing need be fetched."""
    published: date | None = None


class SearchBackend(Protocol):
    """A class that is registered as `search.NAME` and made with no arguments.

    It may hold a pydantic model named `Config`, which SEARCH_BACKEND_CONFIG fills.
    """

    async def search(self, request: SearchRequest) -> Sequence[Match]:
        """At most `request.limit` passages, the best first."""
        ...


def passage_key(document_id: str, passage_id: str) -> str:
    """A passage's id in every back end. No document id holds a colon."""
    return f"{document_id}:{passage_id}"
