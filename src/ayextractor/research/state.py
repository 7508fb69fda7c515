"""What the reasoner knows and has decided. Each loop starts from one state and makes the next."""

from typing import Literal

from ayextractor.core.models.base import Frozen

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
    entities: list[str] = []
    constraints: list[str] = []
    subtopics: list[str] = []


class Queries(Frozen):
    """The output of the query stage."""

    intent: Intent
    queries: list[str]


class Gap(Frozen):
    type: GapType
    target: str
    description: str
    importance: float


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
