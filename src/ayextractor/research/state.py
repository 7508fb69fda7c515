"""What the reasoner knows and has decided. Each loop starts from one state and makes the next."""

from typing import Literal

from ayextractor.core.models.base import Frozen
from ayextractor.research.answer import Move, Scope

GapType = Literal[
    "MISSING_ENTITY", "MISSING_RELATION", "LOW_CONFIDENCE", "STALE_DATA", "CONFLICTING"
]
Feedback = Literal["refinement", "expansion", "verification", "conflict"]
ConvergenceReason = Literal[
    "thresholds_met",
    "diminishing_returns",
    "nothing_left_to_try",
    "iteration_limit",
    "budget_exhausted",
    "user_stop",
]


class Intent(Frozen):
    type: str
    """`factual`, `comparison` or `overview`."""
    entities: list[str] = []
    aliases: dict[str, list[str]] = {}
    """The library's other names for them, with the user's merges."""
    constraints: list[str] = []
    """The codes and years that it names."""
    subtopics: list[str] = []
    """Its questions, or the criteria of a comparison."""
    category: str = ""
    """The kind of thing to compare, where the question names none."""
    current: bool = False
    """Whether it asks how things are now, so that an old source will not do."""


class Queries(Frozen):
    """The output of the query stage."""

    intent: Intent
    queries: list[str]
    depth: int = 8
    """How many passages to read for each query."""
    breadth: bool = False
    """Whether to read, for each query, the best passage and the opening of many documents."""
    sample: int = 0
    """How many documents' summaries to read, whatever the queries."""
    within: dict[str, Scope] = {}
    """For each query that concerns only some documents."""
    move: Move | None = None
    """What a model has this loop do. Its first move is to look up the question's names."""

    @property
    def volume(self) -> int:
        return len(self.queries)


class Gap(Frozen):
    type: GapType
    target: str
    """The subtopic that it belongs to."""
    description: str
    importance: float
    attempts: int = 0
    """The loops that have searched for it."""
    subjects: list[str] = []
    """The entities that it is about."""
    leads: list[str] = []
    """The names that the sources have brought up, and that its queries follow."""
    queries: list[str] = []


class Decision(Frozen):
    action: Literal["loop", "stop"]
    reason: str
    """In plain words."""
    feedback: Feedback | None = None
    next_queries: list[str] = []
    move: Move | None = None
    convergence_reason: ConvergenceReason | None = None


class ResearchState(Frozen):
    iteration: int = 0
    """The loops that are finished."""
    intent: Intent | None = None
    known: list[str] = []
    """The names of the entities that matter most to the goal."""
    gaps: list[Gap] = []
    confidence: float = 0.0
    coverage: float = 0.0
    decision: Decision | None = None
    asked: list[str] = []
    """Every query so far."""
    moves: list[Move] = []
    """Those that a model has made so far."""
    attempts: dict[str, int] = {}
    """How many loops have gone to each gap, by its type and target."""
    novelty: list[float] = []
    """For each loop, the share of what is known that it added."""
    meanings: dict[str, str] = {}
    """What the user says that a name means. Empty if they were asked and did not say."""
    within: dict[str, Scope] = {}
    """For each next query that concerns only some documents."""

    def meant(self, question: str) -> str:
        """The question with the names that the user has cleared up."""
        for name, meaning in self.meanings.items():
            question = question.replace(name, meaning or name)
        return question

    @property
    def volume(self) -> int:
        return len(self.gaps)
