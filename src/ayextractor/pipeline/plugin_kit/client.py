"""The model that an agent is given. Its calls are recorded, cached and held to the budget."""

from collections.abc import Sequence

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.models.llm.client import (
    DEFAULT_MAX_TOKENS,
    ImageInput,
    LLMResponse,
    Message,
    VisionClient,
)
from ayextractor.models.llm.errors import CallFailed
from ayextractor.models.llm.gateway import Gateway, Request


class Reply(BaseModel):
    text: str


class RecordedClient(VisionClient):
    """The temperature is that of the settings. Tokens are counted in the run, not in the reply."""

    def __init__(self, ctx: Context, agent: str) -> None:
        self._ctx = ctx
        self._agent = agent
        self._gateway = ctx.service(Gateway)
        self._route = self._gateway.route(agent)

    @property
    def provider_name(self) -> str:
        return self._route.provider

    @property
    def supports_vision(self) -> bool:
        return not self._route.is_local

    async def complete_with_vision(
        self,
        messages: Sequence[Message],
        images: Sequence[ImageInput],
        system: str | None = None,
        max_tokens: int = DEFAULT_MAX_TOKENS,
        temperature: float | None = None,
        response_format: type[BaseModel] | None = None,
    ) -> LLMResponse:
        if self._route.is_local:
            raise CallFailed(
                f"{self._agent} needs a language model",
                fix="set LLM_DEFAULT_PROVIDER and LLM_DEFAULT_MODEL",
            )
        instructions = [system, *(m.content for m in messages if m.role == "system")]
        turns = [message for message in messages if message.role != "system"]
        request = Request(
            agent=self._agent,
            system="\n\n".join(filter(None, instructions)),
            user="\n\n".join(f"{t.role}: {t.content}" if turns[1:] else t.content for t in turns),
            images=tuple(images),
            max_tokens=max_tokens,
        )
        reply = await self._gateway.ask(self._ctx, request, response_format or Reply)
        content = reply.text if isinstance(reply, Reply) else reply.model_dump_json(by_alias=True)
        return LLMResponse(content=content, model=self._route.model, provider=self._route.provider)
