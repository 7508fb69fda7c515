"""Google's Gemini API."""

from typing import Any, ClassVar

import httpx
from google import genai
from google.genai import types

from ayextractor.models.llm.adapters.base import (
    EFFORT,
    NO_KEY,
    ProviderPrompt,
    SDKClient,
)
from ayextractor.models.llm.adapters.responses import (
    count_at,
    dig,
    list_at,
    successful_body,
    text_at,
)
from ayextractor.models.llm.client import LLMResponse, StopReason
from ayextractor.models.llm.errors import Fault, ProviderError

_LEVEL = "thinking_level"
# Models before Gemini 3 take a number of tokens instead of a level.
_THINKING_BUDGETS = {"low": 1024, "medium": 8192, "high": 24576}
_FILTERS = "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR"
_STOP_REASONS: dict[str, StopReason] = {
    "": "end",
    "STOP": "end",
    "MAX_TOKENS": "length",
    "CONTINUATION": "length",
    **dict.fromkeys(_FILTERS.split(), "refusal"),
}


class GoogleClient(SDKClient):
    provider_name = "google"
    OPTIONAL: ClassVar[dict[str, str]] = {
        "temperature": "temperature",
        _LEVEL: "thinking",
        EFFORT: "thinking|budget",
        "response_json_schema": "schema|json mode|response_?mime_?type",
        "system_instruction": "(system|developer).?instruction",
    }

    def _connect(self, api_key: str | None, base_url: str | None) -> None:
        # Left to choose, the SDK takes one of three HTTP libraries, each with errors of its own.
        self._http = httpx.AsyncClient()
        self._sdk = genai.Client(
            vertexai=False,
            api_key=api_key or (NO_KEY if base_url else None),
            http_options=types.HttpOptions(
                base_url=base_url,
                timeout=int(self._timeout * 1000),
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=self._http,
            ),
        )

    async def aclose(self) -> None:
        await self._http.aclose()
        self._sdk.close()

    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        config = types.GenerateContentConfig(
            max_output_tokens=prompt.max_tokens,
            temperature=None if "temperature" in without else prompt.temperature,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            # Each continuation is billed, and would pass the limit that the budget reserved.
            automatic_continuation=False,
            should_return_http_response=True,
        )
        if EFFORT not in without:
            config.thinking_config = (
                types.ThinkingConfig(thinking_budget=_THINKING_BUDGETS[self._effort])
                if _LEVEL in without
                else types.ThinkingConfig(thinking_level=types.ThinkingLevel(self._effort))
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
        if finish == "PUP_LIMITED_DISABLED":
            raise ProviderError(Fault.BARRED, finish)
        stop = "refusal" if blocked else _STOP_REASONS.get(finish.removeprefix("IMAGE_"), "invalid")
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

    async def _models(self) -> list[str]:
        names = [
            (model.name or "").removeprefix("models/")
            async for model in await self._sdk.aio.models.list()
            if "generateContent" in (model.supported_actions or ())
        ]
        return sorted(names, key=lambda name: (name.startswith("gemini"), name), reverse=True)
