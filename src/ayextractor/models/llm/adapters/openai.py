"""OpenAI, and any server that speaks Chat Completions."""

import base64
import re
from typing import Any, ClassVar

import openai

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
from ayextractor.models.llm.client import ImageInput, LLMResponse, StopReason
from ayextractor.models.llm.errors import Fault, ProviderError

OWN_HOST = "api.openai.com"
OLLAMA_FINGERPRINT = "fp_ollama"
SMALLEST_OLLAMA_CONTEXT = 2048
SCHEMA_NAME_LENGTH = 64

_LIMIT_NAME = "the usual name of the output limit"
_STOP_REASONS: dict[str, StopReason] = {"length": "length", "content_filter": "refusal"}
_INTERRUPTED = ("error", "abort", "insufficient_system_resource")


class OpenAIClient(SDKClient):
    provider_name = "openai"
    OPTIONAL: ClassVar[dict[str, str]] = {
        "temperature": "temperature",
        _LIMIT_NAME: "(?s)^(?=.*max_(completion_)?tokens).*(support|unknown|unrecog|permitted)",
        EFFORT: "reasoning.effort",
        "json_schema": "response_format|json_schema|structured output",
        "json_object": "response_format|json_object",
    }

    def _connect(self, api_key: str | None, base_url: str | None) -> None:
        self._sdk = openai.AsyncOpenAI(
            api_key=api_key or (NO_KEY if base_url else None),
            base_url=base_url or f"https://{OWN_HOST}/v1",
            timeout=self._timeout,
            max_retries=0,
        )
        self._completions = self._sdk.chat.completions.with_raw_response
        self._is_openai = self._sdk.base_url.host == OWN_HOST

    async def aclose(self) -> None:
        await self._sdk.close()

    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        # Some compatible servers ignore the newer name, and then write without any limit.
        newer = self._is_openai != (_LIMIT_NAME in without)
        options: dict[str, Any] = {
            "max_completion_tokens" if newer else "max_tokens": prompt.max_tokens
        }
        if EFFORT not in without:
            options["reasoning_effort"] = self._effort
        if prompt.temperature is not None and "temperature" not in without:
            options["temperature"] = prompt.temperature
        system = prompt.system
        if prompt.schema and "json_schema" not in without:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", prompt.schema["title"])[:SCHEMA_NAME_LENGTH]
            options["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": name, "strict": True, "schema": prompt.schema},
            }
        elif prompt.schema:
            system = prompt.system_with_schema
            if "json_object" not in without:
                options["response_format"] = {"type": "json_object"}
        reply = await self._completions.create(
            model=self.model, messages=_messages(system, prompt), **options
        )
        return self._response(successful_body(reply.http_response.text), prompt)

    def _response(self, body: dict[str, Any], prompt: ProviderPrompt) -> LLMResponse:
        message = dig(body, "choices", 0, "message")
        finish = text_at(body, "choices", 0, "finish_reason")
        if finish in _INTERRUPTED:
            reason = text_at(body, "choices", 0, "error", "message")
            raise ProviderError(Fault.SERVER, reason or f"the reply ended with {finish}")
        usage = body.get("usage")
        read = count_at(usage, "prompt_tokens")
        stop = _STOP_REASONS.get(finish, "end")
        detail = finish if stop == "refusal" else text_at(body, "message")
        if refusal := text_at(message, "refusal"):
            stop, detail = "refusal", refusal
        elif body.get("system_fingerprint") == OLLAMA_FINGERPRINT and _was_cut(prompt, read):
            stop = "context"
            detail = f"Ollama cut the prompt to {read} tokens; the provider ollama makes room"
        parts = [part for part in list_at(message, "content") if dig(part, "type") == "text"]
        return LLMResponse(
            content=text_at(message, "content") or "".join(text_at(p, "text") for p in parts),
            model=text_at(body, "model") or self.model,
            provider=self.provider_name,
            input_tokens=read,
            output_tokens=count_at(usage, "completion_tokens"),
            cache_read_tokens=count_at(usage, "prompt_tokens_details", "cached_tokens"),
            cache_write_tokens=count_at(usage, "prompt_tokens_details", "cache_write_tokens"),
            stop_reason=stop,
            stop_detail=detail,
            raw_response=body,
        )

    async def _look_up(self) -> None:
        # Few compatible servers can look up one model, but all can list them.
        listed = await self._listed()
        served = [text_at(model, "id") for model in listed]
        # llama.cpp lists its one model under a file name, and answers to any name.
        any_name = dig(listed, 0, "owned_by") == "llamacpp" and len(served) == 1
        if not any_name and not {self.model, f"{self.model}:latest"} & set(served):
            raise ProviderError(Fault.NO_MODEL, f"the server offers {', '.join(sorted(served))}")

    async def _models(self) -> list[str]:
        listed = sorted(await self._listed(), key=lambda model: -count_at(model, "created"))
        return [text_at(model, "id") for model in listed]

    async def _listed(self) -> list[Any]:
        reply = await self._sdk.models.with_raw_response.list()
        return list_at(successful_body(reply.http_response.text), "data")


def _was_cut(prompt: ProviderPrompt, read: int) -> bool:
    """Ollama cuts a prompt to exactly its context, whose default sizes are powers of two."""
    return prompt.was_cut_to(read) or (read >= SMALLEST_OLLAMA_CONTEXT and read.bit_count() == 1)


def _messages(system: str, prompt: ProviderPrompt) -> list[Any]:
    """Put the instructions first: OpenAI caches a prefix that calls have in common."""
    messages: list[dict[str, Any]] = [{"role": "system", "content": system}] if system else []
    messages += [turn.model_dump() for turn in prompt.turns]
    if prompt.images:
        text = {"type": "text", "text": messages[-1]["content"]}
        messages[-1]["content"] = [*map(_image, prompt.images), text]
    return messages


def _image(image: ImageInput) -> dict[str, Any]:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
