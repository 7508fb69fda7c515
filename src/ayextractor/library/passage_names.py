"""The names in a passage, as numbers that any other passage or query can be compared with.

A passage is the *home* of what its heading names, and of the name that it opens with. It merely
*mentions* the rest. Capitals and the parser's mentions tell what is a name.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.name_spans import Span, SplitText
from ayextractor.nlp.words import STOP_WORDS, fold, singular, terms_in

Codes = NDArray[np.uint32]
"""A hash of each word, whose lowest bit says whether the word may begin a name."""
Keys = NDArray[np.uint64]
Places = NDArray[np.intp]

HEADING, OPENING, MENTION, PART = range(4)
"""How a passage has a name. A part is one word of a longer name."""
ROW_BITS = 24
KEY_SHIFT = ROW_BITS + 2
"""An entry holds a name's key, then how a passage has it, then the passage's number."""
LONGEST_NAME = 12
MOST_TERMS = 1 << 12
HEADING_CHARACTERS = 300

_FACTOR = 0x9E3779B97F4A7C15
_POWERS, _INVERSES = (
    np.cumprod(np.full(MOST_TERMS, pow(_FACTOR, power, 1 << 64), np.uint64)) for power in (1, -1)
)
LABELS = frozenset[str]().union(*(lexicon.locators for lexicon in LEXICONS.values()))
ARTICLES = frozenset({"the", "a", "an"})
PARTICLES = frozenset("of the de del della di da du des la le van von der den bin ibn al".split())
NUMBERING = re.compile(r"\s*\d+\.[\d.]*\s+")
ASIDE = re.compile(r"(?<=\S)(?:\s*\([^()]*\))+\s*$")
END_OF_SUBJECT = re.compile(r"[(\[,;\n]|\s(?:is|was|are|were|est|était)\s")
OPENS_WITHIN = 3


@dataclass(frozen=True)
class PassageText(SplitText):
    """A passage as the index reads it: its heading, its text, and what it leaves unsaid."""

    origin: int = 0
    """Where the passage's own text starts."""

    @classmethod
    def of(cls, section: str | None, text: str, context: str) -> "PassageText":
        heading = (section or "")[:HEADING_CHARACTERS]
        is_first = bool(heading) and text.startswith(f"{heading}\n")
        whole, origin = f"{heading}\n{text}\n{context}", len(heading) + 1
        terms = list(terms_in(whole))
        body = sum(start < origin * (1 + is_first) for _, start, _ in terms)
        return cls(whole, terms, body, origin)

    def between(self, start: int, end: int) -> Span:
        inside = [at for at, (_, a, b) in enumerate(self.terms) if start <= a and b <= end]
        return (inside[0], inside[-1] + 1) if inside else (0, 0)


@dataclass(frozen=True)
class PassageNames:
    codes: Codes
    entries: Keys
    """Each name once, without the passage's number."""
    heading: Span
    opening: Span


NO_NAMES = PassageNames(np.zeros(0, np.uint32), np.zeros(0, np.uint64), (0, 0), (0, 0))
"""Of a passage that leads nowhere, and that no name leads to."""


def capitalised_words(wordings: Iterable[PassageText]) -> set[str]:
    """The words that are capitalised inside a sentence, and so are likely to be names."""
    return {
        wording.word(at)
        for wording in wordings
        for at in range(wording.body, len(wording.terms))
        if wording.text[wording.terms[at][1]].isupper() and not wording.starts_sentence(at)
    }


def names_of(
    wording: PassageText,
    parsed: Iterable[tuple[int, int]],
    known: Collection[str],
    code: Iterable[tuple[int, int]],
) -> PassageNames:
    """`parsed` are the parser's names and `code` the listings, as characters of the text."""
    count = min(len(wording.terms), MOST_TERMS)
    listings = [range(*wording.between(wording.origin + a, wording.origin + b)) for a, b in code]
    runs = [
        run
        for run in wording.capitalised_runs(count)
        if _is_name(wording, run, known) and all(run[0] not in each for each in listings)
    ]
    heading = _trimmed(wording, _heading(wording))
    opening = _trimmed(wording, _opening(wording, runs))
    spans = [wording.between(wording.origin + a, wording.origin + b) for a, b in parsed]
    mentions = [_trimmed(wording, span) for span in spans if span[0] >= wording.body]
    mentions += [*runs, *_joined(wording, runs)]
    codes = codes_of(wording.word(at) for at in range(count))
    for first, last in (*mentions, opening):
        codes[first:last] |= 1
    words = {
        at for first, last in (*runs, heading) for at in range(first, last) if last - first > 1
    }
    found = [
        *(((at, at + 1), PART) for at in sorted(words) if _is_distinctive(wording.word(at))),
        *((span, MENTION) for span in mentions),
        (_before_comma(wording, heading), OPENING),
        (opening, OPENING),
        (heading, HEADING),
    ]
    found = [(s, kind) for s, kind in found if _fits(s, count) and not _is_label(wording, s)]
    starts, stops = np.array([span for span, _ in found], np.intp).reshape(-1, 2).T
    kinds = dict(zip(keys_of(codes, starts, stops).tolist(), (k for _, k in found), strict=True))
    if _is_full_name(wording, opening):
        ends = codes[[opening[0], opening[1] - 1]]
        short = int(keys_of(ends, np.array([0]), np.array([2]))[0])
        kinds[short] = min(kinds.get(short, OPENING), OPENING)
    entries = np.array([key | kind << ROW_BITS for key, kind in kinds.items()], np.uint64)
    heading, opening = (span if _fits(span, count) else (0, 0) for span in (heading, opening))
    return PassageNames(codes, entries, heading, opening)


