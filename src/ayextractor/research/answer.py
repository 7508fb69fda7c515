"""An answer, with its findings, conflicts and citations."""

from typing import Literal

from ayextractor.core.models import Citation
from ayextractor.core.models.base import Frozen

Action = Literal["done", "search", "entity", "read", "compute"]


class Move(Frozen):
    """What a model has chosen to do next."""

    action: Action
    about: list[str] = []
    """The queries, the names, the sections to read around, or the questions on a table."""
    places: list[tuple[str, int]] = []
    """To read around: a document, and an offset in it."""

    def __str__(self) -> str:
        return f"{self.action}: {'; '.join(self.about)}"


class Conflict(Frozen):
    topic: str
    sides: list[Citation]
    preferred: int | None = None
    """The index of the side that more trusted sources bear out. None while the matter is open."""


class Scope(Frozen):
    """A search in a subject's own documents, which need not be told its name."""

    words: str
    documents: list[str]


class Finding(Frozen):
    """What the sources say on one subtopic of the question."""

    subtopic: str
    subject: str = ""
    """The entity that it is about, if it is about one."""
    subject_found: bool = True
    value: str | None = None
    """The point itself, in a source's words, where it is short."""
    citations: list[int] = []
    """Numbers of the answer's citations, from 1. Empty if nothing was found."""
    strength: float = 0.0
    """The probability that it is right, if the sources are."""
    queries: list[str] = []
    """Searches that could tell more, the likeliest first."""
    is_step: bool = False
    """Whether it only leads to the answer, whose own finding then allows for its doubt."""
    leads: list[str] = []
    """The names that the sources have brought up, and that those searches follow."""
    within: Scope | None = None


class Answer(Frozen):
    answer: str = ""
    """Markdown, in which [n] stands for the nth citation."""
    short_answer: str | None = None
    answered: bool = False
    citations: list[Citation] = []
    conflicts: list[Conflict] = []
    findings: list[Finding] = []
    namesakes: dict[str, list[str]] = {}
    """The things that a name in the question could mean, where the sources know several."""
    move: Move | None = None
    """None unless a model wrote it."""
    shown: list[str] = []
    """The ids of the passages that the model has seen so far."""

    @property
    def volume(self) -> int:
        return len(self.citations)
