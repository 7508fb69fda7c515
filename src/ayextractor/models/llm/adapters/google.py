"""Google's Gemini API."""

from typing import Any, ClassVar

import httpx
from google import genai
from google.genai import errors, types

from ayextractor.models.llm.adapters.base import (
    DEFAULT_TIMEOUT_SECONDS,
    NO_KEY,
    ProviderPrompt,
    SDKClient,
)
from ayextractor.models.llm.adapters.transport import transport_error
from ayextractor.models.llm.adapters.wire import (
    count_at,
    dig,
    list_at,
    status_error,
    successful_body,
    text_at,
)
from ayextractor.models.llm.client import LLMResponse, StopReason
from ayextractor.models.llm.errors import ProviderError

_FILTERS = ("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")


class GoogleClient(SDKClient):
    OPTIONAL: ClassVar[dict[str, str]] = {
        "temperature": "temperature",
        "response_json_schema": "schema|json mode|response_?mime_?type",
        "system_instruction": "(system|developer).?instruction",
    }

    def __init__(
        self,
        model: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        super().__init__(model)
        # Left to choose, the SDK takes one of three HTTP libraries, each with errors of its own.
        self._http = httpx.AsyncClient()
        self._sdk = genai.Client(
            vertexai=False,
            api_key=api_key or (NO_KEY if base_url else None),
            http_options=types.HttpOptions(
                base_url=base_url,
                timeout=int(timeout * 1000),
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=self._http,
            ),
        )

    @property
    def provider_name(self) -> str:
        return "google"

    async def aclose(self) -> None:
        await self._http.aclose()
        self._sdk.close()

    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        config = types.GenerateContentConfig(
            max_output_tokens=prompt.max_tokens,
            temperature=None if "temperature" in without else prompt.temperature,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            should_return_http_response=True,
        )
        system = prompt.system_with_schema
        if prompt.schema and "response_json_schema" not in without:
            system = prompt.system
            config.response_mime_type = "application/json"
            config.response_json_schema = prompt.schema
        parts = [[types.Part(text=turn.content)] for turn in prompt.turns]
        parts[-1][:0] = [
            types.Part.from_bytes(data=image.data, mime_type=image.media_type)
            for image in prompt.images
        ]
        if system and "system_instruction" in without:
            parts[0].insert(0, types.Part(text=system))
        elif system:
            config.system_instruction = system
        contents: list[Any] = [
            types.Content(role="model" if turn.role == "assistant" else "user", parts=own)
            for turn, own in zip(prompt.turns, parts, strict=True)
        ]
        reply = await self._sdk.aio.models.generate_content(
            model=self.model, contents=contents, config=config
        )
        text = reply.sdk_http_response.body if reply.sdk_http_response else None
        return self._response(successful_body(text or ""))

    def _response(self, body: dict[str, Any]) -> LLMResponse:
        parts = list_at(body, "candidates", 0, "content", "parts")
        finish = text_at(body, "candidates", 0, "finishReason")
        blocked = text_at(body, "promptFeedback", "blockReason")
        stop: StopReason = "length" if finish == "MAX_TOKENS" else "end"
        if blocked or finish.removeprefix("IMAGE_") in _FILTERS:
            stop = "refusal"
        usage = body.get("usageMetadata")
        thoughts = count_at(usage, "thoughtsTokenCount")
        return LLMResponse(
            content="".join(text_at(part, "text") for part in parts if not dig(part, "thought")),
            model=text_at(body, "modelVersion") or self.model,
            provider=self.provider_name,
            input_tokens=count_at(usage, "promptTokenCount"),
            output_tokens=count_at(usage, "candidatesTokenCount") + thoughts,
            cache_read_tokens=count_at(usage, "cachedContentTokenCount"),
            stop_reason=stop,
            stop_detail=blocked or ("" if finish in ("STOP", "MAX_TOKENS") else finish),
            raw_response=body,
        )

    async def _look_up(self) -> None:
        await self._sdk.aio.models.get(model=self.model)

    def _translate(self, error: Exception) -> ProviderError | None:
        if isinstance(error, errors.APIError):
            return status_error(error.code, error.details, getattr(error.response, "headers", {}))
        return transport_error(error)
