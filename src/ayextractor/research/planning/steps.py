"""Taking a question apart from the inside out.

In "Where was the founder of Norvane born?" someone is described but not named. Asking who that is
comes first, and the name then takes the description's place.
"""

import re
from dataclasses import dataclass, replace

from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import words
from ayextractor.research.planning.phrasing import Word, Words, spoken
from ayextractor.research.state import SLOT, Inquiry, Step

MOST_HOPS = 4
LONGEST_CLASSIFIER = 3

_ENGLISH = LEXICONS["en"]
_RELATIVES = words("spouse sibling stepfather stepmother grandparent grandchild granddaughter")
_DOER = re.compile(r"\w{3,}(?:er|or|ist)")
_NO_DOERS = words(
    """number power water order chapter character center matter colour color diameter weather
    answer quarter factor sector error behavior flavor border corner paper filter layer cluster
    parameter vector register charter gender career remainder disorder transfer trigger"""
)
_PLACES = words("capital birthplace headquarters hometown")
_BARE = words("who what is was are were the name of ?")
_IN_LAW = re.compile(r"(\w+)-in-law")
_GRAND = re.compile(r"(?:(paternal|maternal) )?grand(\w+)")


@dataclass(frozen=True)
class _Description:
    start: int
    end: int
    role: str
    question: str = ""
    """Where it is not simply who has that role."""


def inquiry_for(question: Words, earlier_subject: str = "") -> Inquiry:
    """The inquiry starts from the question's longest name."""
    phrase = list(question)
    names = [at for at, word in enumerate(phrase) if word.is_name]
    if not names and earlier_subject:
        names = [at for at, w in enumerate(phrase) if w.lower in ("it", "he", "she", "they")][:1]
        for at in names:
            phrase[at] = Word(earlier_subject, space=phrase[at].space, is_name=True)
    whole = spoken(phrase)
    if not names:
        return Inquiry(steps=[Step(subtopic=whole, question=whole)])
    at = max(names, key=lambda at: (bool(_description(phrase, at)), len(phrase[at].text.split())))
    subject = called = phrase[at].text
    phrase[at] = replace(phrase[at], text=SLOT)
    steps: list[Step] = []
    while len(steps) < MOST_HOPS and (found := _description(phrase, at)):
        if found.question:
            subtopic = found.question.replace(SLOT, called)
            steps.append(Step(subtopic=subtopic, question=found.question))
            called = spoken(phrase[found.start : found.end]).replace(SLOT, called)
        else:
            more, called = role_steps(found.role, called)
            steps += more
        phrase[found.start : found.end] = [replace(phrase[at], space=phrase[found.end - 1].space)]
        at = found.start
    if steps and all(word.lower in _BARE or word.text == SLOT for word in phrase):
        steps[-1] = steps[-1].model_copy(update={"subtopic": whole})
    else:
        steps.append(Step(subtopic=whole, question=spoken(phrase)))
    return Inquiry(subject=subject, steps=steps)


def role_steps(role: str, called: str) -> tuple[list[Step], str]:
    """The steps to whoever has a role, and what to call them meanwhile."""
    steps = []
    for simple in _spelt_out(role):
        question = f"{'Who' if is_person(simple) else 'What'} is the {simple} of {SLOT}?"
        steps.append(Step(subtopic=question.replace(SLOT, called), question=question, role=simple))
        called = f"the {simple} of {called}"
    return steps, called


def is_person(role: str) -> bool:
    noun = re.split(r"[ -]", role.removesuffix("-in-law"))[-1].lower()
    is_doer = _DOER.fullmatch(noun) and noun not in _NO_DOERS
    return bool(noun in _ENGLISH.person_nouns or noun in _RELATIVES or is_doer)


def has_name(role: str) -> bool:
    """Whether what plays this role is someone or something with a name of its own."""
    noun = role.rpartition(" ")[2].lower()
    return is_person(role) or noun in _PLACES or _ENGLISH.noun_types.get(noun) == "organization"


def _spelt_out(role: str) -> list[str]:
    """A word for a distant relative stands for two near ones."""
    if grand := _GRAND.fullmatch(role):
        is_older = grand[2] in ("father", "mother", "parent")
        parent = "mother" if grand[1] == "maternal" else "father"
        return [parent if is_older else "child", grand[2]]
    if in_law := _IN_LAW.fullmatch(role):
        is_older = in_law[1] in ("father", "mother", "parent")
        return ["spouse", in_law[1]] if is_older else [in_law[1], "spouse"]
    return [role]


def _description(phrase: Words, at: int) -> _Description | None:
    return _owned(phrase, at) or _of(phrase, at) or _relative(phrase, at)


def _is_nominal(phrase: Words, at: int) -> bool:
    if not 0 <= at < len(phrase):
        return False
    is_hyphenated = "-" in (word.text for word in phrase[max(at - 1, 0) : at + 2])
    return phrase[at].is_noun or phrase[at].pos == "ADJ" or is_hyphenated


def _owned(phrase: Words, at: int) -> _Description | None:
    """ "Norvane's founder"."""
    if [word.lower for word in phrase[at + 1 : at + 2]] not in (["'s"], ["'"]):
        return None
    end = at + 2
    while _is_nominal(phrase, end):
        end += 1
    for last in range(end, at + 2, -1):
        if has_name(role := spoken(phrase[at + 2 : last])):
            return _Description(at, last, role)
    return None


def _of(phrase: Words, at: int) -> _Description | None:
    """ "the founder of the company Norvane"."""
    link = _before_classifier(phrase, at)
    if link < 1 or phrase[link].lower != "of":
        return None
    start = link - 1
    while _is_nominal(phrase, start - 1):
        start -= 1
    role = spoken(phrase[start:link])
    if start and phrase[start - 1].lower == "the" and has_name(role):
        return _Description(start - 1, at + 1, role)
    return None


def _relative(phrase: Words, at: int) -> _Description | None:
    """ "the company that built the Kittiwake"."""
    verb = _before_classifier(phrase, at)
    pronoun = verb
    while pronoun > 0 and phrase[pronoun].pos in ("VERB", "AUX", "ADP", "ADV"):
        pronoun -= 1
    if not 1 < pronoun < verb or phrase[pronoun].lower not in ("that", "which", "who"):
        return None
    start = pronoun
    while _is_nominal(phrase, start - 1):
        start -= 1
    if not 0 < start < pronoun or phrase[start - 1].lower != "the":
        return None
    noun = spoken(phrase[start:pronoun])
    asks = "Who" if noun in ("person", "man", "woman") else f"Which {noun}"
    return _Description(start - 1, at + 1, "", f"{asks} {spoken(phrase[pronoun + 1 : at + 1])}?")


def _before_classifier(phrase: Words, at: int) -> int:
    """The word before "the ferry" in "the ferry Kittiwake"."""
    before = at - 1
    while at - before <= LONGEST_CLASSIFIER and before >= 0:
        if not _is_nominal(phrase, before) and phrase[before].pos not in ("DET", "NUM"):
            break
        before -= 1
    return before
