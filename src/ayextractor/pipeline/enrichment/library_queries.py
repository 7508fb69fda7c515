"""What an analysis may ask of the library's other documents. Each answer is an effect."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import TypeAdapter

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable, StorageError
from ayextractor.core.models import Claim
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.related import Disagreement
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.pipeline.enrichment.background import (
    Background,
    background_of,
    disagreements,
)
from ayextractor.pipeline.enrichment.cited_documents import CitedDocument, cited_in
from ayextractor.retrieval.context.builder import build_context
from ayextractor.retrieval.context.models import RAGContext
from ayextractor.retrieval.context.scope import scoped

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class LibraryReader:
    """A run's way to its library. It never shows the run's own document, in any version."""

    root: Path
    settings: Settings
    document_id: str

    async def ask(self, question: "LibraryQuery[Any]") -> bytes:
        try:
            answer = await asyncio.to_thread(question.answer, self)
        except (ModelUnavailable, StorageError) as error:
            raise EffectFailed(f"the library was not consulted: {error}") from error
        return question.ANSWER.dump_json(answer)


class LibraryQuery(Frozen, Generic[Answer]):
    ANSWER: ClassVar[TypeAdapter[Any]]

    def answer(self, reader: LibraryReader) -> Answer:
        raise NotImplementedError


class WhoAre(LibraryQuery[Background]):
    ANSWER = TypeAdapter(Background)
    names: list[str]

    def answer(self, reader: LibraryReader) -> Background:
        with scoped(reader.root, reader.settings, None, [reader.document_id]) as scope:
            return background_of(scope, self.names)


class WhatIsCited(LibraryQuery[list[CitedDocument]]):
    ANSWER = TypeAdapter(list[CitedDocument])
    text: str
    title: str

    def answer(self, reader: LibraryReader) -> list[CitedDocument]:
        with scoped(reader.root, reader.settings, None, [reader.document_id]) as scope:
            return cited_in(scope, self.text, self.title)


class WhoDisagrees(LibraryQuery[list[Disagreement]]):
    ANSWER = TypeAdapter(list[Disagreement])
    claims: dict[str, list[Claim]]
    """By the name of their subject."""

    def answer(self, reader: LibraryReader) -> list[Disagreement]:
        with scoped(reader.root, reader.settings, None, [reader.document_id]) as scope:
            return disagreements(scope, self.claims)


class WhatIsKnown(LibraryQuery[RAGContext]):
    ANSWER = TypeAdapter(RAGContext)
    query: str

    def answer(self, reader: LibraryReader) -> RAGContext:
        return build_context(reader.root, self.query, reader.settings, None, [reader.document_id])


async def consult(
    ctx: Context, question: LibraryQuery[Answer], settings: Any = None
) -> Answer | None:
    """None if the library cannot be read, which leaves the run degraded.

    `settings` are those that the answer depends on.
    """

    async def perform() -> bytes:
        try:
            reader = ctx.service(LibraryReader)
        except LookupError:
            raise EffectFailed("the library was not consulted: this run cannot reach it") from None
        return await reader.ask(question)

    request = [type(question).__name__, question.model_dump(mode="json"), settings]
    try:
        answer: Answer = question.ANSWER.validate_json(
            await ctx.effect("library", request, perform)
        )
    except EffectFailed as error:
        ctx.missing(str(error))
        return None
    return answer
