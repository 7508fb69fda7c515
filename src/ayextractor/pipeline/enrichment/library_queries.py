"""What an analysis may ask of the library's other documents. Each answer is an effect."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable, StorageError
from ayextractor.core.models import Claim, Contradiction
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.library.scope import scoped
from ayextractor.pipeline.enrichment.background import Background, background_of, disagreements
from ayextractor.pipeline.enrichment.cited_documents import CitedDocument, cited_in
from ayextractor.retrieval.context.builder import build_context
from ayextractor.retrieval.context.models import RAGContext

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class LibraryQuery(Generic[Answer]):
    """A method of `LibraryReader` with its arguments, to be called where the library is."""

    method: Callable[..., Answer]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class LibraryReader:
    """A run's way to its library. It never shows the run's own document, in any version."""

    root: Path
    settings: Settings
    document_id: str

    async def ask(self, question: LibraryQuery[Any]) -> bytes:
        try:
            return to_json(await asyncio.to_thread(question.method, self, *question.arguments))
        except (ModelUnavailable, StorageError) as error:
            raise EffectFailed(f"the library was not consulted: {error}") from error

    def what_is_shared(self, names: list[str]) -> Background:
        return self._scoped(background_of, names)

    def what_is_cited(self, text: str, title: str) -> list[CitedDocument]:
        return self._scoped(cited_in, text, title)

    def who_disagrees(self, claims: dict[str, list[Claim]]) -> list[Contradiction]:
        return self._scoped(disagreements, claims)

    def what_is_known(self, query: str) -> RAGContext:
        return build_context(self.root, query, self.settings, None, [self.document_id])

    def _scoped(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        with scoped(self.root, self.settings, None, [self.document_id]) as scope:
            return function(scope, *arguments)


async def consult(
    ctx: Context, method: Callable[..., Answer], *arguments: Any, settings: Any = None
) -> Answer | None:
    """None if the library cannot be read, which leaves the run degraded.

    `settings` are those that the answer depends on.
    """

    async def perform() -> bytes:
        try:
            reader = ctx.service(LibraryReader)
        except LookupError:
            raise EffectFailed("the library was not consulted: this run cannot reach it") from None
        return await reader.ask(LibraryQuery(method, arguments))

    request = [method.__name__, to_jsonable_python(arguments), settings]
    returns: TypeAdapter[Answer] = TypeAdapter(get_type_hints(method)["return"])
    try:
        return returns.validate_json(await ctx.effect("library", request, perform))
    except EffectFailed as error:
        ctx.missing(str(error))
        return None
