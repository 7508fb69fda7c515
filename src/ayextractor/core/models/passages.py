"""The unit of search, and a passage as a search returns it."""

from typing import Any

from pydantic import Field

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.citations import Citation

LABEL_CHARACTERS = 120
"""Of a title, a heading or a column's head, as a model reads it."""


class Passage(Frozen):
    """A short span inside one section. `text` is the enriched text from `start` to `end`.

    A table's rows are passages of their own, and no passage has the frame of a table or picture.
    """

    id: str
    chunk_id: str
    start: int
    end: int
    text: str
    section: str | None = None
    """The nearest heading."""
    page: int | None = None
    headings: list[str] = []
    """All that it stands under, the nearest last."""
    table_header: str = ""
    """Of a table's rows: their columns' heads, as a Markdown row."""
    rows: str = ""
    """Of a table's rows: a line of "head: cell; head: cell." for each."""
    caption: str = ""
    """Of a table's rows: the table's caption, or the words that lead in to it."""
    cells: str | None = None
    """Of a spreadsheet's rows: their range, such as `Sales!A5:D9`."""

    @property
    def body(self) -> str:
        """The text without its own heading, or a table's rows under their heads."""
        return self.rows or self.text.removeprefix(f"{self.section}\n\n" if self.section else "")

    def in_context(self, title: str = "") -> str:
        """As a model should read it: "title. heading. heading: text"."""
        above = (each[:LABEL_CHARACTERS].rstrip(".: ") for each in (title, *self.headings))
        labels = dict.fromkeys(filter(None, above))
        body = f"{self.caption}\n{self.body}" if self.caption else self.body
        return f"{'. '.join(labels)}: {body}" if labels else body


class Connection(Frozen):
    """How a hit belongs with another passage of the chain that answers the query."""

    passage_id: str
    filename: str
    section: str | None = None
    name: str | None = None
    """What links the two, or None where each matches its own part of the query."""


class SearchHit(Passage):
    """A passage that a search found. Its `id` is the same in every back end."""

    document_id: str
    filename: str
    title: str = ""
    score: float = Field(ge=0, le=1)
    reranker_score: float | None = None
    """The reranker's log-odds that it answers the query by itself, if the reranker read it."""
    backend: str
    """The back end that ranked it highest, or `multihop` if only a link led to it."""
    original_score: float
    connections: list[Connection] = []
    highlights: list[tuple[int, int]] = []
    """The spans of `text` that match the query or link it to another passage."""
    metadata: dict[str, Any] = {}
    """The `title`, `published` and `tags` of its document."""

    @property
    def citation(self) -> Citation:
        return Citation(**self.model_dump(include=set(Citation.model_fields)), quote=self.text)

    @property
    def text_in_context(self) -> str:
        """As a model should read it, under its document's title or else its file's name."""
        return self.in_context(self.title or self.filename)
