"""Whether to search again, for what, and why."""

from collections.abc import Sequence

from ayextractor.core.wording import counted, listed
from ayextractor.research.answer import Move
from ayextractor.research.judging.gaps import Thresholds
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
MOST_MOVES = 5
MOVES = {
    "search": "searches for",
    "entity": "looks up",
    "read": "reads on in",
    "compute": "has code work out",
}
MOST_ATTEMPTS: dict[GapType, int] = {
    "MISSING_ENTITY": 2,
    "MISSING_RELATION": 2,
    "CONFLICTING": 1,
    "STALE_DATA": 1,
    "LOW_CONFIDENCE": 1,
}


def gap_key(gap: Gap) -> str:
    """Attempts are counted by this key, so they start again once a gap has one subject."""
    return f"{gap.type} {gap.target} {gap.subjects[0] if len(gap.subjects) == 1 else ''}".strip()


def has_attempts(gap: Gap) -> bool:
    return gap.attempts < MOST_ATTEMPTS[gap.type]


def open_gaps(state: ResearchState) -> list[Gap]:
    """Those that are still worth a search. What is missing comes before what is unconfirmed."""
    gaps = [gap for gap in state.gaps if gap.queries and has_attempts(gap)]
    return [gap for gap in gaps if gap.type != "LOW_CONFIDENCE"] or gaps


def decide(state: ResearchState, thresholds: Thresholds) -> Decision:
    """Success needs both coverage and confidence. Any other end is a best effort."""
    gaps = open_gaps(state)
    if end := _success(state, thresholds) or _giving_up(
        state, thresholds, bool(gaps), bool(_leads(gaps))
    ):
        return end
    feedback, reason = _feedback(gaps)
    queries = [query for gap in gaps for query in gap.queries]
    return Decision(
        action="loop",
        reason=reason,
        feedback=feedback,
        next_queries=list(dict.fromkeys(queries))[:MOST_QUERIES],
    )


def follow(move: Move, state: ResearchState, thresholds: Thresholds) -> Decision:
    """A model says what to do next, and when it is done. The limits hold all the same."""
    if move.action == "done":
        done = _stop("nothing_left_to_try", "The model sees nothing more to try.", state)
        return _success(state, thresholds) or done
    is_new = move not in state.moves and len(state.moves) < MOST_MOVES
    if end := _giving_up(state, thresholds, is_new, move.action == "compute"):
        return end
    is_disputed = any(gap.type == "CONFLICTING" for gap in state.gaps)
    kind: Feedback = "refinement" if move.action == "search" else "expansion"
    return Decision(
        action="loop",
        reason=f"The model {MOVES[move.action]} {listed(f'“{each}”' for each in move.about)}.",
        feedback="conflict" if is_disputed else kind,
        next_queries=[] if move.action == "read" else move.about,
        move=move,
    )


def _success(state: ResearchState, thresholds: Thresholds) -> Decision | None:
    blocking = {"CONFLICTING", "STALE_DATA", *["LOW_CONFIDENCE"] * (thresholds.sources > 1)}
    is_enough = state.coverage >= thresholds.coverage and state.confidence >= thresholds.confidence
    if is_enough and blocking.isdisjoint(gap.type for gap in state.gaps):
        reason = f"{_scores(state)}, which is enough."
        return Decision(action="stop", reason=reason, convergence_reason="thresholds_met")
    return None


def _giving_up(
    state: ResearchState, thresholds: Thresholds, has_next: bool, is_promising: bool
) -> Decision | None:
    latest = state.novelty[-STALLED_LOOPS:]
    if len(latest) == STALLED_LOOPS and max(latest) < LITTLE_NEW and not is_promising:
        added = f"added less than {LITTLE_NEW:.0%} to what is known"
        return _stop("diminishing_returns", f"Each of the last {len(latest)} loops {added}.", state)
    if not has_next:
        left = f"{state.gaps[0].description} " if state.gaps else ""
        return _stop("nothing_left_to_try", f"{left}No search is left to try.", state)
    if state.iteration >= thresholds.iterations:
        limit = counted(thresholds.iterations, "loop")
        return _stop("iteration_limit", f"The limit of {limit} is reached.", state)
    return None


def _stop(why: ConvergenceReason, reason: str, state: ResearchState) -> Decision:
    return Decision(action="stop", reason=f"{reason} {_scores(state)}.", convergence_reason=why)


def _scores(state: ResearchState) -> str:
    return f"Coverage is {state.coverage:.0%} and confidence {state.confidence:.0%}"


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
