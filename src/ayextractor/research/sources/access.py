"""What a run reaches its sources with: the library, the fetcher and caches. It is not recorded."""

from dataclasses import dataclass, field
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.models.embeddings.base import Vectors
from ayextractor.research.sources.fetching import Fetcher
from ayextractor.research.sources.locations import check_sources
from ayextractor.research.sources.texts import Original, SourceText
from ayextractor.retrieval.memory import PassageSet


@dataclass
class SourceAccess:
    """The library, and what this process has in memory of the run's documents."""

    root: Path
    settings: Settings
    fetcher: Fetcher
    trusted: bool = True
    """False for a run that someone else made: it may name any path or address."""
    texts: dict[str, SourceText] = field(default_factory=dict)
    downloads: dict[str, Original] = field(default_factory=dict)
    vectors: dict[str, Vectors] = field(default_factory=dict)
    """By passage."""
    indexes: dict[tuple[str, ...], PassageSet] = field(default_factory=dict)
    """By the documents that they hold."""
    outages: dict[str, str] = field(default_factory=dict)
    """Why a service is not asked again in this run."""

    def check_allowed(self, source: str) -> None:
        if not self.trusted and source not in check_sources([], self.settings):
            raise EffectFailed(
                f"the run was imported, so it reaches {source} only if RESEARCH_SOURCES names it"
            )


async def checked_sources(ctx: Context, names: list[str]) -> list[str]:
    """For the names of a swap. Whether a path exists depends on the machine, so it is an effect."""

    async def perform() -> list[str]:
        try:
            return check_sources(names, ctx.service(SourceAccess).settings)
        except ConfigurationError as error:
            raise EffectFailed(str(error)) from error

    return await ctx.typed_effect("sources", names, list[str], perform)
