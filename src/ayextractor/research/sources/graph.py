"""What the library's graph knows of a question and of its passages, as effects."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

from ayextractor.core.models import Contradiction
from ayextractor.core.models.graph import Entity
from ayextractor.engine.context import Context
from ayextractor.library import index
from ayextractor.library.consolidation.contradictions import known_contradictions
from ayextractor.library.corpus_reader import claims_by_id, uses_of
from ayextractor.library.database import Database
from ayextractor.library.knowledge import entities_in, entities_meant
from ayextractor.nlp.words import content_terms
from ayextractor.research.names import Name
from ayextractor.research.sources.access import SourceAccess

Value = TypeVar("Value")

MOST_ALIASES, MOST_FACTS, MOST_CLAIMS = 12, 10, 2000


async def names_known(ctx: Context, question: str) -> dict[str, list[str]]:
    """The library's names in a question, each with its other forms. Namesakes have none."""

    def look_up(db: Database) -> dict[str, list[str]]:
        found = {}
        for match in entities_in(db, question):
            name, (entity, *namesakes) = question[match.start : match.end], match.entities
            if entity.proper:
                others = [each for each in entity.names if each.casefold() != name.casefold()]
                found[name] = [] if namesakes else others[:MOST_ALIASES]
        return found

    return await read_graph(ctx, "names", question, dict[str, list[str]], look_up)


async def entities_known(ctx: Context, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each name that is one entity's in the library, that entity's id and name."""

    def look_up(db: Database) -> dict[str, tuple[str, str]]:
        return {
            name: (match.entities[0].id, match.entities[0].canonical_name)
            for name in names
            for match in entities_in(db, name)
            if match.end - match.start == len(name) and not match.entities[1:]
        }

    return await read_graph(ctx, "entities", names, dict[str, tuple[str, str]], look_up)


async def named_in(ctx: Context, document_id: str, text: str) -> list[Entity]:
    """The entities that some words of a document name, with nothing but their ids and names."""

    def look_up(db: Database) -> list[Entity]:
        return [
            Entity(id=each.id, canonical_name=each.canonical_name, aliases=each.aliases)
            for each in entities_meant(db, document_id, text)
        ]

    return await read_graph(ctx, "named", [document_id, text], list[Entity], look_up)


async def facts_about(
    ctx: Context, name: str, question: str, within: Sequence[str]
) -> list[tuple[str, int, int]]:
    """Where claims name an entity: those that share most with the question, then the earliest."""

    def look_up(db: Database) -> list[tuple[str, int, int]]:
        entities = [each for match in entities_in(db, name, local=True) for each in match.entities]
        names = [Name(each.canonical_name, each.aliases) for each in entities]
        uses = (use for own in uses_of(db, [each.id for each in entities]).values() for use in own)
        own = sorted(
            (u for u in uses if not within or u.document_id in within),
            key=lambda u: u.member.standing,
        )
        claims = (c for u in own for c in claims_by_id(db, u.document_id, u.member.claim_ids))
        words = ((each.document_id, each.claim.evidence) for each in islice(claims, MOST_CLAIMS))
        quotes = {(id, each.start, each.end): each.quote for id, each in words}
        asked = content_terms(question) - content_terms(name)
        best = sorted(quotes, key=lambda at: (-len(asked & content_terms(quotes[at])), at[1]))
        # A claim that rests on a guess at a pronoun would mislead without its passage.
        named = (at for at in best if any(each.is_in(quotes[at]) for each in names))
        return list(islice(named, MOST_FACTS))

    return await read_graph(
        ctx, "facts", [name, question, within], list[tuple[str, int, int]], look_up
    )


async def contradictions_in(
    ctx: Context, spans: Sequence[tuple[str, int, int]]
) -> list[Contradiction]:
    def look_up(db: Database) -> list[Contradiction]:
        return known_contradictions(db, ctx.service(SourceAccess).settings, spans)

    if not spans:
        return []
    return await read_graph(ctx, "contradictions", spans, list[Contradiction], look_up)


async def read_graph(
    ctx: Context,
    kind: str,
    request: Any,
    returns: type[Value],
    look_up: Callable[[Database], Value],
) -> Value:
    def work() -> Value:
        with index.opened(ctx.service(SourceAccess).root) as db:
            return look_up(db)

    return await ctx.typed_effect(kind, request, returns, lambda: asyncio.to_thread(work))
