"""A model's plan for a question, laid over what the grammar made of it."""

from typing import Annotated, Literal

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.pipeline.prompting.asking import ask, or_else
from ayextractor.readers.language import detect_language
from ayextractor.research.modelled.asking import prompt_of
from ayextractor.research.state import Intent
from ayextractor.research.words import tidy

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


async def plan(ctx: Context, question: str, parsed: Intent) -> tuple[Intent, list[str]]:
    """The grammar's inquiries are kept, so that a loop can still be finished with no model."""
    reply = await ask(ctx, PROMPT.request(detect_language(question), question=question), Plan)
    entities = [name for name in tidy(reply.entities) if name.casefold() in question.casefold()]
    category = "".join(tidy([reply.category]))
    is_table = reply.type == "comparison" and not parsed.test and bool(category or entities[1:])
    changes = {
        "type": reply.type,
        "entities": entities[:MOST_ITEMS] or parsed.entities,
        "constraints": tidy(reply.constraints)[:MOST_ITEMS],
        "subtopics": tidy(reply.subtopics)[:MOST_ITEMS] or parsed.subtopics,
        "current": reply.current or parsed.current,
        "category": category if is_table and not entities[1:] else parsed.category,
        "inquiries": [] if is_table and entities[1:] else parsed.inquiries,
    }
    return parsed.model_copy(update=changes), tidy(reply.queries)[:MOST_ITEMS]
