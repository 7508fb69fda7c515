"""All that a run has read, looked up by the names and words of a question."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import log

from ayextractor.graph.names import is_acronym
from ayextractor.research.answering.passages import Passage, Statement
from ayextractor.research.knowledge import Knowledge, Reading
from ayextractor.research.words import SMALL_WORDS, alike, plain_words, terms

# How closely a passage is tied to a name.
TITLED, OPENS, MENTIONED, IN_DOCUMENT, PART_OF_NAME = 1.0, 0.9, 0.7, 0.6, 0.5
ALIKE = 0.7
"""What a word of like meaning counts for, beside the word itself."""
MOST_OPENING_WORDS = 14
LEAST_LIKENESS = 0.6

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)$")
_AFTER_SUBJECT = re.compile(r"\(| (?:is|was|are|were|est|était) ")
_NUMERAL = re.compile(r"\d.*|[ivx]+")
_STYLES = frozenset("sir dr mr mrs ms lord lady king queen prince princess emperor saint".split())


@dataclass(frozen=True)
class Tie:
    passage: Passage
    closeness: float
    name: str
    """The name as the passage has it."""

    @property
    def is_about(self) -> bool:
        return self.closeness > MENTIONED


def bare(name: str) -> str:
    """Without what tells namesakes apart: "Mercury (planet)" is "Mercury"."""
    return _QUALIFIER.sub("", name) or name


def mentions(text: str, name: str) -> bool:
    wanted, said = " ".join(plain_words(name)), f" {' '.join(plain_words(text))} "
    is_plural = name.isupper() and f"{name}s" in text
    return bool(wanted) and (f" {wanted} " in said or (is_plural and f" {wanted}s " in said))


class Dossier:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        sources = {document.document_id: document for document in knowledge.documents}
        readings = {reading.excerpt_id: reading for reading in knowledge.readings}
        passages = (
            Passage(each, sources[each.document_id], readings.get(each.id, Reading(excerpt_id="")))
            for each in knowledge.excerpts
        )
        self.passages = [passage for passage in passages if passage.statements]

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for passage in self.passages for statement in passage.statements]

    def cover(self, wanted: Collection[str], found: frozenset[str]) -> float:
        """The share of the wanted terms that were found. Rare terms weigh most."""
        weights = {term: self.weight(term) for term in sorted(wanted)}
        met = sum(
            weight * (1 if term in found else ALIKE * bool(alike(term) & found))
            for term, weight in weights.items()
        )
        return met / sum(weights.values()) if weights else 1.0

    def aliases(self, name: str) -> list[str]:
        """The name, then the other names of the entity that has it."""
        key = plain_words(name)
        for entity in self.knowledge.entities:
            forms = [entity.name, *entity.aliases]
            if entity.proper and key in map(plain_words, forms):
                own = (f for f in forms if f == entity.name or is_acronym(f))
                return [name, *(form for form in own if plain_words(form) != key)]
        return [name]

    def ties(self, name: str, hints: Iterable[str] = ()) -> list[Tie]:
        """The passages that speak of a name, the closest first. `hints` tell namesakes apart."""
        forms = self.aliases(bare(name))
        found = [
            max((_tie(passage, form) for form in forms), key=lambda tie: tie.closeness)
            for passage in self.passages
        ]
        found = sorted((tie for tie in found if tie.closeness), key=lambda tie: -tie.closeness)
        topics = [tie for tie in found if tie.is_about]
        if not topics:
            return [tie for tie in found if tie.closeness > PART_OF_NAME] or found
        hinted = frozenset(hints)
        best = max(topics, key=lambda tie: self._fitness(tie, name, hinted)).passage
        if _is_other_namesake(name, best):
            return []
        return [
            tie if _is_same_topic(tie, best) else Tie(tie.passage, MENTIONED, tie.name)
            for tie in found
            if _is_same_topic(tie, best) or (tie.closeness > PART_OF_NAME and not _is_namesake(tie))
        ]

    def namesakes(self, name: str) -> list[str]:
        """The headings that a name could mean, if there are several and none is just the name."""
        headings = {each.heading for each in self.passages if _same(bare(each.heading), name)}
        is_settled = len(headings) < 2 or any(_same(heading, name) for heading in headings)
        return [] if is_settled else sorted(headings)

    def _fitness(self, tie: Tie, name: str, hints: frozenset[str]) -> tuple[float, ...]:
        passage = tie.passage
        is_exact = _same(passage.heading, name)
        hinted = self.cover(hints | (terms(name) - terms(bare(name))), passage.terms)
        return is_exact and name != bare(name), tie.closeness + hinted / 10, is_exact

    @cached_property
    def _frequencies(self) -> Counter[str]:
        return Counter(term for passage in self.passages for term in passage.terms)

    def weight(self, term: str) -> float:
        return 1 + log((len(self.passages) + 1) / (self._frequencies[term] + 1)) / 2


def _same(one: str, other: str) -> bool:
    return plain_words(one) == plain_words(other)


def _is_namesake(tie: Tie) -> bool:
    """A section of its own for something else that has much the same name."""
    heading = bare(tie.passage.heading)
    ends = [(words[:1], words[-1:]) for words in map(plain_words, (tie.name, heading))]
    return tie.is_about and (_likeness(tie.name, heading) > 0 or ends[0] == ends[1])


def _is_same_topic(tie: Tie, best: Passage) -> bool:
    return tie.is_about and (_same(tie.passage.heading, best.heading) or not _is_namesake(tie))


def _is_other_namesake(name: str, passage: Passage) -> bool:
    """The 1929 film is not the 1950 one."""
    telling = terms(name) - terms(bare(name))
    known = passage.statements[0].terms | terms(passage.heading)
    return passage.heading != bare(passage.heading) and not telling <= known


def _name_words(name: str) -> set[str]:
    found = {word for word in plain_words(name) if word not in SMALL_WORDS or word == "i"}
    return found - _STYLES or found


def _likeness(name: str, other: str, also: str = "") -> float:
    """How well two forms of a name agree. `also` may supply words that the other form lacks."""
    mine, theirs = _name_words(name), _name_words(other)
    numerals = [{word for word in each if _NUMERAL.fullmatch(word)} for each in (mine, theirs)]
    if not mine or not theirs or (all(numerals) and numerals[0].isdisjoint(numerals[1])):
        return 0
    shared = mine & theirs
    is_within = theirs <= mine or mine <= theirs | _name_words(also)
    likeness = 2 * len(shared) / (len(mine) + len(theirs))
    return likeness if is_within and (len(shared) > 1 or mine == theirs) else 0


def opening_of(passage: Passage) -> str:
    """The subject of its first sentence, if that says what something is."""
    subject, *rest = _AFTER_SUBJECT.split(passage.statements[0].text, maxsplit=1)
    return subject if rest and len(subject.split()) <= MOST_OPENING_WORDS else ""


def _tie(passage: Passage, name: str) -> Tie:
    heading, opening = bare(passage.heading), opening_of(passage)
    if _same(heading, name):
        return Tie(passage, TITLED, heading)
    likeness = max(_likeness(name, heading, opening), _likeness(name, opening))
    if likeness >= LEAST_LIKENESS:
        return Tie(passage, MENTIONED + (OPENS - MENTIONED) * likeness, name)
    if mentions(f"{heading}. {passage.text}", name):
        return Tie(passage, MENTIONED if _stands_alone(passage, name) else PART_OF_NAME, name)
    # A section that introduces a name of its own is not about the title of its document.
    if mentions(passage.source.title, name) and not _likeness(heading, opening):
        return Tie(passage, IN_DOCUMENT, name)
    return Tie(passage, 0, name)


def _stands_alone(passage: Passage, name: str) -> bool:
    """Whether it is more than a word of some longer name, as "York" is in "New York"."""
    holders = [each.name for each in passage.reading.names if mentions(each.name, name)]
    return not holders or any(_likeness(name, holder) for holder in holders)
