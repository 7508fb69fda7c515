"""The acronyms that a text defines, after Schwartz and Hearst (2003)."""

import re

from ayextractor.nlp.words import LINKING_WORDS, WORD, fold, singular

MAX_LONG_FORM = 160
MAX_SHORT_FORM = 12
MIN_LETTERS_OF_ONE_WORD = 3
"""Almost any word holds two given letters."""

_BRACKETS = re.compile(r"(?<=[^\W_]|[\"”’»]) ?[(\[]([^()\[\]\n]{2,160})[)\]]")
_CLAUSE_BREAK = re.compile(r"[.;:!?] |[()\[\]|]|\n\n")
_SHORT_FORM = re.compile(r"[^\W_][\w&./-]*")
_QUOTES = " \"'“”‘’«»*_"


def find_acronyms(text: str) -> dict[str, str]:
    """Map each acronym to its first definition, as "long form (LF)" or as "LF (long form)".

    An acronym that is defined in the plural is listed in the singular.
    """
    found: dict[str, str] = {}
    for brackets in _BRACKETS.finditer(text):
        lead = text[max(brackets.start() - MAX_LONG_FORM, 0) : brackets.start()]
        before = " ".join(_CLAUSE_BREAK.split(lead)[-1].split()).strip(_QUOTES)
        inside = re.split(r"[;,] ", brackets[1])[0].removeprefix("the ").strip(_QUOTES)
        if definition := _definition(before, inside):
            found.setdefault(*definition)
    return found


def _definition(before: str, inside: str) -> tuple[str, str] | None:
    if _is_short_form(inside):
        short, long = inside, _long_form(inside, before)
    else:
        short = re.split(r"[ '’]", before)[-1]
        long = _long_form(short, inside) if _is_short_form(short) else None
        if long != inside:
            return None
    if (
        long is None
        or short in long.split()
        or (len(short) < MIN_LETTERS_OF_ONE_WORD and long.isalpha())
    ):
        return None
    if short.endswith("s") and short[-2].isupper():
        return short[:-1], singular(long)
    return short, long


def _is_short_form(word: str) -> bool:
    capitals = sum(letter.isupper() for letter in word)
    return len(word) <= MAX_SHORT_FORM and capitals >= 2 and bool(_SHORT_FORM.fullmatch(word))


def _long_form(short: str, text: str) -> str | None:
    """The shortest end of a text that spells the acronym: by initials, or else by any letters."""
    letters = [letter for letter in _folded(short.removesuffix("s")) if letter.isalnum()]
    plain = _folded(text)
    tail = list(WORD.finditer(plain))[-min(len(letters) + 5, len(letters) * 2 + 1) :]
    start = _by_initials(letters, tail)
    if start is None:
        start = _by_letters(letters, plain, tail)
        start = None if "," in text[start or 0 :] and start is not None else start
    if start is None:
        return None
    while start > 1 and text[start - 1] == "-" and text[start - 2].isalpha():
        start = text.rfind(" ", 0, start) + 1
    return text[start:]


def _by_initials(letters: list[str], tail: list[re.Match[str]]) -> int | None:
    left = list(letters)
    for word in reversed(tail):
        is_small = word[0] in LINKING_WORDS
        if word[0][0] == left[-1] and not (is_small and len(left) == 1):
            left.pop()
            if not left:
                return word.start()
        elif not is_small:
            break
    return None


def _by_letters(letters: list[str], plain: str, tail: list[re.Match[str]]) -> int | None:
    at = len(plain)
    for letter in reversed(letters[1:]):
        at = plain.rfind(letter, 0, at)
        if at < 0:
            return None
    for word in reversed(tail):
        if word.start() < at and word[0][0] == letters[0] and word[0] not in LINKING_WORDS:
            return word.start()
    return None


def _folded(text: str) -> str:
    """Folded letter by letter, so that offsets are kept."""
    return "".join((letter.isalpha() and fold(letter)[:1]) or letter for letter in text)
