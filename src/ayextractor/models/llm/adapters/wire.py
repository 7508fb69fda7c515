"""Reading what a server sends back, without trusting its shape."""

import json
import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from ayextractor.models.llm.errors import Fault, ProviderError

# Codes, never the word "quota": some services also use that for limits that pass in a minute.
_NO_CREDIT_CODES = (
    "insufficient_quota",
    "billing_error",
    "billing_hard_limit_reached",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
)
_FAULT_BY_CODE = dict.fromkeys(_NO_CREDIT_CODES, Fault.NO_CREDIT) | {
    "API_KEY_INVALID": Fault.BAD_KEY,
    "model_not_found": Fault.NO_MODEL,
    "context_length_exceeded": Fault.TOO_LONG,
    "exceed_context_size_error": Fault.TOO_LONG,
    "content_filter": Fault.REFUSED,
    "content_policy_violation": Fault.REFUSED,
    "rate_limit_error": Fault.RATE_LIMIT,
    "overloaded_error": Fault.SERVER,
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
    r"credit balance is too low|reached your specified .{0,20}usage limits": Fault.NO_CREDIT,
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


def status_error(status: int, body: Any, headers: Mapping[str, str]) -> ProviderError:
    """Classify an error reply of any of the protocols."""
    error = dig(body, "error") or body
    message = text_at(error, "message") or str(error or "")
    if parameter := text_at(error, "param"):
        message = f"{parameter}: {message}"
    return ProviderError(
        _fault(status, error, message),
        f"HTTP {status}: {message}" if message else f"HTTP {status}",
        retry_after=_retry_after(headers, error),
    )


def _fault(status: int, error: Any, message: str) -> Fault:
    details = list_at(error, "details")
    codes = [text_at(error, "code"), text_at(error, "type")]
    for code in codes + [text_at(detail, "reason") for detail in details]:
        if code in _FAULT_BY_CODE:
            return _FAULT_BY_CODE[code]
    quotas = [text_at(each, "quotaId") for one in details for each in list_at(one, "violations")]
    if any("PerDay" in quota for quota in quotas):
        return Fault.NO_CREDIT
    # One request above a whole minute's allowance comes as a 429, and no wait will help it.
    if message.startswith("Request too large"):
        return Fault.TOO_LONG
    if status in _FAULT_BY_STATUS:
        return _FAULT_BY_STATUS[status]
    for words, fault in _FAULT_BY_WORDS.items():
        if re.search(words, message, re.IGNORECASE):
            return fault
    return Fault.REJECTED if 400 <= status < 500 else Fault.SERVER


def _retry_after(headers: Mapping[str, str], error: Any) -> float | None:
    """The longest wait that the reply asks for: in a header, or in the body as Google does."""
    header = headers.get("retry-after", "")
    waits = [_number(header), _seconds_until(header)]
    waits.append(_number(headers.get("retry-after-ms", "")) / 1000)
    for detail in list_at(error, "details"):
        waits.append(_number(text_at(detail, "retryDelay").removesuffix("s")))
    return max((wait for wait in waits if wait > 0), default=None)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return 0
    return number if math.isfinite(number) else 0


def _seconds_until(date: str) -> float:
    try:
        moment = parsedate_to_datetime(date)
    except ValueError:
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
