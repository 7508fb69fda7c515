"""What the built-in clients share: one prompt type, and learning what a model rejects."""

import logging
import re
import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from ayextractor.core.tokens import TOKEN
from ayextractor.models.llm.client import (
    DEFAULT_MAX_TOKENS,
    DEFAULT_TEMPERATURE,
    BaseLLMClient,
    ImageInput,
    LLMResponse,
    Message,
)
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.schema import Schema, reply_schema, schema_instruction

log = logging.getLogger(__name__)

DEFAULT_TIMEOUT_SECONDS = 300.0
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
    temperature: float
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


class SDKClient(BaseLLMClient):
    """A client that drops an optional parameter for good once its model has rejected it."""

    OPTIONAL: ClassVar[dict[str, str]] = {}
    """Each parameter that a request can do without, and the words of an error that names it."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._rejected: frozenset[str] = frozenset()

    @property
    def supports_vision(self) -> bool:
        return True

    async def complete(
        self,
        messages: Sequence[Message],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float = DEFAULT_TEMPERATURE,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        return await self.complete_with_vision(
            messages, (), system, max_tokens, temperature, response_format
        )

    async def complete_with_vision(
        self,
        messages: Sequence[Message],
        images: Sequence[ImageInput],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float = DEFAULT_TEMPERATURE,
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
        with self._translating():
            await self._look_up()

    async def _send_what_is_accepted(self, prompt: ProviderPrompt) -> LLMResponse:
        while True:
            without = self._rejected
            try:
                with self._translating():
                    return await self._send(prompt, without)
            except ProviderError as error:
                parameter = self._blamed(error, without)
                if parameter is None:
                    raise
                if parameter not in self._rejected:
                    route = f"{self.provider_name}:{self.model}"
                    log.info("%s rejects %s, so calls go on without it", route, parameter)
                    self._rejected |= {parameter}

    def _blamed(self, error: ProviderError, without: frozenset[str]) -> str | None:
        if error.fault is Fault.REJECTED:
            for parameter, words in self.OPTIONAL.items():
                if parameter not in without and re.search(words, error.detail, re.IGNORECASE):
                    return parameter
        return None

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if translated := self._translate(error):
                # The SDK's error holds the request and its key, so it stays out of tracebacks.
                raise translated from None
            raise

    @abstractmethod
    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        """Make one request, leaving out the optional parameters that `without` names."""

    @abstractmethod
    async def _look_up(self) -> None:
        """Ask the provider about the model."""

    @abstractmethod
    def _translate(self, error: Exception) -> ProviderError | None:
        """Put an error of the SDK in the shared terms; None for any other."""
