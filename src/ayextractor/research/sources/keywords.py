"""A query for services that match words, not meanings."""

import re

from ayextractor.nlp.words import STOP_WORDS

_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_OPERATORS = {"and", "or", "not", "andnot"}
_EMPTY = {"best", "better", "good", "compare", "difference", "between", "versus", "vs", "explain"}
LONGEST_WORD = 35


def keywords(query: str, most: int) -> list[str]:
    """Its words that carry meaning, and nothing that a query language would take for syntax."""
    words = list(dict.fromkeys(word[:LONGEST_WORD] for word in _WORD.findall(query)))
    kept = [
        word
        for word in words
        if word.lower() not in _OPERATORS | _EMPTY
        and (word.lower() not in STOP_WORDS or (word.isupper() and len(word) > 1))
    ]
    return narrowed(kept, most)


def narrowed(words: list[str], most: int) -> list[str]:
    """Names and long words stay longest."""
    best = sorted(words, key=lambda word: (word.islower(), -len(word)))[:most]
    return [word for word in words if word in best]
