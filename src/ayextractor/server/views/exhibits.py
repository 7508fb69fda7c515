"""The shapes in which the page shows a step's output. `kind` says which one it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field

from ayextractor.core.models.citations import Place
from ayextractor.research.answer import Answer
from ayextractor.research.stage_outputs import DocumentCard, Found, Merge
from ayextractor.research.state import Queries, ResearchState
from ayextractor.server.views.prose import Prose
from ayextractor.server.views.schemas import (
    GraphOverview,
    JoinedFact,
    ShownContradiction,
    ShownPassage,
)

PAGE_SIZE = 50

Item = TypeVar("Item")
SheetValue = str | float | bool | None


class Paging(BaseModel):
    offset: int
    size: int = PAGE_SIZE
    total: int
    """The number of rows that pass the filter."""


@dataclass(frozen=True)
class Window:
    """The part of a long list that is wanted."""

    offset: int = 0
    find: str = ""
    table: str | None = None

    def on(self, items: Sequence[Item], text: Callable[[Item], str]) -> tuple[list[Item], Paging]:
        if words := self.find.casefold().split():
            texts = (text(item).casefold() for item in items)
            pairs = zip(items, texts, strict=True)
            items = [item for item, held in pairs if all(word in held for word in words)]
        shown = list(items[self.offset : self.offset + PAGE_SIZE])
        return shown, Paging(offset=self.offset, total=len(items))


class QueriesExhibit(BaseModel):
    kind: Literal["queries"] = "queries"
    plan: Queries


class HitsExhibit(BaseModel):
    kind: Literal["hits"] = "hits"
    found: Found


class DocumentsExhibit(BaseModel):
    kind: Literal["documents"] = "documents"
    cards: list[DocumentCard]
    passages: list[ShownPassage]
    paging: Paging


class ClaimsExhibit(BaseModel):
    kind: Literal["claims"] = "claims"
    claim_count: int
    passages: list[ShownPassage]
    paging: Paging


class MergesExhibit(BaseModel):
    kind: Literal["merges"] = "merges"
    figures: dict[str, int]
    merges: list[Merge]
    disputes: list[ShownContradiction]
    facts: list[JoinedFact]
    paging: Paging


class GraphExhibit(BaseModel):
    kind: Literal["graph"] = "graph"
    graph: GraphOverview


class AnswerExhibit(BaseModel):
    kind: Literal["answer"] = "answer"
    answer: Answer
    prose: list[Prose | int | str]


class StateExhibit(BaseModel):
    kind: Literal["state"] = "state"
    state: ResearchState


class SheetRow(BaseModel):
    cells: list[SheetValue]
    place: Place | None


class SheetExhibit(BaseModel):
    """Any other value: its single figures, its texts, and one of its lists as a table."""

    kind: Literal["sheet"] = "sheet"
    figures: dict[str, SheetValue]
    texts: dict[str, str]
    tables: dict[str, int]
    """The length of each list."""
    table: str | None
    columns: list[str]
    rows: list[SheetRow]
    paging: Paging


Exhibit = Annotated[
    QueriesExhibit
    | HitsExhibit
    | DocumentsExhibit
    | ClaimsExhibit
    | MergesExhibit
    | GraphExhibit
    | AnswerExhibit
    | StateExhibit
    | SheetExhibit,
    Field(discriminator="kind"),
]
