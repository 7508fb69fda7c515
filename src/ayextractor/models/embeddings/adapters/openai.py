"""OpenAI, and any server that speaks its protocol for embeddings."""

import openai

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.llm.adapters.base import NO_KEY
from ayextractor.models.llm.adapters.openai import OWN_HOST
from ayextractor.models.llm.adapters.responses import (
    count_at,
    list_at,
    successful_body,
    translating,
)


class OpenAIEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        with translating():
            async with openai.AsyncOpenAI(
                api_key=self.endpoint.api_key or NO_KEY,
                base_url=self.endpoint.base_url or f"https://{OWN_HOST}/v1",
                timeout=self.settings.llm_timeout_seconds,
                max_retries=0,
            ) as sdk:
                # Left to itself the SDK asks for base64, which some compatible servers lack.
                reply = await sdk.embeddings.with_raw_response.create(
                    model=self.model.name,
                    input=texts,
                    dimensions=self.model.dimensions or openai.omit,
                    encoding_format="float",
                )
        items = list_at(successful_body(reply.text), "data")
        items.sort(key=lambda item: count_at(item, "index"))
        return [list_at(item, "embedding") for item in items]
