"""The errors that Google's and Ollama's SDKs let through from the libraries below them."""

import json

import httpx
from pydantic import ValidationError

from ayextractor.models.llm.errors import Fault, ProviderError


def transport_error(error: Exception) -> ProviderError | None:
    if isinstance(error, httpx.TimeoutException):
        return ProviderError(Fault.TIMEOUT)
    if isinstance(error, httpx.RequestError | ConnectionError):
        return ProviderError(Fault.UNREACHABLE, str(error))
    if isinstance(error, json.JSONDecodeError | ValidationError):
        return ProviderError(Fault.SERVER, "the reply is not of this protocol")
    return None
