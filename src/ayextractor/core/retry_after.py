"""How long an HTTP reply asks a client to wait."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz


def asked_wait(headers: Mapping[str, str], *seconds: str) -> float | None:
    """The longest of the waits in the headers and in `seconds`; None if there is none."""
    after = headers.get("retry-after", "")
    waits = [*map(_number, (after, *seconds)), _number(headers.get("retry-after-ms", "")) / 1000]
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(after):
            waits.append(max(mktime_tz(date) - time.time(), 0))
    return max((wait for wait in waits if 0 <= wait < math.inf), default=None)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
