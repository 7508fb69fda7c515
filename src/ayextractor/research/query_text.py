"""Tidying the searches that a run writes."""

from collections.abc import Iterable

from ayextractor.nlp.words import STOP_WORDS, words_in, words_of

LONGEST_LINE = 300


def keywords(text: str) -> str:
    """A question as it would be typed into a search box."""
    return " ".join(
        text[start:end] for word, start, end in words_in(text) if word not in STOP_WORDS
    )


def tidy(texts: Iterable[str]) -> list[str]:
    """Each once, on one line and of a sensible length. Those with no word are left out."""
    lines = (" ".join(text.split())[:LONGEST_LINE] for text in texts)
    return list(dict.fromkeys(line for line in lines if words_of(line)))
