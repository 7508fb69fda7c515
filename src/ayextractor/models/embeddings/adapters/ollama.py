"""Ollama, through its native endpoint."""

import ollama

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.llm.adapters.transport import transport_error
from ayextractor.models.llm.adapters.wire import status_error


class OllamaEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        sdk = ollama.AsyncClient(self.endpoint.base_url, timeout=self.settings.llm_timeout_seconds)
        try:
            reply = await sdk.embed(self.model.name, texts, dimensions=self.model.dimensions)
        except ollama.ResponseError as error:
            raise status_error(error.status_code, error.error, {}) from None
        except Exception as error:
            if translated := transport_error(error):
                raise translated from None
            raise
        finally:
            await sdk.close()  # type: ignore[no-untyped-call]
        return [list(vector) for vector in reply.embeddings]
