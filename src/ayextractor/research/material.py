"""What the search and ingest stages hand on: hits, and then the text behind them."""

from datetime import date

from ayextractor.core.models.base import Frozen


class SourceDocument(Frozen):
    document_id: str
    """The library's id for a document that it holds, else one that follows from the content."""
    filename: str
    title: str
    kind: str
    """library, file, url, arxiv, github, web, or a plugin's name."""
    url: str | None = None
    published: date | None = None
    language: str = "en"
    group: str
    """Documents of one group, such as near-duplicates or pages of one site, count as one source."""
    trust: float = 1.0


class Excerpt(Frozen):
    """A passage. `text` is its document's enriched text from `start` to `end`."""

    id: str
    document_id: str
    section: str | None = None
    page: int | None = None
    start: int
    end: int
    text: str
    ranks: dict[str, int] = {}
    """Its rank, from 1, for each of this loop's queries that found it."""
    scores: dict[str, float] = {}
    """Its score, from 0 to 1, for each of them."""
    linked_by: str | None = None
    """The name through which a multi-hop search reached it."""


class Ingested(Frozen):
    documents: list[SourceDocument] = []
    excerpts: list[Excerpt] = []
    """The passages closest to this loop's queries, the best first. Earlier loops may have some."""
