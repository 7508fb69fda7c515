"""The query stage: what the question asks, and what to search for in this loop."""

from dataclasses import dataclass

from pydantic import Field

from ayextractor.config.reasoning import CRITERIA
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.pipeline.outside import parse
from ayextractor.readers.language import detect_language
from ayextractor.research.goal import Goal
from ayextractor.research.modelled.asking import Routed
from ayextractor.research.modelled.planning import plan
from ayextractor.research.planning.intent import ABOUT_THE_SOURCES, intent_of, plain_intent
from ayextractor.research.planning.phrasing import Masked, separate_questions
from ayextractor.research.state import Intent, Queries, ResearchState
from ayextractor.research.words import terms

MOST_QUESTIONS = 6
SAMPLE = 16
PASSAGES_A_LOOP = 80


@dataclass(frozen=True)
class Question:
    goal: Goal
    state: ResearchState


class QueryConfig(Frozen):
    research_criteria: list[str] = Field(
        default=CRITERIA,
        title="Criteria",
        description="What things are compared by when the question does not say.",
    )
    depth: int = Field(default=6, ge=1, le=50, description="Passages to read for each query.")

    def queries(self, intent: Intent, queries: list[str], *, is_first: bool) -> Queries:
        queries = list(dict.fromkeys(queries))
        is_general = intent.type == "overview" and terms(queries[0]) <= ABOUT_THE_SOURCES
        return Queries(
            intent=intent,
            queries=queries,
            depth=max(min(self.depth, PASSAGES_A_LOOP // len(queries)), 1),
            breadth=is_first and bool(intent.category),
            sample=SAMPLE if is_first and is_general else 0,
        )


@register("query.local", version="1.0.0", label="Grammar")
async def query(data: Question, config: QueryConfig, ctx: Context) -> Queries:
    state, question = data.state, data.goal.question
    if state.intent and state.decision and state.decision.next_queries:
        return config.queries(state.intent, state.decision.next_queries, is_first=False)
    intent = await _understand(question, config, ctx)
    return config.queries(intent, [question, *_openings(intent)], is_first=True)


class ModelQueryConfig(QueryConfig, Routed):
    pass


@register("query.model", version="1.0.0", label="Language model")
async def query_by_model(data: Question, config: ModelQueryConfig, ctx: Context) -> Queries:
    parsed, question = await query(data, config, ctx), data.goal.question
    if data.state.intent:
        return parsed
    try:
        intent, queries = await plan(ctx, question, parsed.intent)
    except CallFailed as error:
        ctx.missing(f"the question was planned without the model: {error}")
        return parsed
    return config.queries(intent, [question, *queries, *_openings(intent)], is_first=True)


def _openings(intent: Intent) -> list[str]:
    """Searches for the things that the question starts from."""
    if intent.category:
        return [intent.category]
    parts = [each.steps[-1].subtopic for each in intent.inquiries[1:] if not intent.test]
    subjects = [each.subject for each in intent.inquiries if each.subject]
    return [*(subjects if intent.inquiries else intent.entities), *parts]


async def _understand(question: str, config: QueryConfig, ctx: Context) -> Intent:
    masked = [Masked.of(each) for each in separate_questions(question)[:MOST_QUESTIONS]]
    texts = [each.text for each in masked]
    if detect_language(" ".join(texts)) != "en":
        return plain_intent(question)
    try:
        parses = await parse(ctx, texts, "en")
    except EffectFailed as error:
        ctx.missing(f"the question was not taken apart: {error}")
        return plain_intent(question)
    questions = [each.words(parsed) for each, parsed in zip(masked, parses, strict=True)]
    if not all(questions):
        return plain_intent(question)
    return intent_of(questions, config.research_criteria)
