"""Putting a question to an agent's model: whole if it fits, and in parts if it does not."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from ayextractor.config.llm import Effort
from ayextractor.config.settings import setting
from ayextractor.core.models.base import Frozen
from ayextractor.core.wording import counted
from ayextractor.engine.context import Context
from ayextractor.models.llm.gateway import CallFailed, Gateway, Request, TooLong
from ayextractor.pipeline.prompting.templates import with_corpus_context

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Reply = TypeVar("Reply", bound=BaseModel)

MOST_LOSSES = 3
"""After this many parts are lost, size is not the cause, and more splitting only costs money."""

Briefing = Callable[[Request], str]

_briefing: ContextVar[Briefing | None] = ContextVar("briefing", default=None)
_NUMBER = re.compile(r"\d{1,9}")


class ModelConfig(Frozen):
    """What a model's answers depend on, so that a change of it is a change of the step."""

    route: str = Field(title="Model", description="A provider and a model, as in ollama:llama3.2.")
    prompt_hash: str = Field(json_schema_extra={"readOnly": True})
    llm_effort: Effort = setting("llm_effort", title="Reasoning effort")
    llm_default_temperature: float | None = setting("llm_default_temperature", title="Temperature")
    llm_max_tokens_per_agent: int = setting(
        "llm_max_tokens_per_agent", title="Longest reply, in tokens"
    )


def numbers_from(value: Any) -> list[int]:
    return [int(digits) for digits in _NUMBER.findall(str(value))]


Numbers = Annotated[list[int], BeforeValidator(numbers_from)]
"""Item numbers in a reply, however they are written: 3, "3", "[3]" or "S3"."""
Number = Annotated[int, BeforeValidator(lambda value: [*numbers_from(value), 0][0])]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text.strip()


Text = Annotated[str, AfterValidator(_not_blank)]


def or_else(default: str, choices: Any) -> BeforeValidator:
    """Read a label outside a `Literal` as the default: it is not worth losing the item over."""
    return BeforeValidator(lambda value: value if value in get_args(choices) else default)


async def ask(ctx: Context, request: Request, returns: type[Reply]) -> Reply:
    gateway, briefing = ctx.service(Gateway), _briefing.get()
    if briefing and (known := briefing(request)):
        try:
            return await gateway.ask(ctx, with_corpus_context(request, known), returns)
        except TooLong:
            ctx.warn(f"the {request.agent}'s model had no room for what the library knows")
    return await gateway.ask(ctx, request, returns)


def is_briefed() -> bool:
    return _briefing.get() is not None


@contextmanager
def briefed(briefing: Briefing | None) -> Iterator[None]:
    """Add what the library knows to each question that is asked in this block."""
    token = _briefing.set(briefing)
    try:
        yield
    finally:
        _briefing.reset(token)


@dataclass
class Parts(Generic[Item, Answer]):
    answers: list[Answer] = field(default_factory=list)
    lost: list[tuple[Sequence[Item], str]] = field(default_factory=list)
    """The items that got no answer, with the reason."""

    def report(self, ctx: Context, label: str, unit: str) -> None:
        for cause in sorted({cause for _, cause in self.lost}):
            count = sum(len(items) for items, own in self.lost if own == cause)
            ctx.missing(f"{label}: {counted(count, unit)} not read: {cause}")


async def in_parts(
    items: Sequence[Item], work: Callable[[Sequence[Item]], Awaitable[Answer]]
) -> Parts[Item, Answer]:
    """Work on all the items at once, halving whatever is too long. Answers keep their order."""
    parts: Parts[Item, Answer] = Parts()
    pending = [items]
    while pending:
        part = pending.pop()
        try:
            parts.answers.append(await work(part))
        except CallFailed as error:
            half = len(part) // 2
            if isinstance(error, TooLong) and half and len(parts.lost) < MOST_LOSSES:
                pending += [part[half:], part[:half]]
            else:
                parts.lost.append((part, str(error)))
    return parts
