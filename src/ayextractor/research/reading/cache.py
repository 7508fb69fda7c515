"""What was made of a passage in an earlier run, for as long as the user trusts it."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.engine.context import Context
from ayextractor.models.llm.cache import ReplyCache

SECONDS_AN_HOUR = 3600


@dataclass(frozen=True)
class PassageCache:
    ctx: Context
    enabled: bool
    ttl_hours: float

    def get(self, keys: Sequence[Any]) -> list[str | None]:
        """To be called while an effect is performed, as `put` is."""
        oldest = time.time() - self.ttl_hours * SECONDS_AN_HOUR
        return [_fresh(entry, oldest) for entry in self._files.get(self.ctx, keys)]

    def put(self, entries: Sequence[tuple[Any, str]]) -> None:
        self._files.put(self.ctx, [(key, f"{time.time()}\n{text}") for key, text in entries])

    async def recall(self, keys: Sequence[Any]) -> list[str | None]:
        async def look_up() -> bytes:
            return json.dumps(self.get(keys)).encode()

        request = [content_hash(list(keys)), self.enabled, float(self.ttl_hours)]
        found: list[str | None] = json.loads(await self.ctx.effect("recall", request, look_up))
        return found

    async def remember(self, entries: Sequence[tuple[Any, str]]) -> None:
        async def store() -> bytes:
            self.put(entries)
            return b""

        await self.ctx.effect("remember", [content_hash(list(entries)), self.enabled], store)

    @property
    def _files(self) -> ReplyCache:
        settings = self.ctx.service(Settings)
        is_on = self.enabled and settings.cache_enabled
        return ReplyCache(settings.cache_root if is_on else None)


def _fresh(entry: str | None, oldest: float) -> str | None:
    written, _, text = (entry or "").partition("\n")
    try:
        return text if float(written) >= oldest else None
    except ValueError:
        return None
