"""The parties, products, codes and years that a question names, and finding them in a text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ayextractor.nlp.words import STOP_WORDS, words_in

_CODE = re.compile(r"(?<![\w$€£.,-])(?:[^\W\d]+-?\d[\w-]*|(?:1[5-9]|20)\d\d\b|\d+(?:\.\d+){2,})")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s+)\W*$")
_WITHIN_A_NAME = (" ", "-", ". ", "'", "’", " & ")
_PIECE = re.compile(r"\d+|[^\W\d_]+")


@dataclass(frozen=True)
class Name:
    text: str
    aliases: Sequence[str] = ()

    @property
    def is_code(self) -> bool:
        return _CODE.fullmatch(self.text) is not None

    def share_in(self, text: str) -> float:
        """How much of it a text holds, by its best form. A code is there exactly, or not at all."""
        lower = text.lower()
        shares = (sum(bool(p.search(lower)) for p in form) / len(form) for form in self._forms)
        return max(shares, default=0.0)

    def is_in(self, text: str) -> bool:
        return self.share_in(text) == 1

    @cached_property
    def _forms(self) -> list[list[re.Pattern[str]]]:
        if self.is_code:
            # TK4410 is TK-4410, but TK-4410-B is another part.
            code = r"[-. ]?".join(_PIECE.findall(self.text.lower()))
            ending = r"(?!\d)" if self.text.isdigit() else r"(?!\w|-\w\b|\.\d)"
            return [[re.compile(rf"(?<!\w){code}{ending}")]]
        return [form for name in (self.text, *self.aliases) if (form := _patterns(name))]


def _patterns(name: str) -> list[re.Pattern[str]]:
    words = [(word, re.escape(name[start:end].lower())) for word, start, end in words_in(name)]
    distinctive = [written for word, written in words if word not in STOP_WORDS or len(words) == 1]
    # The word comes first in its pattern, which lets the search skip ahead to it.
    return [re.compile(rf"{word}(?<![a-z0-9]{word})(?!(?!e?s\b)[a-z0-9])") for word in distinctive]


def codes_in(question: str) -> list[str]:
    return list(dict.fromkeys(_CODE.findall(question)))


def names_in(question: str, known: Mapping[str, object] = {}) -> list[str]:
    """Runs of capitalised words, and the `known` names, which may be typed in any case."""
    spans = [(at, at + len(name)) for name in known if (at := question.find(name)) >= 0]
    uncoded = _CODE.sub(lambda code: "·" * len(code[0]), question)
    for word, start, end in words_in(uncoded) if not question.isupper() else ():
        written = question[start:end]
        opens = written.istitle() and _SENTENCE_START.search(question, 0, start)
        if not (written.islower() or opens or word == "i" or word[0].isdigit()):
            spans.append((start, end))
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and (start < joined[-1][1] or question[joined[-1][1] : start] in _WITHIN_A_NAME):
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    names = (question[start:end] for start, end in joined)
    return list(dict.fromkeys(n for n in names if n in known or n.lower() != n.upper()))
