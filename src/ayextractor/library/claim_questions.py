"""The questions that a claim answers, each of which has one answer at a time.

Two claims can contradict each other only if they share one, so the index keeps a key for each.
Raise `RULES_VERSION` when the questions change.
"""

import json
import re
import zlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from ayextractor.core.models import CitedClaim, Claim, Mention
from ayextractor.core.models.graph import Entity
from ayextractor.library.differences import Wording, single_event
from ayextractor.nlp.words import content_terms

MIN_CONFIDENCE = 0.6
FAR_PAST, FAR_FUTURE = "", "~"
ONE_HOLDER = re.compile(
    r"\b(?:(?:is|was|est|était) (?:the|le|la) |^(?:the|le|la) )(c[efot]o|president|chair\w*|mayor"
    r"|capital|managing director|prime minister|chief(?: \w+){1,2}|pdg|présidente?|maire|capitale)"
    r" (?:of|de|du) ",
    re.IGNORECASE,
)
ONE_PLACE = re.compile(r"(?:be (?:headquartered|born)|die) (?:in|at)|(?:naître|mourir) (?:à|en)")


@dataclass(frozen=True)
class ClaimAnswer:
    """What a claim says to one question."""

    cited: CitedClaim
    wording: Wording
    name: Entity | None = None
    is_timeless: bool = False

    @property
    def claim(self) -> Claim:
        return self.cited.claim

    @property
    def period(self) -> tuple[str, str]:
        scope = self.claim.temporal_scope
        if scope is None or self.is_timeless:
            return FAR_FUTURE, FAR_FUTURE
        if scope.type == "range":
            return scope.start or FAR_PAST, scope.end or FAR_FUTURE
        return scope.start or scope.raw_expression, scope.start or scope.raw_expression

    @property
    def value(self) -> Hashable:
        figures = ((m.figure * m.unit, m.day) for m in self.wording.measures)
        return self.name.id if self.name else (self.claim.negated, *figures)


def answers_in(
    cited: CitedClaim,
    own: frozenset[str],
    language: str,
    is_subject: bool,
    other_end: Callable[[], Entity | None],
) -> Iterator[tuple[Hashable, ClaimAnswer]]:
    """What a claim says of an entity that it names. `own` are the terms of that entity's names."""
    if _is_firm(cited):
        if is_subject:
            yield from _said_of(cited, own, language, other_end)
        yield from _office_in(cited, own, other_end)


def blocking_key(question: Hashable) -> int:
    return zlib.crc32(json.dumps(question, default=sorted).encode())


def blocking_keys(question: Hashable, answer: ClaimAnswer, own: frozenset[str]) -> set[int]:
    """A word of the name may also be meant as a word: "Quince Shipping has 12 shipping routes".

    The question leaves it out, but a document that uses another name has it, so both get a key.
    """
    match question, answer.claim.subject_entity:
        case (frozenset() as terms, *rest), Mention(name=name):
            as_words = own & content_terms(answer.wording.text.replace(name, "", 1))
            return {blocking_key(question), blocking_key((terms | as_words, *rest))}
    return {blocking_key(question)}


def _said_of(
    cited: CitedClaim, own: frozenset[str], language: str, other_end: Callable[[], Entity | None]
) -> Iterator[tuple[Hashable, ClaimAnswer]]:
    claim = cited.claim
    limits = (words for key, words in claim.qualifiers.items() if key not in ("time", "cause"))
    wording = Wording(" ".join([claim.subject, claim.predicate, claim.object, *limits]), language)
    measured = tuple(measure.dimension for measure in wording.measures)
    yield (wording.terms - own, measured, claim.modality), ClaimAnswer(cited, wording)
    if claim.negated or claim.modality != "asserted":
        return
    if ONE_PLACE.fullmatch(claim.verb) and (other := other_end()):
        yield claim.verb, ClaimAnswer(cited, wording, other, bool(single_event(claim)))
    if event := single_event(claim):
        # A firm is founded once, whoever founds it; it buys many others, each of them once.
        is_passive = claim.verb.startswith(("be ", "être "))
        whom = None if is_passive else Wording(claim.object).terms
        when = claim.temporal_scope.raw_expression if claim.temporal_scope else claim.object
        dated = Wording(when, language)
        if dated.is_dated and (not whom or other_end()):
            yield (event, whom), ClaimAnswer(cited, dated, is_timeless=True)


def _office_in(
    cited: CitedClaim, own: frozenset[str], other_end: Callable[[], Entity | None]
) -> Iterator[tuple[Hashable, ClaimAnswer]]:
    said = f"{cited.claim.subject} {cited.claim.predicate} {cited.claim.object}"
    office = ONE_HOLDER.search(said)
    if office and not cited.claim.negated and (holder := other_end()):
        body = content_terms(said[office.end() :]) - content_terms(" ".join(holder.names))
        if body and body <= own:
            yield content_terms(office[1]), ClaimAnswer(cited, Wording(said), holder)


def _is_firm(cited: CitedClaim) -> bool:
    claim = cited.claim
    is_question = claim.evidence.quote.rstrip().endswith("?")
    is_stated = claim.modality not in ("conditional", "reported") and not is_question
    return is_stated and claim.confidence >= MIN_CONFIDENCE
