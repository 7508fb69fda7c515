"""Ollama, through its native endpoint: the only one that can set the size of the context."""

import asyncio
import math
from typing import Any

import ollama

from ayextractor.core.tokens import estimate_tokens
from ayextractor.models.llm.adapters.base import EFFORT, ProviderPrompt, SDKClient
from ayextractor.models.llm.client import LLMResponse, StopReason
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.request import IMAGE_TOKENS

SMALLEST_CONTEXT = 4096
LEAST_ROOM_TO_ANSWER = 256
# Small models have small vocabularies, and need more tokens than the local estimate.
TOKENIZER_MARGIN = 1.3


class OllamaClient(SDKClient):
    provider_name = "ollama"

    def _connect(self, api_key: str | None, base_url: str | None) -> None:
        headers = {"authorization": f"Bearer {api_key}"} if api_key else None
        self._sdk = ollama.AsyncClient(base_url, timeout=self._timeout, headers=headers)
        self._facts: ollama.ShowResponse | None = None
        self._looking_up = asyncio.Lock()
        self._context = SMALLEST_CONTEXT

    @property
    def supports_vision(self) -> bool:
        """True until the server, on the first call or check, says otherwise."""
        capabilities = self._facts.capabilities if self._facts else None
        return not capabilities or "vision" in capabilities

    async def aclose(self) -> None:
        await self._sdk.close()  # type: ignore[no-untyped-call]

    async def _send(self, prompt: ProviderPrompt, without: frozenset[str]) -> LLMResponse:
        await self._look_up()
        if prompt.images and not self.supports_vision:
            raise ProviderError(Fault.REJECTED, "the model cannot read images")
        context, room = self._fit(prompt)
        # `format` only constrains the output; the model learns what the fields mean from the text.
        system = prompt.system_with_schema
        messages = [ollama.Message(role="system", content=system)] if system else []
        messages += [ollama.Message(role=turn.role, content=turn.content) for turn in prompt.turns]
        messages[-1].images = [ollama.Image(value=image.data) for image in prompt.images] or None
        options: dict[str, Any] = {"num_ctx": context, "num_predict": room}
        if prompt.temperature is not None:
            options["temperature"] = prompt.temperature
        reply = await self._sdk.chat(
            self.model,
            messages,
            format=prompt.schema,
            think=None if EFFORT in without else self._think(),
            options=options,
        )
        if reply.done is False:
            raise ProviderError(Fault.SERVER, "the reply broke off")
        read, written = reply.prompt_eval_count or 0, reply.eval_count or 0
        stop: StopReason = "length" if reply.done_reason == "length" else "end"
        detail = ""
        if prompt.was_cut_to(read) or read >= context:
            stop, detail = "context", f"Ollama kept only {read} tokens of the prompt"
        elif read + written > context or (stop == "length" and room < prompt.max_tokens):
            stop, detail = "context", f"the answer outgrew the context of {context} tokens"
        return LLMResponse(
            content=reply.message.content or "",
            model=reply.model or self.model,
            provider=self.provider_name,
            input_tokens=read,
            output_tokens=written,
            stop_reason=stop,
            stop_detail=detail,
            raw_response=reply,
        )

    def _think(self) -> Any:
        """gpt-oss takes a level and cannot stop thinking. Other models think in full or not."""
        if not self._facts or "thinking" not in (self._facts.capabilities or ()):
            return None
        has_levels = (self._facts.modelinfo or {}).get("general.architecture") == "gptoss"
        return self._effort if has_levels else self._effort != "low"

    def _fit(self, prompt: ProviderPrompt) -> tuple[int, int]:
        """Choose the size of the context, and how much of it the answer may take."""
        texts = [prompt.system_with_schema, *(turn.content for turn in prompt.turns)]
        needed = math.ceil(sum(map(estimate_tokens, texts)) * TOKENIZER_MARGIN)
        needed += IMAGE_TOKENS * len(prompt.images)
        limit = self._context_limit()
        if limit and limit - needed < min(prompt.max_tokens, LEAST_ROOM_TO_ANSWER):
            raise ProviderError(Fault.TOO_LONG, f"about {needed} tokens, and it holds {limit}")
        # Ollama loads the model again whenever the size changes, so it doubles and never shrinks.
        while self._context < needed + prompt.max_tokens:
            self._context *= 2
        context = min(self._context, limit or self._context)
        return context, min(prompt.max_tokens, context - needed)

    def _context_limit(self) -> int | None:
        facts = (self._facts.modelinfo if self._facts else None) or {}
        limit = facts.get(f"{facts.get('general.architecture')}.context_length")
        return limit if isinstance(limit, int) else None

    async def _look_up(self) -> None:
        async with self._looking_up:
            if self._facts is None:
                self._facts = await self._sdk.show(self.model)

    async def _models(self) -> list[str]:
        return [each.model for each in (await self._sdk.list()).models if each.model]
