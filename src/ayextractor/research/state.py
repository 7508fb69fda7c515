"""What the reasoner knows and has decided. Each loop starts from one state and makes the next."""

from typing import Literal

from ayextractor.core.models.base import Frozen
from ayextractor.research.knowledge import Knowledge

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
Test = Literal["earlier", "later", "more", "less", "same", "all", "which"]

SLOT = "___"


class Step(Frozen):
    subtopic: str
    question: str
    """`SLOT` stands for the answer to the step before, or else for the inquiry's subject."""
    role: str = ""
    """What its answer is to its subject, as in "founder"."""

    def about(self, name: str) -> str:
        return self.question.replace(SLOT, name)


class Inquiry(Frozen):
    """One thing to find out, in steps that lead from a name to the answer."""

    subject: str = ""
    steps: list[Step]
    brief: bool = True
    """Whether a few words can answer it."""


class Intent(Frozen):
    type: str
    """`factual`, `explanation`, `comparison` or `overview`."""
    entities: list[str] = []
    constraints: list[str] = []
    subtopics: list[str] = []
    inquiries: list[Inquiry] = []
    test: Test | None = None
    """What is to be decided from the inquiries' answers."""
    category: str = ""
    """The kind of thing to compare, where the question names none."""
    ranks: bool = False
    """Whether it asks which are best."""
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
    """How many passages to read that stand for the sources as a whole, whatever the queries."""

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
    queries: list[str] = []


class Decision(Frozen):
    action: Literal["loop", "stop"]
    reason: str
    """In plain words."""
    feedback: Feedback | None = None
    next_queries: list[str] = []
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
    attempts: dict[str, int] = {}
    """How many loops have gone to each gap, by its type and target."""
    novelty: list[float] = []
    """For each loop, the share of what is known that it added."""
    meanings: dict[str, str] = {}
    """What the user says that a name means. Empty if they were asked and did not say."""
    knowledge: Knowledge = Knowledge()

    @property
    def volume(self) -> int:
        return len(self.gaps)
