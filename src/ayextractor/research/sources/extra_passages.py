"""The passages that are read besides those that a search has ranked."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ayextractor.nlp.words import content_terms
from ayextractor.research.sources.texts import SourceText

Item = TypeVar("Item")

LEAST_PROSE = 40
"""With fewer characters of it, a passage is a title, a row of badges or the like."""
ANY_DOCUMENT = content_terms(
    """please briefly give main key summary summarise summarize overview gist theme topic point idea
    all document file library source paper report note text book novel story study article memo
    résume résumer résumez"""
)
"""The words of a request for an overview that do not say of what."""


def opening(text: SourceText) -> list[str]:
    """The first passage of prose."""
    return next(([key] for key in text.places if _has_prose(text, key)), [])


def around(text: SourceText, offset: int) -> list[str]:
    """The passage at an offset, its neighbours from the nearest on, and the document's first."""
    keys = list(text.places)
    at = bisect_right(text.spans, offset, key=lambda span: span[1]) - 1
    near = (at + step for step in (0, 1, -1, -at, 2, -2, 3))
    return [keys[each] for each in near if 0 <= each < len(keys)]


def topic_of(request: str) -> frozenset[str]:
    return content_terms(request) - ANY_DOCUMENT


def documents_meant(request: str, texts: Iterable[SourceText]) -> list[SourceText]:
    """Those whose title and file name have all the words that say what to give an overview of."""
    return [text for text in texts if topic_of(request) <= content_terms(text.label)]


def summary(text: SourceText, size: int) -> list[str]:
    """The passages that its analysis quoted in its summary, or without those a sample."""
    places = text.places.items()
    keys = [
        key for at in text.key_sentences for key, (_, start, end) in places if start <= at < end
    ]
    sample = keys or evenly_spaced([key for key in text.places if _has_prose(text, key)], size)
    return list(dict.fromkeys(sample))[:size]


def evenly_spaced(items: Sequence[Item], count: int) -> list[Item]:
    """Up to so many of the items, evenly spaced from the first on."""
    count = min(count, len(items))
    return [items[at * len(items) // count] for at in range(count)]


def _has_prose(text: SourceText, key: str) -> bool:
    blocks = text.document.blocks_between(*text.places[key][1:])
    return any(block.is_prose and block.end - block.start >= LEAST_PROSE for block in blocks)
