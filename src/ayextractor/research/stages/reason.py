"""The reason stage: weigh the answer so far, and stop, search again or ask the user."""

import asyncio
import json
from dataclasses import dataclass, replace
from datetime import date

from pydantic import Field

from ayextractor.config.settings import setting
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.controls import Controls, UserPrompt
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.research.answer import Answer
from ayextractor.research.goal import Goal
from ayextractor.research.judging.decisions import (
    decide,
    follow,
    gap_key,
    has_attempts,
    open_gaps,
)
from ayextractor.research.judging.gaps import Assessment, Thresholds
from ayextractor.research.llm.config import RouteConfig
from ayextractor.research.llm.searching import with_suggested_queries
from ayextractor.research.stage_outputs import Merged
from ayextractor.research.state import Decision, Gap, Queries, ResearchState

MOST_KNOWN = 12


@dataclass(frozen=True)
class ReasonInput:
    goal: Goal
    state: ResearchState
    query: Queries
    merge: Merged
    synthesize: Answer


class ReasonConfig(Frozen):
    research_coverage_threshold: float = setting("research_coverage_threshold", title="Coverage")
    research_confidence_threshold: float = setting(
        "research_confidence_threshold", title="Confidence"
    )
    research_stale_after_days: int = setting(
        "research_stale_after_days", title="Stale after (days)"
    )


class ConservativeConfig(ReasonConfig):
    min_sources: int = Field(default=3, ge=1, description="Independent sources for each finding.")
    most_loops: int = Field(default=5, ge=1)


class ModelReasonConfig(ReasonConfig, RouteConfig):
    pass


@register("reason.local", version="3.0.0", label="Coverage and confidence")
async def reason(data: ReasonInput, config: ReasonConfig, ctx: Context) -> ResearchState:
    thresholds = await _thresholds(data, config, ctx)
    return await _with_decision(data, _assess(data, thresholds), thresholds, ctx)


@register("reason.conservative", version="3.0.0", label="Conservative")
async def conservative(
    data: ReasonInput, config: ConservativeConfig, ctx: Context
) -> ResearchState:
    """Wants more sources for each finding, and gives little weight to those that lack authority."""
    thresholds = replace(
        await _thresholds(data, config, ctx),
        iterations=min(data.goal.max_iterations, config.most_loops),
        sources=config.min_sources,
        trust_power=2,
    )
    return await _with_decision(data, _assess(data, thresholds), thresholds, ctx)


@register("reason.model", version="3.0.0", label="Language model")
async def reason_by_model(
    data: ReasonInput, config: ModelReasonConfig, ctx: Context
) -> ResearchState:
    """Follows the move in a model's answer. After a local answer, the model suggests queries."""
    thresholds = await _thresholds(data, config, ctx)
    state = _assess(data, thresholds)
    if move := data.synthesize.move:
        return await _with_decision(data, state, thresholds, ctx, follow(move, state, thresholds))
    is_over = decide(state, thresholds).convergence_reason == "thresholds_met"
    if (
        not is_over
        and state.iteration < thresholds.iterations
        and any(map(has_attempts, state.gaps))
    ):
        try:
            gaps = await with_suggested_queries(
                ctx, data.goal.question, data.synthesize.answer, state
            )
            state = state.model_copy(update={"gaps": gaps})
        except CallFailed as error:
            ctx.missing(f"the next searches were chosen without the model: {error}")
    return await _with_decision(data, state, thresholds, ctx)


async def _thresholds(data: ReasonInput, config: ReasonConfig, ctx: Context) -> Thresholds:
    coverage, confidence = config.research_coverage_threshold, config.research_confidence_threshold
    thresholds = Thresholds(coverage, confidence, data.goal.max_iterations)
    if not data.query.intent.current:
        return thresholds
    today = await ctx.typed_effect("today", None, date, lambda: asyncio.to_thread(date.today))
    return replace(thresholds, today=today, fresh_days=config.research_stale_after_days)


