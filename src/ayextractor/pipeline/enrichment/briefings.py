"""What the library tells an agent's model, worked out again for each agent and each call."""

from collections.abc import Sequence
from typing import Any

from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.nlp.words import words_of
from ayextractor.pipeline.enrichment.background import Background
from ayextractor.pipeline.enrichment.library_queries import LibraryReader, consult
from ayextractor.pipeline.prompting.asking import Briefing
from ayextractor.pipeline.prompting.templates import one_line, shortened

CHUNK_SHARE = 0.15
"""Of RAG_CONTEXT_TOKEN_BUDGET, for an agent that makes a call for each chunk."""
PROFILE_TOKENS, SUMMARY_TOKENS, QUERY_TOKENS = 50, 150, 200


async def build_context(
    agent_name: str, values: dict[str, Any], settings: dict[str, Any], ctx: Context
) -> Briefing:
    """`values` are the outputs that the agent's step reads, and `settings` those of retrieval."""
    background: Background = values["background"]
    budget = settings["rag_context_token_budget"]
    if agent_name in ("decontextualizer", "concept_extractor"):
        return lambda request: _within(_names(background, request.user), CHUNK_SHARE * budget)
    if agent_name == "summarizer":
        lines = [f"{d.title}: {shortened(d.summary, SUMMARY_TOKENS)}" for d in background.related]
        return lambda request: _within(lines, CHUNK_SHARE * budget)
    summary = values["dense_summary"].summary or values["summary"].text
    query = shortened(f"{values['document'].title}. {summary}", QUERY_TOKENS)
    question = LibraryReader.what_is_known, query
    found = await consult(ctx, *question, settings=settings) if background.related else None
    return lambda request: found.assembled_text if found else ""


def _names(background: Background, prompt: str) -> list[str]:
    """Only those that the call's own text holds, so that other chunks' calls stay cached."""
    words = f" {' '.join(words_of(prompt))} "
    return [
        f"{name}: {each.canonical_name}, {each.entity_type}. "
        + shortened(each.profile_text, PROFILE_TOKENS)
        for name, each in sorted(background.entities.items())
        if f" {' '.join(words_of(name))} " in words
    ]


def _within(lines: Sequence[str], tokens: float) -> str:
    kept = []
    for line in lines:
        if (tokens := tokens - estimate_tokens(line)) >= 0:
            kept.append(one_line(line))
    return "\n".join(kept)
