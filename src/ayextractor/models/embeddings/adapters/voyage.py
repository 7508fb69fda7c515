"""Voyage AI, whose models Anthropic recommends. It has keys of its own."""

from voyageai import error as errors
from voyageai.client_async import AsyncClient

from ayextractor.models.embeddings.adapters.base import BuiltInEmbedder
from ayextractor.models.llm.adapters.base import NO_KEY
from ayextractor.models.llm.adapters.responses import status_error, text_at
from ayextractor.models.llm.errors import Fault, ProviderError


class VoyageEmbedder(BuiltInEmbedder):
    async def _send(self, texts: list[str], is_query: bool) -> list[list[float]]:
        sdk = AsyncClient(
            # Without a key the SDK would look for one elsewhere, and ignore the address.
            api_key=self.endpoint.api_key or NO_KEY,
            base_url=self.endpoint.base_url,
            timeout=self.settings.llm_timeout_seconds,
        )
        try:
            reply = await sdk.embed(
                texts,
                model=self.model.name,
                input_type="query" if is_query else "document",
                output_dimension=self.model.dimensions,
            )
        except errors.Timeout:
            raise ProviderError(Fault.TIMEOUT) from None
        except errors.APIConnectionError:
            raise ProviderError(Fault.UNREACHABLE) from None
        except errors.VoyageError as error:
            message = text_at(error.json_body, "detail") or error.user_message
            headers = {name.lower(): value for name, value in error.headers.items()}
            raise status_error(error.http_status or 500, message, headers) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ProviderError(Fault.SERVER, "the reply is not of this protocol") from None
        return [[float(value) for value in vector] for vector in reply.embeddings]
