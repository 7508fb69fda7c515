"""The passages that go on to be read for claims, besides those that a search has ranked."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import TypeVar

from ayextractor.core.models import Passage
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.words import terms

Item = TypeVar("Item")

LEAST_PROSE = 40
"""With fewer characters of it, a passage is a title, a row of badges or the like."""
_BRACKET = re.compile(r"\s\([^()]*\)$")
_WORD = re.compile(r"\w+")


def opening(text: SourceText) -> list[str]:
    """The first passage that says something."""
    return list(islice(_telling(text), 1))


def titled(text: SourceText, name: str) -> list[str]:
    """The opening of the document, or of each section, whose title is that name."""
    if not (wanted := _words(name)):
        return []
    stem = PurePosixPath(text.origin.filename).stem
    found = opening(text) if wanted in (_words(text.title), _words(stem)) else []
    for section in text.document.structure.sections:
        if wanted in (_words(section.title), _words(_BRACKET.sub("", section.title))):
            start, end = section.start_position, section.end_position
            inside = (key for key, each in text.passages.items() if start <= each.start < end)
            found += islice(inside, 1)
    return list(dict.fromkeys(found))


def on_topic(text: SourceText, query: str) -> list[str]:
    """For "NAME topic", the passages on that topic in the document of that name.

    They seldom repeat the name, so a search of all documents ranks them low.
    """
    asked = _words(query)
    names = (_words(text.title), _words(PurePosixPath(text.origin.filename).stem))
    name = next((name for name in names if name and asked[: len(name)] == name), None)
    if name is None:
        return []
    wanted, first = terms(" ".join(asked[len(name) :])), terms(" ".join(asked[len(name) :][:1]))
    found = {key: terms(text.passages[key].text) & wanted for key in _telling(text)}
    shared = {key: len(own) + len(own & first) for key, own in found.items() if own}
    return sorted(shared, key=lambda key: -shared[key])


def sample(texts: Sequence[SourceText], size: int) -> list[str]:
    """Passages from all over the documents, each one's opening among them."""
    telling = [list(_telling(text)) or list(text.passages) for text in texts]
    shares = [0] * len(texts)
    room = min(size, sum(map(len, telling)))
    while sum(shares) < room:
        open_to_more = (at for at, keys in enumerate(telling) if shares[at] < len(keys))
        shares[min(open_to_more, key=shares.__getitem__)] += 1
    keys = [key for text in texts for key in _key_passages(text, 1)]
    return keys + [key for own, n in zip(telling, shares, strict=True) for key in spread(own, n)]


def summary(text: SourceText, size: int) -> list[str]:
    """The passages that its analysis quoted in its summary, or without those a sample."""
    return list(dict.fromkeys(_key_passages(text) or sample([text], size)))


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """Up to so many of the items, evenly spaced from the first on."""
    count = min(count, len(items))
    return [items[at * len(items) // count] for at in range(count)]


def _key_passages(text: SourceText, most: int | None = None) -> list[str]:
    places, passages = text.key_sentences[:most], text.passages.items()
    return [key for at in places for key, each in passages if each.start <= at < each.end]


def _telling(text: SourceText) -> Iterator[str]:
    return (key for key, each in text.passages.items() if _prose_in(text, each) >= LEAST_PROSE)


def _prose_in(text: SourceText, passage: Passage) -> int:
    blocks = text.document.blocks_between(passage.start, passage.end)
    return max((block.end - block.start for block in blocks if block.is_prose), default=0)


def _words(name: str) -> list[str]:
    return _WORD.findall(name.casefold())
