"""Whether to search again, for what, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.core.wording import counted, listed
from ayextractor.research.state import (
    ConvergenceReason,
    Decision,
    Feedback,
    Gap,
    GapType,
    ResearchState,
)

LITTLE_NEW = 0.05
STALLED_LOOPS = 2
MOST_QUERIES = 64
MOST_NAMED = 5
MOST_ATTEMPTS: dict[GapType, int] = {
    "MISSING_ENTITY": 2,
    "MISSING_RELATION": 2,
    "CONFLICTING": 1,
    "STALE_DATA": 1,
    "LOW_CONFIDENCE": 1,
}


@dataclass(frozen=True)
class Limits:
    coverage: float
    confidence: float
    sources: int
    iterations: int


def gap_key(gap: Gap) -> str:
    """A gap starts afresh when the loop learns whom it is about."""
    return f"{gap.type} {gap.target} {gap.subjects[0] if len(gap.subjects) == 1 else ''}".strip()


def has_attempts(gap: Gap) -> bool:
    return gap.attempts < MOST_ATTEMPTS[gap.type]


def open_gaps(state: ResearchState) -> list[Gap]:
    """Those that are still worth a search. What is missing comes before what is unconfirmed."""
    gaps = [gap for gap in state.gaps if gap.queries and has_attempts(gap)]
    return [gap for gap in gaps if gap.type != "LOW_CONFIDENCE"] or gaps


def decide(state: ResearchState, limits: Limits) -> Decision:
    """Success needs both coverage and confidence. Any other end is a best effort."""
    gaps = open_gaps(state)
    standing = f"Coverage is {state.coverage:.0%} and confidence {state.confidence:.0%}"
    blocking = {"CONFLICTING", "STALE_DATA", *["LOW_CONFIDENCE"] * (limits.sources > 1)}
    if (
        state.coverage >= limits.coverage
        and state.confidence >= limits.confidence
        and blocking.isdisjoint(gap.type for gap in state.gaps)
    ):
        return _stop("thresholds_met", f"{standing}, which is enough.")
    latest = state.novelty[-STALLED_LOOPS:]
    if len(latest) == STALLED_LOOPS and max(latest) < LITTLE_NEW and not _leads(gaps):
        return _stop(
            "diminishing_returns",
            f"Each of the last {STALLED_LOOPS} loops added less than {LITTLE_NEW:.0%} to what is "
            f"known. {standing}.",
        )
    if not gaps:
        left = f"{state.gaps[0].description} " if state.gaps else ""
        return _stop("nothing_left_to_try", f"{left}No search is left to try. {standing}.")
    if state.iteration >= limits.iterations:
        limit = counted(limits.iterations, "loop")
        return _stop("iteration_limit", f"The limit of {limit} is reached. {standing}.")
    feedback, reason = _feedback(gaps)
    queries = [query for gap in gaps for query in gap.queries]
    return Decision(
        action="loop",
        reason=reason,
        feedback=feedback,
        next_queries=list(dict.fromkeys(queries))[:MOST_QUERIES],
    )


def _stop(why: ConvergenceReason, reason: str) -> Decision:
    return Decision(action="stop", reason=reason, convergence_reason=why)


def _leads(gaps: Sequence[Gap]) -> list[str]:
    return list(dict.fromkeys(name for gap in gaps for name in gap.leads))


def _feedback(gaps: Sequence[Gap]) -> tuple[Feedback, str]:
    gap = gaps[0]
    if leads := _leads(gaps):
        rest = len(leads) - MOST_NAMED
        names = listed([*leads[:MOST_NAMED], *[f"{rest} more"] * (rest > 0)])
        topics = listed(dict.fromkeys(f"“{each.target}”" for each in gaps))
        return "expansion", f"The sources lead to {names}. Following that up, for {topics}."
    if gap.type == "CONFLICTING":
        return "conflict", f"{gap.description} Looking for a source that settles it."
    if gap.type == "LOW_CONFIDENCE":
        return "verification", f"{gap.description} Looking for an independent one."
    if gap.type == "STALE_DATA":
        return "refinement", f"{gap.description} Narrowing the search to recent years."
    return "refinement", f"{gap.description} Searching again in other words."
