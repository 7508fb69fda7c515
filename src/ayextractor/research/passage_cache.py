"""What was made of a passage in an earlier run, for as long as the user trusts it."""

import time
from dataclasses import dataclass

from ayextractor.config.settings import Settings
from ayextractor.engine.context import Context
from ayextractor.models.llm.cache import ReplyCache
from ayextractor.version import __version__

SECONDS_AN_HOUR = 3600


@dataclass(frozen=True)
class PassageCache:
    ctx: Context
    enabled: bool
    ttl_hours: float

    async def recall(self, key: object) -> str | None:
        async def look_up() -> bytes:
            oldest = time.time() - self.ttl_hours * SECONDS_AN_HOUR
            (entry,) = self._files.get(self.ctx, [[__version__, key]])
            return (_fresh(entry, oldest) or "").encode()

        if not self.enabled:
            return None
        found = await self.ctx.effect("recall", [key, float(self.ttl_hours)], look_up)
        return found.decode() or None

    async def remember(self, key: object, text: str) -> None:
        async def store() -> bytes:
            self._files.put(self.ctx, [([__version__, key], f"{time.time()}\n{text}")])
            return b""

        if self.enabled:
            await self.ctx.effect("remember", key, store)

    @property
    def _files(self) -> ReplyCache:
        settings = self.ctx.service(Settings)
        return ReplyCache(settings.cache_root if settings.cache_enabled else None)


def _fresh(entry: str | None, oldest: float) -> str | None:
    written, _, text = (entry or "").partition("\n")
    try:
        return text if float(written) >= oldest else None
    except ValueError:
        return None
