"""A question's words, each of which something in the table has to account for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ayextractor.nlp.dates import MONTHS
from ayextractor.nlp.words import (
    STOP_WORDS,
    content_terms,
    singular,
    stem,
    uninflected,
    words_in,
    words_of,
)
from ayextractor.research.tables.columns import Column, Columns, Unanswerable
from ayextractor.research.tables.vocabulary import (
    FILLERS,
    MEASURES,
    OPENINGS,
    OPERATORS,
    PLAIN,
    Phrase,
)

MAX_VALUE_WORDS = 12
MAX_NAME_WORDS = 6
ABBREVIATION_LETTERS = (3, 4)
SHARED_LETTERS = 7
"""Two stems that begin alike for so long are one word: subscribed and subscription."""

_BRACKETS = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_FORMATTED = re.compile(r"\d+(?:[.,]0|(?:[.,'\s]\d{3})+)")
_LINKS = frozenset(("of", "per", "before", "after", "to", "from", "in", "on", "for", "by"))
_BEFORE_THE_NOUN = frozenset(("of", "the", "our", "de", "d", "y", "a", "t", "il"))
_FRENCH_LINKS = frozenset(("de", "d", "du", "des"))


class QuestionWord(NamedTuple):
    text: str
    """Folded."""
    stem: str
    start: int
    end: int


class VocabularyMatch(NamedTuple):
    meaning: str
    span: range


@dataclass
class HeadMention:
    columns: list[Column]
    """More than one if the words fit several alike."""
    span: range
    is_used: bool = False

    def use(self) -> Column:
        if len(self.columns) > 1:
            raise Unanswerable
        self.is_used = True
        return self.columns[0]


@dataclass
class ValueMention:
    texts: dict[Column, set[str]]
    span: range


class TableQuestion:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [
            QuestionWord(word, stem(word), start, end) for word, start, end in words_in(text)
        ]
        self.free = set(range(len(self.words)))

    def word(self, at: int) -> str:
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def stems(self, places: Iterable[int]) -> list[str]:
        return [self.words[at].stem for at in places]

    @cached_property
    def opening(self) -> str:
        """The kind of its first question word: "which" in "In which year". Empty if none."""
        kinds = (OPENINGS.get((word.text,)) for word in self.words)
        return next(
            (kind for at, kind in enumerate(kinds) if kind and (kind != "whether" or not at)), ""
        )

    def is_asked_for(self, at: int) -> bool:
        """Whether a word follows "which" or "what", as "depots" does in "which open depots"."""
        before = [word.text for word in self.words[max(at - 3, 0) : at]]
        asking = [n for n, word in enumerate(before) if OPENINGS.get((word,)) in ("which", "what")]
        is_listed = "list" in before or "top" in before or "are" in before[1:2]
        return is_listed or bool(asking and STOP_WORDS.isdisjoint(before[asking[-1] + 1 :]))

    def noun_after(self, start: int) -> list[int]:
        """The words of the noun phrase that follows, as "open depots" does "how many"."""
        places = dropwhile(
            lambda at: self.word(at) in _BEFORE_THE_NOUN, range(start, len(self.words))
        )
        return list(takewhile(lambda at: self.word(at) not in STOP_WORDS, places))

    def written(self, span: range) -> str:
        return self.text[self.words[span[0]].start : self.words[span[-1]].end]

    def take(self, span: range) -> bool:
        """Account for some words, unless something else already has."""
        if not self.free.issuperset(span):
            return False
        self.free.difference_update(span)
        return True

    def phrases(self, meanings: Mapping[Phrase, str]) -> list[VocabularyMatch]:
        """The known phrases among the free words, the longest first."""
        texts = tuple(word.text for word in self.words)
        return [
            VocabularyMatch(meanings[texts[at : at + size]], range(at, at + size))
            for size in (3, 2, 1)
            for at in range(len(texts) - size + 1)
            if texts[at : at + size] in meanings and self.free.issuperset(range(at, at + size))
        ]

    def leftover(self) -> list[int]:
        """The free words that may set a condition."""
        return [at for at in sorted(self.free) if self.words[at].stem not in FILLERS]

    def gap(self, first: range, second: range) -> int:
        """How many content words stand between two spans."""
        between = self.words[min(first.stop, second.stop) : max(first.start, second.start)]
        return sum(word.text not in STOP_WORDS for word in between)


def value_mentions(question: TableQuestion, columns: Columns) -> list[ValueMention]:
    """The cells whose whole text the question says, the longest first."""
    stems = tuple(word.stem for word in question.words)
    found: dict[range, dict[Column, set[str]]] = {}
    for column, text, forms in _cells_with(question, columns):
        for form in forms:
            for at in (at for at, first in enumerate(stems) if first == form[0]):
                span = range(at, at + len(form))
                if stems[at : span.stop] == form and _is_meant(question, span, text):
                    found.setdefault(span, {}).setdefault(column, set()).add(text)
    for span, texts in found.items():
        # Where the table has both, Robert is not Roberts, and ORD is not Ord.
        written = question.written(span)
        for key in (str, words_of, _singular):
            exact = {c: {t for t in own if key(t) == key(written)} for c, own in texts.items()}
            columns_meant = [column for column, own in exact.items() if own]
            if columns_meant and (key is not str or written.isupper()):
                found[span] = {column: exact[column] for column in columns_meant}
                break
    return [ValueMention(found[span], span) for span in sorted(found, key=len, reverse=True)]


def _singular(text: str) -> tuple[str, ...]:
    return tuple(map(singular, words_of(text)))


def name_mentions(question: TableQuestion, columns: Columns) -> list[ValueMention]:
    """Capitalised words that are left over, as a part of the names in some cells."""
    runs: list[range] = []
    for at in question.leftover():
        if at and not question.written(range(at, at + 1)).islower():
            follows = runs and runs[-1].stop == at
            runs.append(range(runs.pop().start if follows else at, at + 1))
    found = {run: ValueMention({}, run) for run in runs}
    for column, text, forms in _cells_with(question, columns) if runs else ():
        for run, mention in found.items():
            said = {question.words[at].stem for at in run}
            if any(len(form) <= MAX_NAME_WORDS and said < set(form) for form in forms):
                mention.texts.setdefault(column, set()).add(text)
    # In several names, a word is more likely something that the table does not have.
    unique = (m for m in found.values() if len(set().union(*m.texts.values())) == 1)
    return [mention for mention in unique if not question.written(mention.span).isdecimal()]


def head_mentions(
    question: TableQuestion, columns: Columns, fewest_words: int
) -> list[HeadMention]:
    """The columns that the free words name. "Net sales" does not also name "Sales"."""
    fits: dict[frozenset[int], dict[Column, int]] = {}
    for column in columns.all:
        places = {word: _places(question, word, column) for word in column.content_words}
        said = {word for word, own in places.items() if own}
        if len(said) >= fewest_words and (closeness := _closeness(column, said)):
            for anchor in min((places[word] for word in sorted(said)), key=len):
                near = (min(places[word], key=lambda at: abs(at - anchor)) for word in said)
                fits.setdefault(frozenset(near), {})[column] = closeness
    mentions = []
    for own, fitting in fits.items():
        if not any(own < other for other in fits):
            best = [column for column in fitting if fitting[column] == max(fitting.values())]
            mentions.append(HeadMention(best, range(min(own), max(own) + 1)))
            question.free -= own
    return sorted(mentions, key=lambda mention: mention.span.start)


def implied_columns(question: TableQuestion, span: range, columns: Columns) -> list[Column]:
    """The columns that a word such as "cheapest" points at."""
    heads = frozenset().union(*(MEASURES.get(question.words[at].stem, ()) for at in span))
    return [c for c in columns.all if _closeness(c, set(c.words) & heads) and c.kind == "number"]


def _places(question: TableQuestion, word: str, column: Column) -> list[int]:
    """Where the question says a head's word. A programmer's "temp" stands for "temperature"."""
    is_coded = column.head[:1].islower() or f"{word}." in column.head.lower()
    is_short = is_coded and word.isalpha() and len(word) in ABBREVIATION_LETTERS

    def says(said: QuestionWord) -> bool:
        is_spelled_out = is_short and said.text.startswith(word) and len(said.text) > len(word) + 2
        is_akin = word.isalpha() and said.stem[:SHARED_LETTERS] == word[:SHARED_LETTERS]
        return said.stem == word or is_spelled_out or is_akin

    return [at for at in sorted(question.free) if says(question.words[at])]


def _closeness(column: Column, said: set[str]) -> int:
    """3 for a whole head, 2 for its required words, 1 for its noun: "port" for "Home port"."""
    if not said:
        return 0
    unsaid = column.content_words - said
    if not unsaid:
        return 3
    if any(content_terms(part) == said for part in re.split("/| or ", column.name)):
        return 2
    if column.words[1:2] in (("in",), ("on",)) and said == {column.words[0]}:
        return 1
    required = [word for word in column.words if not _is_plain(word, said)]
    if said.issuperset(required) and (required or said - PLAIN or column.words[-1] in said):
        return 2
    noun = (
        required[0]
        if _FRENCH_LINKS.intersection(column.words)
        else required[-1]
        if required
        else ""
    )
    has_year = any(word.isdecimal() for word in set(required) - said)
    return int(noun in said and not has_year and not _LINKS.intersection(column.words))


def _is_plain(word: str, said: set[str]) -> bool:
    is_day = word in MONTHS and any(map(str.isdecimal, said))
    return word in PLAIN or word in STOP_WORDS or is_day or (word.isdecimal() and len(word) != 4)


def _cells_with(
    question: TableQuestion, columns: Columns
) -> Iterator[tuple[Column, str, set[Phrase]]]:
    """The texts that may share a word with the question, each with the ways to say it."""
    openings = {word.stem[:4].rstrip("i") or "i" for word in question.words}
    sieve = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, openings))})|[^ -~]")
    for column in columns.all:
        if column.kind in ("flag", "date") or (column.kind == "number" and not column.is_label):
            continue
        for text, rows in column.by_text.items():
            # A spreadsheet may show order 1004 as 1,004 or 1004.0.
            if _FORMATTED.fullmatch(text) and (value := column.value(rows[0])):
                yield column, text, {(f"{value.number:.15g}",), words_of(text)}
            elif text.count(" ") < MAX_VALUE_WORDS and sieve.search(text.lower()):
                forms = {tuple(map(stem, words_of(t))) for t in (text, _BRACKETS.sub("", text))}
                forms |= {form[1:] for form in forms if form[:1] in (("the",), ("total",))}
                yield column, text, forms - {()}


def _is_meant(question: TableQuestion, span: range, text: str) -> bool:
    """A cell that reads as a small word, like OR for Oregon, must be typed as it stands."""
    words = tuple(question.word(at) for at in span)
    own = words_of(text)
    akin = ((w, o) for w in words for o in own if w not in own and stem(w) == stem(o))
    if any(uninflected(said) != uninflected(written) for said, written in akin):
        return False  # An operator is not "Operations", though they share a stem.
    is_small = STOP_WORDS.issuperset(words) or words in OPERATORS
    return not is_small or (span.start > 0 and question.written(span) == text and text.isupper())
