"""Telling the user how far a long pass over the library has come."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ayextractor.config.logs import NOTICE

log = logging.getLogger(__name__)
Item = TypeVar("Item")
EVERY_SECONDS = 10


def with_progress(label: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    told = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - told > EVERY_SECONDS:
            log.log(NOTICE, "%s: %s of %s", label, f"{done:,}", f"{total:,}")
            told = time.monotonic()
        yield item
