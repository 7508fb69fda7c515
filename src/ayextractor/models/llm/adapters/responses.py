"""Reading what a server sends back, without trusting its shape."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx
from pydantic import ValidationError

from ayextractor.core.retry_after import asked_wait
from ayextractor.models.llm.errors import Fault, ProviderError

# Codes, never the word "quota": some services also use that for limits that pass in a minute.
_FAULT_BY_CODE = {
    r"insufficient_quota|credit_balance_exhausted|.*(billing|spend_limit).*": Fault.NO_CREDIT,
    r"FAILED_PRECONDITION|unsupported_country.*|organization_on_hold": Fault.BARRED,
    r"API_KEY_INVALID": Fault.BAD_KEY,
    r"model_not_found": Fault.NO_MODEL,
    r"context_length_exceeded|exceed_context_size_error": Fault.TOO_LONG,
    r"content_filter|content_policy_violation": Fault.REFUSED,
    r"rate_limit_error": Fault.RATE_LIMIT,
    r"overloaded_error": Fault.SERVER,
}
# Some of these come as a 429, though no wait will help.
_FAULT_BY_WORDS_BEFORE_STATUS = {
    r"credit balance is too low|credits are depleted|exceeded its .{0,20}spending cap"
    r"|reached your (specified .{0,20}|session |weekly |monthly )usage limit": Fault.NO_CREDIT,
    r"^Request too large": Fault.TOO_LONG,
}
_FAULT_BY_STATUS = {
    401: Fault.BAD_KEY,
    402: Fault.NO_CREDIT,
    403: Fault.BAD_KEY,
    404: Fault.NO_MODEL,
    408: Fault.TIMEOUT,
    409: Fault.SERVER,
    413: Fault.TOO_LONG,
    429: Fault.RATE_LIMIT,
}
# For the faults that arrive as a plain 400 or 500, with no code of their own.
_FAULT_BY_WORDS = {
    r"max_tokens or model output limit was reached": Fault.CUT_OFF,
    r"model not exist|invalid model|not a valid model": Fault.NO_MODEL,
    r"context (length|size|window|limit)|(prompt|input)( is)? too long"
    r"|input token count|longer than the (maximum|context)": Fault.TOO_LONG,
    r"max_?(completion_|output_?)?tokens.{0,80}(too large|at most|maximum|range|less than)": (
        Fault.OUTPUT_LIMIT
    ),
}


def dig(value: Any, *path: str | int) -> Any:
    """Follow keys and indexes into parsed JSON; None where the path breaks off."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: Any, *path: str | int) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def count_at(value: Any, *path: str | int) -> int:
    found = dig(value, *path)
    return max(found, 0) if isinstance(found, int) else 0


def list_at(value: Any, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def successful_body(text: str) -> dict[str, Any]:
    """Parse a reply of status 200, which may still be an error or a proxy's page."""
    try:
        body = json.loads(text)
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise ProviderError(Fault.SERVER, f"the reply is not of this protocol: {text}")
    if body.get("error"):
        status = count_at(body, "error", "code")
        raise status_error(status if 400 <= status < 600 else 500, body, {})
    return body


@contextmanager
def translating() -> Iterator[None]:
    """Put the errors of an SDK, and of the libraries below it, in the shared terms."""
    try:
        yield
    except Exception as error:
        if translated := _translated(error):
            # The SDK's error holds the request and its key, so it stays out of tracebacks.
            raise translated from None
        raise


def _translated(error: Any) -> ProviderError | None:
    def is_a(name: str, *modules: str) -> bool:
        # An SDK takes a second to import, and one that is not loaded has raised nothing.
        return any(isinstance(error, getattr(sys.modules.get(each), name, ())) for each in modules)

    if is_a("APIStatusError", "openai", "anthropic"):
        return status_error(error.status_code, error.body, error.response.headers)
    if is_a("APIError", "google.genai.errors"):
        return status_error(error.code, error.details, getattr(error.response, "headers", {}))
    if is_a("ResponseError", "ollama"):
        return status_error(error.status_code, error.error, {})
    if is_a("APITimeoutError", "openai", "anthropic") or isinstance(error, httpx.TimeoutException):
        return ProviderError(Fault.TIMEOUT)
    if is_a("APIConnectionError", "openai", "anthropic"):
        return ProviderError(Fault.UNREACHABLE, str(error.__cause__ or ""))
    if isinstance(error, httpx.RequestError | ConnectionError):
        return ProviderError(Fault.UNREACHABLE, str(error))
    if isinstance(error, json.JSONDecodeError | ValidationError):
        return ProviderError(Fault.SERVER, "the reply is not of this protocol")
    return None


def status_error(status: int, body: Any, headers: Mapping[str, str]) -> ProviderError:
    """Classify an error reply of any of the protocols."""
    error = dig(body, "error") or body
    message = text_at(error, "message") or str(error or "")
    if parameter := text_at(error, "param"):
        message = f"{parameter}: {message}"
    # Google asks for its wait in the body.
    delays = (text_at(each, "retryDelay").removesuffix("s") for each in list_at(error, "details"))
    return ProviderError(
        _fault(status, error, message),
        f"HTTP {status}: {message}" if message else f"HTTP {status}",
        retry_after=asked_wait(headers, *delays),
    )


def _fault(status: int, error: Any, message: str) -> Fault:
    details = list_at(error, "details")
    codes = [text_at(error, "details", "error_code"), text_at(error, "code")]
    codes += [*(text_at(detail, "reason") for detail in details), text_at(error, "status")]
    quotas = [text_at(each, "quotaId") for one in details for each in list_at(one, "violations")]
    if any("PerDay" in quota for quota in quotas):
        return Fault.NO_CREDIT
    for code in [*codes, text_at(error, "type")]:
        if fault := _matching(_FAULT_BY_CODE, code, re.fullmatch):
            return fault
    return (
        _matching(_FAULT_BY_WORDS_BEFORE_STATUS, message)
        or _FAULT_BY_STATUS.get(status)
        or _matching(_FAULT_BY_WORDS, message)
        or (Fault.REJECTED if 400 <= status < 500 else Fault.SERVER)
    )


def _matching(faults: Mapping[str, Fault], text: str, match: Any = re.search) -> Fault | None:
    return next((faults[words] for words in faults if match(words, text, re.IGNORECASE)), None)
