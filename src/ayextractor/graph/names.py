"""The normal form of a name, and the parts that it is made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ayextractor.graph.name_words import (
    EPITHETS,
    GENERATIONS,
    HONORIFICS,
    LEGAL_FORMS,
    SHORT_SPELLINGS,
    TITLE_SEX,
    TITLES,
)
from ayextractor.nlp.known_names import GIVEN_NAMES
from ayextractor.nlp.words import ARTICLES, LINKING_WORDS, singular, words_of

_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,6}")
_POSSESSIVE = re.compile(r"['’]s?$")
_ACRONYM = re.compile(r"[A-Z]o?[A-Z&]{1,5}s?")
_ROMAN = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_SPELLING_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w\w[iy])z", "s"),
        (r"[ao]e(?=\w{3})", "e"),
        (r"(?<=[tb])re$", "er"),
        (r"(?<=\w{3})ll(?=ing|er|ed|ment|$)", "l"),
        (r"ence$", "ense"),
        (r"ogue$", "og"),
        (r"amme$", "am"),
        (r"(?<=\w{3})[eg]?ement$", "ment"),
        (r"(?<=\w{3})gment$", "ment"),
        (r"ph", "f"),
    )
]

Words = tuple[str, ...]


def normal_words(name: str) -> Words:
    """The words that identify a name: "the U.S.'s" and "US" have the same."""
    name = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", name)
    words = words_of(_POSSESSIVE.sub("", name).replace(" & ", " and "))
    # The capitals of "UN R155" and "LA County" are no articles.
    has_article = len(words) > 1 and words[0] in ARTICLES and not name[:2].isupper()
    words = words[1:] if has_article else words
    if len(words) > 1 and words[0] in SHORT_SPELLINGS and name.lstrip()[:1].isupper():
        return (SHORT_SPELLINGS[words[0]], *words[1:])
    return words


def compact_key(words: Sequence[str]) -> str:
    """One key for "data base", "data-base" and "database", which keeps numbers apart."""
    return "".join(f"{word} " if word[-1].isdigit() else word for word in words)


def spelling_key(name: str) -> str:
    """What the British and the American spelling of a name have in common."""
    words = [singular(word) for word in normal_words(name)]
    for pattern, replacement in _SPELLING_RULES:
        words = [pattern.sub(replacement, word) for word in words]
    return compact_key(words)


def is_number(word: str) -> bool:
    return any(letter.isdigit() for letter in word) or _ROMAN.fullmatch(word) is not None


def numerals_of(name: str) -> list[str]:
    return [word for word in normal_words(name) if is_number(word)]


def is_acronym(name: str) -> bool:
    letters = name.replace(".", "")
    return _ACRONYM.fullmatch(letters) is not None and not is_number(letters.lower())


def initials_of(words: Words) -> list[str]:
    """The ways to shorten a name to its initials: with and without its linking words."""
    # The "Co-operation" of the OECD is one word.
    words = tuple(word for before, word in pairwise(("", *words)) if before != "co")
    every = "".join(word[0] for word in words)
    main = "".join(word[0] for word in words if word not in LINKING_WORDS)
    # Two letters are too few to tell that a word was skipped.
    ways = [every] * (len(every) > 1) + [main] * (2 < len(main) < len(every))
    # A body keeps its initials when its name grows: "Centers for Disease Control and Prevention".
    return ways + [main[:-1]] * (len(main) > 3 and words[-2] == "and")


@dataclass(frozen=True, order=True)
class NameParts:
    """A name taken apart: "Dr. John Smith Jr." or "Acme Ltd"."""

    core: Words
    title: str = ""
    generation: str = ""
    legal_form: str = ""

    @property
    def sex(self) -> str | None:
        given = GIVEN_NAMES.get(self.core[0]) if len(self.core) > 1 else None
        return TITLE_SEX.get(self.title) or given

    @property
    def detail(self) -> tuple[int, int, int]:
        """How full the name is. A name can only be short for a fuller one."""
        letters = sum(map(len, self.core))
        return (
            len(self.core),
            letters,
            sum(map(bool, (self.title, self.generation, self.legal_form))),
        )


def without_titles(words: Words) -> Words:
    while len(words) > 1 and (words[0] in TITLES or words[0] in EPITHETS):
        words = words[1:]
    return words


def has_honorific(words: Words) -> bool:
    return len(words) > 1 and words[0] in HONORIFICS and not is_number(words[1])


def personal_parts(words: Words) -> NameParts:
    generation = GENERATIONS.get(words[-1], "") if len(words) > 1 else ""
    words = words[:-1] if generation else words
    words = words[:-1] if generation and words[1:] and words[-1] == "the" else words
    core = without_titles(words)
    titles = [TITLES[word] for word in words[: -len(core)] if word in TITLES]
    return NameParts(core, titles[0] if titles else "", generation)


def corporate_parts(words: Words) -> NameParts:
    if len(words) == 1 or words[-1] not in LEGAL_FORMS:
        return NameParts(words)
    core = words[:-1]
    while len(core) > 1 and (core[-1] in LEGAL_FORMS or core[-1] in ("and", "et")):
        core = core[:-1]
    return NameParts(core, legal_form=LEGAL_FORMS[words[-1]])
