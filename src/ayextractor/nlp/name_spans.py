"""Names told by their capitals, where there is no parse or the parser has missed them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ayextractor.nlp.words import STOP_WORDS, Term, words_in

Span = tuple[int, int]
"""From one term up to another."""

_INSIDE_A_NAME = re.compile(r"[ \u00a0]*[-'’&]?[ \u00a0]*")
_SENTENCE_BREAK = re.compile(r"[.!?:\n|]|\s[\"“‘«]$")


@dataclass(frozen=True)
class SplitText:
    text: str
    terms: list[Term]
    body: int = 0
    """The first term that is no part of a heading."""

    def word(self, at: int) -> str:
        return self.text[self.terms[at][1] : self.terms[at][2]]

    def gap(self, at: int) -> str:
        """What stands between a term and the one before it."""
        return self.text[self.terms[at - 1][2] if at else 0 : self.terms[at][1]]

    def starts_sentence(self, at: int) -> bool:
        return at == self.body or bool(_SENTENCE_BREAK.search(self.gap(at)))

    def continues_a_name(self, at: int) -> bool:
        gap = self.gap(at)
        is_initial = len(self.word(at - 1)) <= 2 and gap in (".", ". ")
        return is_initial or _INSIDE_A_NAME.fullmatch(gap) is not None

    def opens(self, at: int) -> bool:
        """Whether a word may owe its capital to its place."""
        return self.word(at).istitle() and self.starts_sentence(at)

    def capitalised_runs(self, count: int) -> Iterator[Span]:
        """Among the first `count` terms, without a stop word that opens a sentence."""
        at = self.body
        while at < count:
            first, at = at, at + 1
            word = self.word(first)
            if has_capital(word) and not (word.lower() in STOP_WORDS and self.opens(first)):
                while at < count and has_capital(self.word(at)) and self.continues_a_name(at):
                    at += 1
                yield first, at


def has_capital(word: str) -> bool:
    """As Paris or iPhone, but not 5G."""
    return word[0].isalpha() and word != word.lower()


def name_spans(text: str) -> Iterator[tuple[int, int]]:
    """In characters. Alone, a sentence cannot show whether its first word is part of a name."""
    # Inside one sentence, quotation marks mostly stand around a title.
    unquoted = re.sub('["“‘«]', "·", text)
    split = SplitText(unquoted, [] if text.isupper() else list(words_in(text)))
    for first, last in split.capitalised_runs(len(split.terms)):
        first += split.opens(first)
        if last - first > 1 or (first < last and split.word(first) != "I"):
            yield split.terms[first][1], split.terms[last - 1][2]
