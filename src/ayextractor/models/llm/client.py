"""The interface that every provider's client offers, and what passes through it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from ayextractor.core.models.base import Frozen
from ayextractor.models.llm.errors import Fault, ProviderError

DEFAULT_MAX_TOKENS = 4096

StopReason = Literal["end", "length", "context", "refusal", "invalid"]
"""Why a reply ended: it is whole, it met the output limit, the context was full, it was refused,
or the provider says not to use it."""


class Message(Frozen):
    role: Literal["user", "assistant", "system"]
    content: str


class ImageInput(Frozen):
    data: bytes = Field(repr=False)
    media_type: str
    source_id: str | None = None


class LLMResponse(Frozen):
    """A reply, in the same terms from any provider."""

    content: str
    model: str
    provider: str
    input_tokens: int = 0
    """The whole prompt, with the tokens read from or written to the provider's cache."""
    output_tokens: int = 0
    """All that is billed as output, reasoning included."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    latency_ms: int = 0
    stop_reason: StopReason = "end"
    stop_detail: str = ""
    """The provider's own words on a refusal or an early end."""
    raw_response: Any = Field(default=None, repr=False, exclude=True)


class BaseLLMClient(ABC):
    """One model of one provider. A call is one attempt, and fails with `ProviderError`.

    Token counts that the provider leaves out are reported as 0.
    """

    @property
    @abstractmethod
    def provider_name(self) -> str: ...

    @property
    def supports_vision(self) -> bool:
        return False

    @abstractmethod
    async def complete(
        self,
        messages: Sequence[Message],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float | None = None,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        """Continue a conversation; with `response_format`, in JSON of that shape."""

    async def complete_with_vision(
        self,
        messages: Sequence[Message],
        images: Sequence[ImageInput],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float | None = None,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        """Like `complete`, with images attached to the last message."""
        raise ProviderError(Fault.REJECTED, "the model cannot read images")

    async def check(self) -> None:
        """Prove, at no cost, that the key and the model are good, where a provider has a way."""
        return

    async def list_models(self) -> list[str]:
        """The models on offer, at no cost, where a provider has a way."""
        return []

    async def aclose(self) -> None:
        """Release connections."""
        return


class VisionClient(BaseLLMClient):
    """A client to which a call without images is one with none."""

    @property
    def supports_vision(self) -> bool:
        return True

    async def complete(
        self,
        messages: Sequence[Message],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float | None = None,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        return await self.complete_with_vision(
            messages, (), system, max_tokens, temperature, response_format
        )
