"""What was made of a passage in an earlier run, for as long as the user trusts it."""

from dataclasses import dataclass

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.engine.context import Context
from ayextractor.models.cache import FileCache
from ayextractor.version import __version__

SECONDS_AN_HOUR = 3600


@dataclass(frozen=True)
class PassageCache:
    ctx: Context
    enabled: bool
    ttl_hours: float

    async def recall(self, key: object) -> str | None:
        if not self.enabled:
            return None
        files, age = [content_hash([__version__, key])], self.ttl_hours * SECONDS_AN_HOUR
        return (await self._files.recall(self.ctx, "cached", [key, float(age)], files, age))[0]

    async def remember(self, key: object, text: str) -> None:
        if self.enabled:
            files = {content_hash([__version__, key]): text.encode()}
            await self._files.remember(self.ctx, "remember", key, files)

    @property
    def _files(self) -> FileCache:
        return FileCache(self.ctx.service(Settings), "extractions")
