"""Anthropic's Messages API."""

import base64
from typing import Any, ClassVar

import anthropic

from ayextractor.models.llm.adapters.base import (
    EFFORT,
    NO_KEY,
    ProviderPrompt,
    SDKClient,
)
from ayextractor.models.llm.adapters.responses import (
    count_at,
    list_at,
    successful_body,
    text_at,
)
from ayextractor.models.llm.client import ImageInput, LLMResponse, StopReason

OWN_URL = "https://api.anthropic.com"

_STOP_REASONS: dict[str, StopReason] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "context",
    "refusal": "refusal",
    "schema_enforcement_failed": "invalid",
    "pause_turn": "invalid",
}


class AnthropicClient(SDKClient):
    """Sends no temperature: the SDK has no such parameter."""

    provider_name = "anthropic"
    OPTIONAL: ClassVar[dict[str, str]] = {
        EFFORT: "effort",
        "output_config": "output.(config|format)|structured output|schema|grammar",
    }

    def _connect(self, api_key: str | None, base_url: str | None) -> None:
        self._sdk = anthropic.AsyncAnthropic(
            api_key=api_key or (NO_KEY if base_url else None),
            base_url=base_url or OWN_URL,
            timeout=self._timeout,
            max_retries=0,
            open_telemetry=False,
        )
        self._messages = self._sdk.messages.with_raw_response

    async def aclose(self) -> None:
        await self._sdk.close()

    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        output: dict[str, Any] = {} if EFFORT in without else {"effort": self._effort}
        system = prompt.system_with_schema
        if prompt.schema and "output_config" not in without:
            system = prompt.system
            schema = anthropic.transform_schema(prompt.schema)
            output["format"] = {"type": "json_schema", "schema": schema}
        options: dict[str, Any] = {"output_config": output} if output else {}
        if system:
            # An agent's instructions are the same in each of its calls.
            options["system"] = [
                {"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}
            ]
        messages: list[Any] = [turn.model_dump() for turn in prompt.turns]
        if prompt.images:
            text = {"type": "text", "text": messages[-1]["content"]}
            messages[-1]["content"] = [*map(_image, prompt.images), text]
        reply = await self._messages.create(
            model=self.model,
            max_tokens=prompt.max_tokens,
            messages=messages,
            # Without a timeout of its own, the SDK refuses a call with a high output limit.
            timeout=self._timeout,
            **options,
        )
        return self._response(successful_body(reply.http_response.text))

    def _response(self, body: dict[str, Any]) -> LLMResponse:
        usage = body.get("usage")
        ended = text_at(body, "stop_reason")
        stop = _STOP_REASONS.get(ended, "end")
        read = count_at(usage, "cache_read_input_tokens")
        written = count_at(usage, "cache_creation_input_tokens")
        return LLMResponse(
            content="".join(text_at(block, "text") for block in list_at(body, "content")),
            model=text_at(body, "model") or self.model,
            provider=self.provider_name,
            input_tokens=count_at(usage, "input_tokens") + read + written,
            output_tokens=count_at(usage, "output_tokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
            stop_reason=stop,
            stop_detail=text_at(body, "stop_details", "explanation") or ended * (stop == "invalid"),
            raw_response=body,
        )

    async def _look_up(self) -> None:
        reply = await self._sdk.models.with_raw_response.retrieve(self.model)
        successful_body(reply.http_response.text)

    async def _models(self) -> list[str]:
        return [model.id async for model in self._sdk.models.list()]


def _image(image: ImageInput) -> dict[str, Any]:
    data = base64.b64encode(image.data).decode()
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": image.media_type, "data": data},
    }
