"""The entities that a query names."""

import re
from dataclasses import dataclass

from ayextractor.graph.names import words_of
from ayextractor.graph.salience import is_vague
from ayextractor.library.corpus_reader import entities_named
from ayextractor.nlp.words import STOP_WORDS
from ayextractor.retrieval.hierarchy.classifier import CONCEPTUAL, RELATIONAL, subject_terms
from ayextractor.retrieval.hierarchy.scope import Scope

WORD = re.compile(r"[^\s,;:!?()\"“”«»]+")
MOST_WORDS, LONGEST_NAME, MOST_NAMES = 300, 7, 12
NOUN_WEIGHT = 0.4


@dataclass(frozen=True)
class Name:
    entities: list[str]
    """Several, if they are namesakes."""
    weight: float


def names_in(query: str, scope: Scope) -> list[Name]:
    """From left to right, the longest run of words that is a name."""
    words = [word.rstrip(".") for word in WORD.findall(query)[:MOST_WORDS]]
    names: list[Name] = []
    at = 0
    while at < len(words) and len(names) < MOST_NAMES:
        for end in range(min(at + LONGEST_NAME, len(words)), at, -1):
            phrase = " ".join(words[at:end])
            if _may_name(phrase) and (found := scope.present(entities_named(scope.db, phrase))):
                is_noun = end - at == 1 and phrase.islower()
                name = Name(found, NOUN_WEIGHT if is_noun else 1)
                if all(found != other.entities for other in names):
                    names.append(name)
                at = end - 1
                break
        at += 1
    return names


def _may_name(phrase: str) -> bool:
    if len(phrase) > 1 and phrase.isupper():
        return True
    words = words_of(phrase)
    if not subject_terms(phrase) or (phrase[0].islower() and words[0] in STOP_WORDS):
        return False
    is_cue = RELATIONAL.fullmatch(" ".join(words)) or CONCEPTUAL.fullmatch(" ".join(words))
    return not is_cue and not (phrase.islower() and is_vague(phrase))
