"""What the built-in clients share: one prompt type, and learning what a model rejects."""

import logging
import re
import time
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from ayextractor.config.llm import Effort
from ayextractor.core.tokens import TOKEN
from ayextractor.models.llm.adapters.responses import translating
from ayextractor.models.llm.client import (
    DEFAULT_MAX_TOKENS,
    ImageInput,
    LLMResponse,
    Message,
    VisionClient,
)
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.schema import Schema, reply_schema, schema_instruction

log = logging.getLogger(__name__)

EFFORT = "a reasoning effort"
NO_KEY = "none"
"""Sent to a server of the user's own, as the SDKs insist on a key."""

# No tokenizer packs two words into a token, so a count below this share means that text is gone.
LEAST_TOKENS_PER_WORD = 0.5


@dataclass(frozen=True)
class ProviderPrompt:
    system: str
    turns: Sequence[Message]
    images: Sequence[ImageInput]
    max_tokens: int
    temperature: float | None
    schema: Schema | None

    @property
    def text(self) -> str:
        return "\n".join([self.system, *(turn.content for turn in self.turns)])

    @property
    def system_with_schema(self) -> str:
        if self.schema is None:
            return self.system
        return f"{self.system}\n\n{schema_instruction(self.schema)}".lstrip()

    def was_cut_to(self, tokens_read: int) -> bool:
        """Whether the server read far less than was sent."""
        words = sum(token.isalnum() for token in TOKEN.findall(self.text))
        return 0 < tokens_read < words * LEAST_TOKENS_PER_WORD


class SDKClient(VisionClient):
    """A client that drops an optional parameter for good once its model has rejected it."""

    OPTIONAL: ClassVar[dict[str, str]] = {}
    """Each parameter that a request can do without, and the words of an error that names it."""

    def __init__(
        self,
        model: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        timeout: float = 300.0,
        effort: Effort = "default",
    ) -> None:
        self.model = model
        self._effort = effort
        self._timeout = timeout
        self._rejected = frozenset([EFFORT] if effort == "default" else [])
        self._has_answered = False
        self._connect(api_key, base_url)

    async def complete_with_vision(
        self,
        messages: Sequence[Message],
        images: Sequence[ImageInput],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float | None = None,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        instructions = [system, *(each.content for each in messages if each.role == "system")]
        prompt = ProviderPrompt(
            system="\n\n".join(filter(None, instructions)),
            turns=[each for each in messages if each.role != "system"],
            images=images,
            max_tokens=max_tokens,
            temperature=temperature,
            schema=reply_schema(response_format) if response_format else None,
        )
        started = time.monotonic()
        response = await self._send_what_is_accepted(prompt)
        return response.model_copy(update={"latency_ms": int((time.monotonic() - started) * 1000)})

    async def check(self) -> None:
        with translating():
            await self._look_up()

    async def list_models(self) -> list[str]:
        with translating():
            return await self._models()

    async def _send_what_is_accepted(self, prompt: ProviderPrompt) -> LLMResponse:
        suspected: frozenset[str] = frozenset()
        while True:
            without = self._rejected | suspected
            try:
                with translating():
                    response = await self._send(prompt, without)
            except ProviderError as error:
                if parameter := self._blamed(error, without):
                    self._drop(parameter)
                elif self._may_be_the_effort(error, without):
                    suspected = frozenset([EFFORT])
                else:
                    raise
            else:
                if suspected:
                    self._drop(EFFORT)
                self._has_answered = True
                return response

    def _blamed(self, error: ProviderError, without: frozenset[str]) -> str | None:
        if error.fault is Fault.REJECTED:
            for parameter, words in self.OPTIONAL.items():
                if parameter not in without and re.search(words, error.detail, re.IGNORECASE):
                    return parameter
        return None

    def _may_be_the_effort(self, error: ProviderError, without: frozenset[str]) -> bool:
        """Servers word this rejection in many ways, so only a call without it can tell."""
        is_named = error.fault is Fault.SERVER and "effort" in error.detail
        is_untried = EFFORT not in without and not self._has_answered
        return is_untried and (error.fault is Fault.REJECTED or is_named)

    def _drop(self, parameter: str) -> None:
        if parameter not in self._rejected:
            route = f"{self.provider_name}:{self.model}"
            log.info("%s rejects %s, so calls go on without it", route, parameter)
            self._rejected |= {parameter}

    @abstractmethod
    def _connect(self, api_key: str | None, base_url: str | None) -> None:
        """Make the SDK's client, with its own retries turned off."""

    @abstractmethod
    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        """Make one request, leaving out the optional parameters that `without` names."""

    @abstractmethod
    async def _look_up(self) -> None:
        """Ask the provider about the model."""

    @abstractmethod
    async def _models(self) -> list[str]:
        """The newest first, where the provider tells."""
