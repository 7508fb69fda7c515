"""The questions that a claim answers and that have only one right answer at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from ayextractor.core.models import Claim, Quantity
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.graph.name_words import ARTICLES, word_set
from ayextractor.graph.names import Words, singular, words_of
from ayextractor.graph.relations import verb_of
from ayextractor.library.contribution import Citation
from ayextractor.library.corpus import Corpus

MIN_CONFIDENCE = 0.6
ROUGH_TOLERANCE = 0.15
PRECISION = 1e-9

ROUGH = word_set("about around approximately roughly nearly almost some environ pres presque")
BOUNDS = word_set("over under more less fewer least most up above below than plus moins jusqu")
FILLERS = {*ARTICLES, *ROUGH, *word_set("any no not its their his her also aucun aucune de")}
# What is said with these holds for some cases only, so its opposite may hold for others.
PARTIAL = word_set("always often sometimes only yet still usually currently longer just never if")
AUXILIARIES = word_set("is are was were be been has have had do doe did t")
HAPPENS_ONCE = re.compile(
    r"(?:be |être )?(found|establish|born|die|buil|invent|launch|incorporate|complete|open|acquire"
    r"|fond|né|naître|mourir|construi)(?:ed|d|t|er|é|ée|e|re)?(?: (?:in|on|by|en|par))?"
)
DATE = re.compile(r"(?:\S+ ){0,2}(\d{4})")
OFFICE = (
    r"(?P<office>c[efot]o|president|chair(?:man|woman)?|mayor|capital|managing director"
    r"|prime minister|chief(?: \w+){1,2}|pdg|présidente?|maire|capitale)"
)
COPULA, THE, OF = r"(?:is|was|est|était)", r"(?:the |le |la )?", r"(?:of|de|du)"
OFFICES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<holder>.+?) {COPULA} {THE}{OFFICE} {OF} (?P<body>.+)",
        rf"{THE}{OFFICE} {OF} (?P<body>.+?) {COPULA} (?P<holder>.+)",
        r"(?P<holder>.+?) (?P<office>chair)(?:s|ed) (?P<body>.+)",
    )
]
SAME_OFFICE = {
    "chief executive": "ceo",
    "chief executive officer": "ceo",
    "chairman": "chair",
    "chairwoman": "chair",
}
MAX_OFFICE_CHARACTERS = 200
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
    value: str | float | bool | frozenset[str]
    """A date, an entity's id, a number, whether it is denied, or the words of a name."""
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
    names = {node.canonical_name: node.id for node in corpus.cnodes.values() if node.proper}
    for node in (corpus.cnodes[entity_id] for entity_id in corpus.said_of):
        for citation in filter(_is_firm, corpus.evidence(node) if node.proper else ()):
            yield from _of_office(node, citation, names)
    for edge in corpus.xedges.values():
        if corpus.cnodes[edge.source].proper and corpus.cnodes[edge.target].proper:
            for citation in filter(_is_firm, corpus.evidence(edge)):
                yield from _of_place(edge, citation)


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
    if not claim.negated and (event := HAPPENS_ONCE.fullmatch(verb)):
        yield from _of_event(entity_id, event[1], citation)


def _of_event(entity_id: str, event: str, citation: Citation) -> Iterator[Answer]:
    """When something happened that happens only once. The date is a qualifier or the object."""
    claim = citation.claim
    scope, other = claim.temporal_scope, claim.object_entity
    if other is None and (date := DATE.fullmatch(claim.object)):
        when = scope.start if scope and scope.start else date[1]
        yield Answer("temporal", entity_id, (event,), when, citation, timeless=True)
    elif scope and scope.type == "point" and scope.start and (other is None or other.proper):
        # A firm is founded once, whoever founds it; it buys many others, each of them once.
        is_passive = other is None or claim.verb.startswith(("be ", "être "))
        whom = () if is_passive else _gist(claim.object)
        yield Answer("temporal", entity_id, (event, *whom), scope.start, citation, timeless=True)


def _of_place(edge: Edge, citation: Citation) -> Iterator[Answer]:
    verb = verb_of(citation.claim)
    if ONE_PLACE.fullmatch(verb) and not edge.negated:
        yield Answer(
            "value",
            edge.source,
            (verb,),
            edge.target,
            citation,
            other_entity_id=edge.target,
            timeless="headquartered" not in verb,
        )


def _of_office(body: Entity, citation: Citation, names: Mapping[str, str]) -> Iterator[Answer]:
    """Who holds an office that has one holder. A parse may cut the words anywhere."""
    claim = citation.claim
    words = f"{claim.subject} {claim.predicate} {claim.object}"
    if claim.negated or len(words) > MAX_OFFICE_CHARACTERS:
        return
    found = next(filter(None, (pattern.fullmatch(words) for pattern in OFFICES)), None)
    if found is None or _gist(found["body"]) not in map(
        _gist, (body.canonical_name, *body.aliases)
    ):
        return
    for end in filter(None, (claim.subject_entity, claim.object_entity)):
        if end.proper and end.name in found["holder"]:
            office = found["office"].casefold()
            question = "office", SAME_OFFICE.get(office, office)
            holder = frozenset(_gist(end.name))
            other = names.get(end.name)
            yield Answer("value", body.id, question, holder, citation, other_entity_id=other)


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
    return tuple(word for word in words[start + 1 :] if word not in AUXILIARIES)


def _gist(text: str) -> Words:
    signs = tuple(sign for sign in "%$£€¥" if sign in text)
    return (*(singular(word) for word in words_of(text) if word not in FILLERS), *signs)
