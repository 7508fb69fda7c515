"""The parties, products, codes and years that a question names, and finding them in a text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ayextractor.nlp.identifiers import identifier_pattern, identifiers_in
from ayextractor.nlp.name_spans import name_spans
from ayextractor.nlp.words import STOP_WORDS, words_in

_YEAR = re.compile(r"(?<![\w$€£.,-])(?:1[5-9]|20)\d\d\b")


@dataclass(frozen=True)
class Name:
    text: str
    aliases: Sequence[str] = ()

    @cached_property
    def is_code(self) -> bool:
        return codes_in(self.text) == [self.text]

    def share_in(self, text: str) -> float:
        """How much of it a text holds, by its best form. A code is there exactly, or not at all."""
        text = text if self.is_code else text.lower()
        shares = (sum(bool(p.search(text)) for p in form) / len(form) for form in self._forms)
        return max(shares, default=0.0)

    def is_in(self, text: str) -> bool:
        return self.share_in(text) == 1

    @cached_property
    def _forms(self) -> list[list[re.Pattern[str]]]:
        if self.is_code and not self.text.isdigit():
            return [[identifier_pattern(self.text)]]
        return [form for name in (self.text, *self.aliases) if (form := _patterns(name))]


def _patterns(name: str) -> list[re.Pattern[str]]:
    words = [(word, re.escape(name[start:end].lower())) for word, start, end in words_in(name)]
    distinctive = [written for word, written in words if word not in STOP_WORDS or len(words) == 1]
    # The word comes first in its pattern, which lets the search skip ahead to it.
    return [re.compile(rf"{word}(?<![a-z0-9]{word})(?!(?!e?s\b)[a-z0-9])") for word in distinctive]


def codes_in(question: str) -> list[str]:
    """With years. A figure or a date that looks like a code may be written in other ways."""
    codes = (code for code in identifiers_in(question) if code[0].isalpha() or code.count(".") > 1)
    return list(dict.fromkeys([*codes, *_YEAR.findall(question)]))


def names_in(question: str, known: Mapping[str, object] = {}) -> list[str]:
    """Runs of capitalised words, and the `known` names, which may be typed in any case."""
    spans = [(at, at + len(name)) for name in known if (at := question.find(name)) >= 0]
    uncoded = question
    for code in codes_in(question):
        uncoded = uncoded.replace(code, "·" * len(code))
    joined: list[tuple[int, int]] = []
    for start, end in sorted([*spans, *name_spans(uncoded)]):
        if joined and question[joined[-1][1] : start] in ("", " "):
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    return list(dict.fromkeys(question[start:end] for start, end in joined))
