"""The questions that a claim answers and that have only one right answer at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ayextractor.core.models import Claim, Quantity
from ayextractor.graph.name_words import ARTICLES, word_set
from ayextractor.graph.names import Words, singular, words_of
from ayextractor.graph.relations import verb_of
from ayextractor.library.contribution import Citation
from ayextractor.library.corpus import Corpus, XEdge

MIN_CONFIDENCE = 0.6
ROUGH_TOLERANCE = 0.15
PRECISION = 1e-9

ROUGH = word_set("about around approximately roughly nearly almost some environ pres presque")
BOUNDS = word_set("over under more less fewer least most up above below than plus moins jusqu")
FILLERS = {*ARTICLES, *ROUGH, *word_set("any no not its their his her also aucun aucune de")}
# What is said with these holds for some cases only, so its opposite may hold for others.
PARTIAL = word_set("always often sometimes only yet still usually currently longer just never if")
HAPPENS_ONCE = word_set(
    "found establish bear born die build invent launch incorporate complete "
    "fonder naitre mourir construire inventer"
)
ONE_HOLDER = re.compile(
    r"chair|présider|be (?:ceo|president|chair(?:man|woman)?|capital|mayor) of"
    r"|être (?:pdg|président|présidente|capitale|maire) de"
)
SOLE_OFFICE = re.compile(r"\b(?:is|was) the (?:chief(?: \w+){1,2}|managing director|head) of$")
LESSER_OFFICE = re.compile(r"\b(?:an?|une?|vice|deputy|former|co|acting|ancien|ancienne)\b")
ONE_PLACE = re.compile(
    r"(?:be (?:headquartered|born)|die) (?:in|at)|(?:être né|naître|mourir) (?:à|en)"
)
PRESENT = re.compile(r"(?:\w+ly |also |now )?(?:are|am|do|have|can|est|sont|ont|\w+s|\w+e)\b")
IRREGULAR_PAST = word_set("was were made gave rose wrote became came drove broke chose spoke")

Kind = Literal["value", "temporal", "negation"]


@dataclass(frozen=True)
class Answer:
    kind: Kind
    entity_id: str
    question: tuple[object, ...]
    """With the kind and the entity, it is the same for all claims on the same point."""
    value: str | float | bool
    citation: Citation
    tolerance: float = PRECISION
    other_entity_id: str | None = None
    """The entity that is the answer, if one is."""
    timeless: bool = False
    """Whether the answer cannot change with time, as a place of birth cannot."""

    @property
    def is_current(self) -> bool:
        """Whether the claim speaks of the present. An undated past could be any time."""
        predicate = self.citation.claim.predicate.casefold()
        is_cell = not self.citation.claim.verb
        return is_cell or bool(
            PRESENT.match(predicate) and IRREGULAR_PAST.isdisjoint(predicate.split())
        )


def answers_in(corpus: Corpus) -> Iterator[Answer]:
    for entity_id, citations in corpus.said_of.items():
        for citation in filter(_is_firm, citations):
            yield from _of_subject(entity_id, citation)
    for edge in corpus.xedges.values():
        if not edge.negated:
            for citation in filter(_is_firm, corpus.evidence(edge)):
                yield from _of_edge(corpus, edge, citation)


def _is_firm(citation: Citation) -> bool:
    claim = citation.claim
    return (
        claim.modality == "asserted"
        and claim.confidence >= MIN_CONFIDENCE
        and not claim.evidence.quote.rstrip().endswith("?")
    )


def _of_subject(entity_id: str, citation: Citation) -> Iterator[Answer]:
    claim = citation.claim
    verb, setting = verb_of(claim), _setting(claim)
    if claim.value and not claim.negated:
        if BOUNDS.isdisjoint(words_of(f"{claim.predicate} {claim.object}")):
            is_rough = not ROUGH.isdisjoint(words_of(f"{claim.object} {claim.value.text}"))
            question = *_measure(claim, claim.value), *setting
            tolerance = ROUGH_TOLERANCE if is_rough else PRECISION
            yield Answer("value", entity_id, question, claim.value.number, citation, tolerance)
    elif claim.verb and PARTIAL.isdisjoint(words_of(claim.predicate)):
        question = verb, _inner_words(claim), _gist(claim.object), *setting
        yield Answer("negation", entity_id, question, claim.negated, citation)
    if date := _date_of_event(claim):
        question = verb, _inner_words(claim), _gist(claim.object.replace(date[0], ""))
        yield Answer("temporal", entity_id, question, date[1], citation, timeless=True)


def _of_edge(corpus: Corpus, edge: XEdge, citation: Citation) -> Iterator[Answer]:
    claim = citation.claim
    source, target = corpus.cnodes[edge.source], corpus.cnodes[edge.target]
    if not (source.proper and target.proper):
        return
    verb, predicate = verb_of(claim), claim.predicate.casefold()
    if ONE_PLACE.fullmatch(verb):
        lasts = "headquartered" not in verb
        yield Answer("value", source.id, (verb,), target.id, citation, 0, target.id, lasts)
    is_office = ONE_HOLDER.fullmatch(verb) or SOLE_OFFICE.search(predicate)
    if is_office and not LESSER_OFFICE.search(predicate):
        question = "office", verb, _inner_words(claim)
        yield Answer("value", target.id, question, source.id, citation, 0, source.id)


def _measure(claim: Claim, value: Quantity) -> tuple[object, ...]:
    """What is measured: 12% of the shares is not 12% of the votes."""
    rest = _gist(claim.object.replace(value.text, " "))
    return _gist(value.attribute), _gist(value.unit or ""), _inner_words(claim), rest


def _setting(claim: Claim) -> tuple[object, ...]:
    """All else that narrows a claim: the words around its subject's name, and its qualifiers."""
    name = _gist(claim.subject_entity.name) if claim.subject_entity else ()
    subject = _gist(claim.subject)
    after_name = subject[subject.index(name[-1]) + 1 :] if name and name[-1] in subject else ()
    dated = claim.temporal_scope.raw_expression if claim.temporal_scope else None
    limits = [w for key, w in claim.qualifiers.items() if w != dated and key != "cause"]
    return after_name, tuple(sorted(map(_gist, limits)))


def _inner_words(claim: Claim) -> Words:
    """The predicate's words after its verb: "has a top speed of" and "has a safe speed of"."""
    words, verb = _gist(claim.predicate), _gist(claim.verb)
    if not verb:
        return () if claim.temporal_scope else words
    start = next((n for n, word in enumerate(words) if word[:3] == verb[0][:3]), 0)
    auxiliaries = word_set("is are was were be been has have had do doe did does t n")
    return tuple(word for word in words[start + 1 :] if word not in auxiliaries)


def _date_of_event(claim: Claim) -> tuple[str, str] | None:
    """When something that happens only once happened: as written, and as an ISO date."""
    scope = claim.temporal_scope
    if claim.negated or scope is None or scope.type != "point" or not scope.start:
        return None
    stems = {stem for word in words_of(claim.verb) for stem in (word, word.removesuffix("ed"))}
    is_of_name = claim.object_entity is None or claim.object_entity.proper
    is_once = bool(HAPPENS_ONCE & (stems | {"build"} if "built" in stems else stems))
    return (scope.raw_expression, scope.start) if is_once and is_of_name else None


def _gist(text: str) -> Words:
    signs = tuple(sign for sign in "%$£€¥" if sign in text)
    return (*(singular(word) for word in words_of(text) if word not in FILLERS), *signs)
