"""A model's suggestions of what to search for next."""

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.pipeline.prompting.asking import Number, ask
from ayextractor.pipeline.prompting.templates import numbered
from ayextractor.readers.language import detect_language
from ayextractor.research.llm.config import prompt_of
from ayextractor.research.query_text import clean_lines
from ayextractor.research.state import Gap, ResearchState

PROMPT = prompt_of("reason")
MOST_QUERIES = 3


class Searches(BaseModel):
    gap: Number = 0
    queries: list[str] = []


class Ideas(BaseModel):
    searches: list[Searches] = []


async def with_suggested_queries(
    ctx: Context, question: str, answer: str, state: ResearchState
) -> list[Gap]:
    """The gaps, with the model's searches before their own."""
    request = PROMPT.request(
        detect_language(question),
        question=question,
        answer=answer,
        gaps=numbered(gap.description for gap in state.gaps),
        tried="\n".join(state.asked),
    )
    ideas = {each.gap: each.queries for each in (await ask(ctx, request, Ideas)).searches}
    gaps = []
    for number, gap in enumerate(state.gaps, 1):
        new = [query for query in clean_lines(ideas.get(number, ())) if query not in state.asked]
        gaps.append(
            gap.model_copy(update={"queries": clean_lines([*new[:MOST_QUERIES], *gap.queries])})
        )
    return gaps
