"""What a research run has to say."""

from ayextractor.core.models.base import Frozen


class Citation(Frozen):
    """`quote` is the document's enriched text from `start` to `end`."""

    document_id: str
    filename: str
    section: str | None = None
    page: int | None = None
    start: int
    end: int
    quote: str
    url: str | None = None


class Conflict(Frozen):
    topic: str
    sides: list[Citation]


class Answer(Frozen):
    answer: str = ""
    """Markdown, in which [n] stands for the nth citation."""
    short_answer: str | None = None
    answered: bool = False
    citations: list[Citation] = []
    conflicts: list[Conflict] = []
