"""A model's plan for a question, laid over the local one."""

from typing import Annotated, Literal

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.pipeline.prompting.asking import ask, or_else
from ayextractor.readers.language import detect_language
from ayextractor.research.llm.config import prompt_of
from ayextractor.research.query_text import clean_lines
from ayextractor.research.state import Intent

PROMPT = prompt_of("query")
MOST_ITEMS, MOST_QUERIES = 8, 3

Kind = Literal["factual", "comparison", "overview"]


class SearchPlan(BaseModel):
    type: Annotated[Kind, or_else("factual", Kind)] = "factual"
    entities: list[str] = []
    category: str = ""
    criteria: list[str] = []
    current: bool = False
    queries: list[str] = []


async def plan(ctx: Context, question: str, local: Intent) -> tuple[Intent, list[str]]:
    request = PROMPT.request(detect_language(question), question=question)
    reply = await ask(ctx, request, SearchPlan)
    entities = [
        name for name in clean_lines(reply.entities) if name.casefold() in question.casefold()
    ]
    category = "" if entities[1:] else "".join(clean_lines([reply.category]))
    criteria = clean_lines(reply.criteria)[:MOST_ITEMS]
    changes = {
        "entities": entities[:MOST_ITEMS] or local.entities,
        "current": reply.current or local.current,
    }
    if reply.type == "comparison" and criteria and (category or entities[1:]):
        changes |= {"type": reply.type, "category": category, "subtopics": criteria}
    elif reply.type == "overview" or local.type == "comparison":
        kind = "overview" if reply.type == "overview" else "factual"
        changes |= {"type": kind, "category": "", "subtopics": [question]}
    return local.model_copy(update=changes), clean_lines(reply.queries)[:MOST_QUERIES]
