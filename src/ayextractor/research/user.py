"""Asking the person who attends a run."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ayextractor.engine.context import Context
from ayextractor.engine.controls import UserPrompt


@dataclass(frozen=True)
class UserChannel:
    ask: Callable[[UserPrompt], Awaitable[str | None]]


async def ask_user(ctx: Context, prompt: UserPrompt) -> str | None:
    """Wait for the user's reply. None if the run is unattended, or the user skips the question."""

    async def perform() -> bytes:
        return json.dumps(await ctx.service(UserChannel).ask(prompt)).encode()

    reply: str | None = json.loads(await ctx.effect("user", prompt.model_dump(), perform))
    return reply
