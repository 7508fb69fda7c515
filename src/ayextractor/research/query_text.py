"""Tidying the searches that a run writes."""

import re
from collections.abc import Iterable

from ayextractor.nlp.words import STOP_WORDS, words_in, words_of

LONGEST_LINE = 300
_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_OPERATORS = {"and", "or", "not", "andnot"}
_EMPTY = {"best", "better", "good", "compare", "difference", "between", "versus", "vs", "explain"}
LONGEST_WORD = 35


def keywords(text: str) -> str:
    """A question as it would be typed into a search box."""
    return " ".join(
        text[start:end] for word, start, end in words_in(text) if word not in STOP_WORDS
    )


def clean_lines(texts: Iterable[str]) -> list[str]:
    """Each once, on one line and of a sensible length. Those with no word are left out."""
    lines = (" ".join(text.split())[:LONGEST_LINE] for text in texts)
    return list(dict.fromkeys(line for line in lines if words_of(line)))


def service_keywords(query: str, most: int) -> list[str]:
    """For a service that matches words: nothing that its query language would take for syntax."""
    words = list(dict.fromkeys(word[:LONGEST_WORD] for word in _WORD.findall(query)))
    kept = [
        word
        for word in words
        if word.lower() not in _OPERATORS | _EMPTY
        and (word.lower() not in STOP_WORDS or (word.isupper() and len(word) > 1))
    ]
    return narrowed(kept, most)


def narrowed(words: list[str], most: int) -> list[str]:
    """The `most` best words, in their order. Capitalised and long ones are preferred."""
    best = sorted(words, key=lambda word: (word.islower(), -len(word)))[:most]
    return [word for word in words if word in best]
