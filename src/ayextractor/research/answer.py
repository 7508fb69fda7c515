"""What a research run has to say."""

from ayextractor.core.models import Citation as Citation
from ayextractor.core.models.base import Frozen


class Conflict(Frozen):
    topic: str
    sides: list[Citation]
    preferred: int | None = None
    """The index of the side that more trusted sources bear out. None while the matter is open."""


class Finding(Frozen):
    """What the sources say on one subtopic of the question."""

    subtopic: str
    subject: str = ""
    """The entity that it is about, if it is about one."""
    subject_found: bool = True
    value: str | None = None
    """The point itself, in a source's words, where it is short."""
    citations: list[int] = []
    """Numbers of the answer's citations, from 1. Empty if the sources do not say."""
    strength: float = 0.0
    """How plainly those citations say it, from 0 to 1."""
    queries: list[str] = []
    """Searches that could tell more, the likeliest first."""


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

    @property
    def volume(self) -> int:
        return len(self.citations)
