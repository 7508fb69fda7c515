"""The query stage: what the question asks, and what to search for in this loop."""

from dataclasses import dataclass

from pydantic import Field

from ayextractor.config.research import ResearchSettings
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.research.answer import Move
from ayextractor.research.goal import LIBRARY_SOURCE, Goal
from ayextractor.research.intent import intent_of
from ayextractor.research.llm.config import RouteConfig
from ayextractor.research.llm.planning import plan
from ayextractor.research.sources.graph import names_known
from ayextractor.research.state import Intent, Queries, ResearchState

SAMPLE = 16
PASSAGES_A_LOOP = 160


@dataclass(frozen=True)
class QueryInput:
    goal: Goal
    state: ResearchState


class QueryConfig(Frozen):
    research_criteria: list[str] = Field(
        default=ResearchSettings().research_criteria,
        title="Criteria",
        description="What things are compared by when the question does not say.",
    )
    depth: int = Field(default=8, ge=1, le=50, description="Passages to read for each query.")

    def queries(
        self, intent: Intent, queries: list[str], state: ResearchState, move: Move | None = None
    ) -> Queries:
        queries, is_first = list(dict.fromkeys(queries)), state.intent is None
        return Queries(
            intent=intent,
            queries=queries,
            depth=max(min(self.depth, PASSAGES_A_LOOP // max(len(queries), 1)), 1),
            breadth=is_first and bool(intent.category or (move and intent.type == "overview")),
            sample=SAMPLE if is_first and intent.type == "overview" else 0,
            within={query: each for query, each in state.within.items() if query in queries},
            move=move,
        )


@register("query.local", version="2.0.0", label="Names and kind")
async def query(data: QueryInput, config: QueryConfig, ctx: Context) -> Queries:
    state, question = data.state, data.goal.question
    if state.intent and (decision := state.decision) and (decision.next_queries or decision.move):
        return config.queries(state.intent, decision.next_queries, state, decision.move)
    known = await names_known(ctx, question) if LIBRARY_SOURCE in data.goal.sources else {}
    intent = intent_of(question, known, config.research_criteria)
    return config.queries(intent, [question, *_openings(intent)], state)


class ModelQueryConfig(QueryConfig, RouteConfig):
    pass


@register("query.model", version="3.0.0", label="Language model")
async def query_by_model(data: QueryInput, config: ModelQueryConfig, ctx: Context) -> Queries:
    local, question = await query(data, config, ctx), data.goal.question
    if data.state.intent:
        return local
    try:
        intent, queries = await plan(ctx, question, local.intent)
    except CallFailed as error:
        ctx.missing(f"the question was planned without the model: {error}")
        return local
    look_up = Move(action="entity", about=intent.entities)
    return config.queries(intent, [question, *queries, *_openings(intent)], data.state, look_up)


def _openings(intent: Intent) -> list[str]:
    """Searches for the parts of a question, or for the things that it compares."""
    if intent.type == "comparison":
        return [intent.category] if intent.category else intent.entities
    return intent.subtopics