def _assess(data: ReasonInput, thresholds: Thresholds) -> ResearchState:
    before, knowledge = data.state, data.merge.knowledge
    assessment = Assessment(data.synthesize, knowledge, thresholds)
    asked = list(dict.fromkeys([*before.asked, *data.query.queries]))

    def with_history(gap: Gap) -> Gap:
        untried = [query for query in gap.queries if query not in asked]
        attempts = before.attempts.get(gap_key(gap), 0)
        return gap.model_copy(update={"queries": untried, "attempts": attempts})

    new = data.merge.new_facts + data.merge.new_passages
    novelty = new / max(len(knowledge.graph.edges) + len(knowledge.passages), 1)
    return ResearchState(
        iteration=before.iteration + 1,
        intent=data.query.intent,
        known=_known(data),
        gaps=[with_history(gap) for gap in assessment.detect_gaps()],
        confidence=assessment.confidence,
        coverage=assessment.coverage,
        asked=asked,
        moves=before.moves,
        attempts=before.attempts,
        novelty=[*before.novelty, round(novelty, 3)],
        meanings=before.meanings,
        within={q: f.within for f in data.synthesize.findings for q in f.queries if f.within},
    )


def _known(data: ReasonInput) -> list[str]:
    """The subjects of the findings, then the names that the citations hold."""
    answer = data.synthesize
    quotes = "\n".join(citation.quote for citation in answer.citations)
    subjects = [finding.subject for finding in answer.findings if finding.citations]
    proper = (each.canonical_name for each in data.merge.knowledge.graph.nodes if each.proper)
    names = [name for name in proper if name in quotes]
    return list(dict.fromkeys(filter(None, [*subjects, *names])))[:MOST_KNOWN]


async def _with_decision(
    data: ReasonInput,
    state: ResearchState,
    thresholds: Thresholds,
    ctx: Context,
    decided: Decision | None = None,
) -> ResearchState:
    decision = decided or decide(state, thresholds)
    if state.iteration < thresholds.iterations and (
        unclear := _clarification(data, state, decision)
    ):
        name, prompt = unclear
        reply = await _ask_user(ctx, prompt)
        state = state.model_copy(update={"meanings": state.meanings | {name: reply}})
        if reply:
            decision = Decision(
                action="loop",
                reason=f"The user says that “{name}” means “{reply}”. Searching for that.",
                feedback="refinement",
                next_queries=[state.meant(data.goal.question)],
            )
            return state.model_copy(update={"decision": decision})
    tried = {
        gap_key(gap): gap.attempts + 1
        for gap in open_gaps(state)
        if set(gap.queries) & set(decision.next_queries)
    }
    moves = [*state.moves, *filter(None, [decision.move])]
    changes = {"decision": decision, "attempts": state.attempts | tried, "moves": moves}
    return state.model_copy(update=changes)


async def _ask_user(ctx: Context, prompt: UserPrompt) -> str:
    """The reply is empty if the run is unattended, or the user skips the question."""

    async def perform() -> bytes:
        return json.dumps(await ctx.service(Controls).ask(prompt)).encode()

    return str(json.loads(await ctx.effect("user", prompt.model_dump(), perform)) or "").strip()


def _clarification(
    data: ReasonInput, state: ResearchState, decision: Decision
) -> tuple[str, UserPrompt] | None:
    """A name that only the user can clear up: it means several things, or none that is known."""
    for name, options in data.synthesize.namesakes.items():
        if name not in state.meanings:
            return name, UserPrompt(text=f"Which {name} do you mean?", options=options)
    unknown = (name for gap in state.gaps if gap.type == "MISSING_ENTITY" for name in gap.subjects)
    for name in unknown if decision.action == "stop" else ():
        if name in data.query.intent.entities and name not in state.meanings:
            return name, UserPrompt(
                text=f"Nothing was found about {name}. Does it go by another name?"
            )
    return None
