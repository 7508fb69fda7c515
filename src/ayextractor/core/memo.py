"""A memory for functions of a text that many steps call on the same sentences."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

SENTENCE_CHARACTERS = 600
MOST_TEXTS = 16_384


def remembered(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Keep its results for short texts. They must be immutable."""
    cached = lru_cache(MOST_TEXTS)(function)

    @wraps(function)
    def call(text: str) -> Result:
        return cached(text) if len(text) <= SENTENCE_CHARACTERS else function(text)

    return call