def codes_of(words: Iterable[str]) -> Codes:
    return np.fromiter(map(_code, words), np.uint32)


def keys_of(codes: Codes, starts: Places, stops: Places) -> Keys:
    """A polynomial hash of each span, from one running sum."""
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum((codes >> 1) * _POWERS[: len(codes)], out=sums[1:])
    keys = (sums[stops] - sums[starts]) * _INVERSES[starts] * np.uint64(_FACTOR)
    return keys >> np.uint64(KEY_SHIFT) << np.uint64(KEY_SHIFT)


@lru_cache(1 << 16)
def _code(word: str) -> int:
    """In a script without capitals, any word may begin a name."""
    is_caseless = word[0].isalpha() and word.lower() == word.upper()
    return zlib.crc32(fold(word).encode()) & ~1 | is_caseless


def _fits(span: Span, count: int) -> bool:
    return 0 < span[1] - span[0] <= LONGEST_NAME and span[1] <= count


def _is_label(wording: PassageText, span: Span) -> bool:
    """A lone "Section" or "Figure" points into its own document."""
    return span[1] - span[0] == 1 and singular(wording.word(span[0]).lower()) in LABELS


def _is_distinctive(word: str) -> bool:
    return len(word) > 2 and word[0].isupper() and word.lower() not in STOP_WORDS


def _is_name(wording: PassageText, run: Span, known: Collection[str]) -> bool:
    word = wording.word(run[0])
    return run[1] - run[0] > 1 or (len(word) > 1 and (word in known or not wording.opens(run[0])))


def _joined(wording: PassageText, runs: Sequence[Span]) -> Iterator[Span]:
    """Names with small words inside, such as University of Oxford or Ludwig van Beethoven."""
    for (first, gap), (after, last) in pairwise(runs):
        if (
            0 < after - gap <= 2
            and all(wording.word(at) in PARTICLES for at in range(gap, after))
            and all(map(wording.continues_a_name, range(gap, after + 1)))
        ):
            yield first, last


def _heading(wording: PassageText) -> Span:
    heading = wording.text[: wording.origin - 1]
    number, aside = NUMBERING.match(heading), ASIDE.search(heading)
    return wording.between(number.end() if number else 0, aside.start() if aside else len(heading))


def _opening(wording: PassageText, runs: Sequence[Span]) -> Span:
    """The name that a passage is about: the words before "is" or a bracket, or an early name."""
    if wording.body == len(wording.terms):
        return 0, 0
    start = wording.terms[wording.body][1]
    if end := END_OF_SUBJECT.search(wording.text, start):
        first, last = _trimmed(wording, wording.between(start, end.start()))
        words = [wording.word(at) for at in range(first, last)]
        plain = [w for w in words if w.islower() and w not in STOP_WORDS and w not in PARTICLES]
        is_clause = len(words) > 0 and words[0].lower() in STOP_WORDS
        if words and not is_clause and len(plain) <= (end[0] not in ",;\n"):
            return first, last
    early = [
        run for run in (*runs, *_joined(wording, runs)) if run[0] < wording.body + OPENS_WITHIN
    ]
    return min(early, key=lambda run: (run[0], -run[1]), default=(0, 0))


def _trimmed(wording: PassageText, span: Span) -> Span:
    first, last = span
    return (first + 1, last) if last - first > 1 and wording.terms[first][0] in ARTICLES else span


def _before_comma(wording: PassageText, span: Span) -> Span:
    """The first part of a name such as "Tulsa, Oklahoma"."""
    return span[0], next((at for at in range(span[0] + 1, span[1]) if "," in wording.gap(at)), 0)


def _is_full_name(wording: PassageText, span: Span) -> bool:
    """Whether this is a person's name that other passages may give without its middle names."""
    first, last = span
    is_titled = all(wording.word(at)[0].isupper() for at in range(first, last))
    return 2 < last - first <= 5 and is_titled and last <= MOST_TERMS
