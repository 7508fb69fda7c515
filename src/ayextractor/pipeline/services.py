"""What a run's effects are performed with, for as long as the run lasts."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from pydantic import SecretStr

from ayextractor.config.settings import Settings
from ayextractor.engine.journal import Event
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.models.llm.gateway import Gateway
from ayextractor.models.llm.routing import routes
from ayextractor.models.llm.usage import calls_in, spent_usd
from ayextractor.pipeline.model_effects import Machine

if TYPE_CHECKING:
    from ayextractor.pipeline.enrichment.library_queries import LibraryReader


@asynccontextmanager
async def services(
    settings: Settings,
    password: SecretStr | None,
    events: Sequence[Event] = (),
    *,
    library: "LibraryReader | None" = None,
) -> AsyncIterator[list[object]]:
    """`events` are those of the run so far: what it spent counts towards its budget."""
    machine = Machine(
        settings.models_dir, settings.read_timeout_seconds, password, settings.gpu_embedding_backend
    )
    async with Gateway(settings, routes(settings), spent_usd(calls_in(events))) as gateway:
        yield [machine, gateway, Embedder(settings, gateway.budget), *filter(None, [library])]
