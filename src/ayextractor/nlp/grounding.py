"""Finding a model's names and quotes in the text that it was shown."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ayextractor.nlp.lexicon import word_set
from ayextractor.nlp.words import ARTICLES, ExactWord, exact_words_in, singular

_ARTICLES = ARTICLES | word_set("der die das den dem ein eine el los las una il lo gli het een")


class Span(NamedTuple):
    start: int
    end: int


def without_article(phrase: str) -> str:
    first, second = [*exact_words_in(phrase)[:2], None, None][:2]
    if first and second and first.key in _ARTICLES and phrase[first.end] in " '’":
        return phrase[second.start :]
    return phrase


class GroundingText:
    """A text in which phrases are found as whole words and numbers.

    Case, spacing and punctuation never matter. Articles and plurals do not where no place has the
    phrase as it is.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._words = exact_words_in(text)

    def __contains__(self, phrase: str) -> bool:
        return bool(self.places(phrase))

    def places(self, phrase: str) -> list[Span]:
        """Every occurrence, in order; none if the phrase is invented."""
        return self._find(exact_words_in(phrase), self._words) or self._find(
            _bare(without_article(phrase)), self._bare_words
        )

    @cached_property
    def _bare_words(self) -> list[ExactWord]:
        return _bare(self.text)

    def _find(self, phrase: Sequence[ExactWord], words: Sequence[ExactWord]) -> list[Span]:
        keys = [word.key for word in phrase]
        return [
            self._closed(word.start, words[at + len(keys) - 1].end)
            for at, word in enumerate(words if keys else ())
            if word.key == keys[0] and [each.key for each in words[at : at + len(keys)]] == keys
        ]

    def _closed(self, start: int, end: int) -> Span:
        is_open = self.text.count("(", start, end) > self.text.count(")", start, end)
        return Span(start, end + (is_open and self.text.startswith(")", end)))


def _bare(text: str) -> list[ExactWord]:
    """A capital may make a name of an article, as in "vitamin A", so only small ones go."""
    return [
        word._replace(key=singular(word.key))
        for word in exact_words_in(text)
        if text[word.start : word.end] not in _ARTICLES
    ]
