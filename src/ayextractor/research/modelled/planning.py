"""A model's plan for a question, laid over the local one."""

from typing import Annotated, Literal

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.pipeline.prompting.asking import ask, or_else
from ayextractor.readers.language import detect_language
from ayextractor.research.modelled.asking import prompt_of
from ayextractor.research.query_text import tidy
from ayextractor.research.state import Intent

PROMPT = prompt_of("query")
MOST_ITEMS = 8

Kind = Literal["factual", "explanation", "comparison", "overview"]


class Plan(BaseModel):
    type: Annotated[Kind, or_else("explanation", Kind)] = "explanation"
    entities: list[str] = []
    category: str = ""
    constraints: list[str] = []
    subtopics: list[str] = []
    current: bool = False
    queries: list[str] = []


async def plan(ctx: Context, question: str, local: Intent) -> tuple[Intent, list[str]]:
    reply = await ask(ctx, PROMPT.request(detect_language(question), question=question), Plan)
    entities = [name for name in tidy(reply.entities) if name.casefold() in question.casefold()]
    category = "".join(tidy([reply.category]))
    is_table = reply.type == "comparison" and bool(category or entities[1:])
    changes = {
        "type": reply.type,
        "entities": entities[:MOST_ITEMS] or local.entities,
        "constraints": tidy(reply.constraints)[:MOST_ITEMS],
        "subtopics": tidy(reply.subtopics)[:MOST_ITEMS] or local.subtopics,
        "current": reply.current or local.current,
        "category": category if is_table and not entities[1:] else local.category,
    }
    return local.model_copy(update=changes), tidy(reply.queries)[:MOST_ITEMS]
