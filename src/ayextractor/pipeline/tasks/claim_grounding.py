"""A model's claim counts only if the sentences that it cites bear it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel

from ayextractor.core.models.claims import Modality
from ayextractor.nlp.grounding import GroundingText, Span, without_article
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.words import exact_words_in, numbers_in
from ayextractor.pipeline.prompting.asking import Numbers, or_else
from ayextractor.pipeline.prompting.lines import PromptLine
from ayextractor.pipeline.prompting.templates import one_line

MOST_LINES, LONGEST_QUOTE = 5, 1500
"""Of a quote that runs from one cited line to another: how many are cited, and its characters."""
MOST_PLACES = 6
NOWHERE: Sequence[Span | None] = (None,)
LONGEST_LINK = 6
"""In words: up to this, the text from the subject to the verb serves as a negated predicate."""
_OTHER_MEMBERS = r"(?:(?:,| and| or| et| ou) [^\W\d]+){1,3} "

SubjectType = Literal[
    "concept", "person", "organization", "location", "document", "technology", "event"
]
ObjectType = Literal[SubjectType, "value", "statement"]
Reason = Literal["invented_quote", "invented_entity", "changed_number", "changed_negation"]
REASONS: dict[Reason, str] = {
    "invented_quote": "cited a sentence that is not there or does not say it",
    "invented_entity": "named something that the cited sentence does not",
    "changed_number": "had a number that the cited sentence has not",
    "changed_negation": "dropped or added a negation",
}


class Qualifier(BaseModel):
    name: str = ""
    text: str = ""


class ProposedClaim(BaseModel):
    sentences: Numbers = []
    subject: str
    subject_type: Annotated[SubjectType, or_else("concept", SubjectType)] = "concept"
    predicate: str
    verb: str = ""
    object: str = ""
    object_type: Annotated[ObjectType, or_else("concept", ObjectType)] = "concept"
    negated: bool = False
    modality: Annotated[Modality, or_else("asserted", Modality)] = "asserted"
    qualifiers: list[Qualifier] = []


class GroundedPhrase(NamedTuple):
    """A phrase in the text's own spelling."""

    words: str
    place: Span
    resolved: bool
    opens_line: bool


@dataclass(frozen=True)
class Grounded:
    lines: Sequence[PromptLine]
    subject: GroundedPhrase
    predicate: str
    paraphrased: bool
    object: GroundedPhrase | None
    negated: bool
    qualifiers: list[tuple[str, str]]


def ground(claim: ProposedClaim, lines: Sequence[PromptLine], language: str) -> Grounded | Reason:
    """Find the claim in the lines that it cites, or say why it is not there.

    A claim with a wrong number is taken from another line only if that has all three of its parts.
    """
    cited = sorted({number - 1 for number in claim.sentences if 1 <= number <= len(lines)})
    verdicts = []
    for quote in _quotes(cited, lines):
        verdicts.append(_judge(claim, quote, language, exact=False))
        if isinstance(verdicts[-1], Grounded):
            return verdicts[-1]
    if "changed_negation" in verdicts:
        return "changed_negation"
    for line in lines:
        if claim.predicate in line.shown.source:
            elsewhere = _judge(claim, [line], language, exact=True)
            if isinstance(elsewhere, Grounded):
                return elsewhere
    return verdicts[-1] if verdicts else "invented_quote"


def _quotes(cited: Sequence[int], lines: Sequence[PromptLine]) -> Iterator[list[PromptLine]]:
    """Each cited line alone, then with those cited just after it."""
    yield from ([lines[at]] for at in cited)
    for first, at in enumerate(cited):
        following = (lines[other] for other in cited[first : first + MOST_LINES])
        near = [line for line in following if line.end - lines[at].start <= LONGEST_QUOTE]
        if len(near) > 1:
            yield near


def _judge(
    claim: ProposedClaim, lines: Sequence[PromptLine], language: str, *, exact: bool
) -> Grounded | Reason:
    """Try the text as written, then as the model saw it, then with every edit."""
    verdict: Grounded | Reason = "invented_quote"
    readings = ([line.unedited for line in lines], [line.shown for line in lines], list(lines))
    for reading in readings if any(line.edits for line in lines) else readings[:1]:
        verdict = _Quote(reading, language).judge(claim, exact=exact)
        if isinstance(verdict, Grounded) or verdict == "changed_negation":
            break
    return verdict


class _Quote:
    def __init__(self, lines: Sequence[PromptLine], language: str) -> None:
        self._lines = lines
        own = lines[0].block.language
        self._language = language if own == "und" else own
        texts = [line.source.text for line in lines]
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]
        self._source = GroundingText(" ".join(texts)) if lines[1:] else lines[0].source
        self._text = self._source.text

    def judge(self, claim: ProposedClaim, *, exact: bool) -> Grounded | Reason:
        parts = (claim.subject, claim.predicate, claim.object, *(q.text for q in claim.qualifiers))
        if (numbers := numbers_in(" ; ".join(parts))) and numbers - numbers_in(self._text):
            return "changed_number"
        has_object = bool(exact_words_in(claim.object))
        subjects, verbs, objects = (self._places(part) for part in parts[:3])
        arrangements = [
            (subject, verb, target)
            for subject, verb, target in product(
                subjects, verbs or NOWHERE, objects if has_object else NOWHERE
            )
            if subject != target
        ]
        if not arrangements or not (verbs or self._has_the_names_in(claim.predicate)):
            return "invented_entity"
        if not verbs and (exact or not has_object or not exact_words_in(claim.predicate)):
            return "invented_quote"
        subject, verb, target = min(arrangements, key=lambda each: _looseness(*each))
        predicate = one_line(self._text[slice(*verb)] if verb else claim.predicate)
        polarity = self._polarity(claim, predicate, subject, verb, target)
        if polarity is None:
            return "changed_negation"
        return Grounded(
            lines=self._lines,
            subject=self._found(subject),
            predicate=polarity[1],
            paraphrased=verb is None,
            object=self._found(self._with_scale(target)) if target else None,
            negated=polarity[0],
            qualifiers=[
                (qualifier.name, self._found(places[0]).words)
                for qualifier in claim.qualifiers
                if (places := self._source.places(qualifier.text))
            ],
        )

    def _places(self, phrase: str) -> list[Span]:
        """A common noun may be one of a list: "fishing port" in "fishing and ferry port"."""
        if places := self._source.places(phrase):
            return places[:MOST_PLACES]
        first, _, rest = without_article(one_line(phrase)).partition(" ")
        listed = rf"\b{re.escape(first)}{_OTHER_MEMBERS}{re.escape(rest)}\b"
        found = re.search(listed, self._text) if rest and first.islower() else None
        return [Span(*found.span())] if found else []

    def _has_the_names_in(self, paraphrase: str) -> bool:
        return all(word in self._source for word in paraphrase.split()[1:] if word.istitle())

    def _polarity(
        self,
        claim: ProposedClaim,
        predicate: str,
        subject: Span,
        verb: Span | None,
        target: Span | None,
    ) -> tuple[bool, str] | None:
        """Whether the claim is negated, and a predicate that shows it; None if the text differs."""
        negators = NEGATORS.get(self._language)
        if negators is None:
            return claim.negated, predicate
        says_so = bool(negators.first_in(predicate)) or any(
            map(negators.opens, (claim.subject, claim.object))
        )
        if not (claim.negated or says_so):
            return None if negators.deny(self._text, subject, verb, target) else (False, predicate)
        negator = negators.near(self._text, subject, verb, target)
        if negator is None:
            return None
        if says_so or negators.first_in(predicate, verbs=True):
            return True, predicate
        link = self._text[subject.end : verb.end] if verb else ""
        is_plain = negators.first_in(link, verbs=True) and len(link.split()) <= LONGEST_LINK
        return True, one_line(link) if is_plain else f"{negator} {predicate}"

    def _with_scale(self, span: Span) -> Span:
        """Extend a number over a scale word that follows it, such as "million"."""
        lexicon = LEXICONS.get(self._language)
        following = exact_words_in(self._text[span.end :])[:1]
        if lexicon and following and following[0].key in lexicon.scales:
            return Span(span.start, span.end + following[0].end)
        return span

    def _found(self, span: Span) -> GroundedPhrase:
        line, origin = next(
            (line, self._starts[at])
            for at, line in enumerate(self._lines)
            if span.start < self._starts[at + 1]
        )
        start, end = span.start - origin, min(span.end - origin, len(line.source.text))
        place, resolved = line.place_of(Span(start, end))
        opens_line = not exact_words_in(line.source.text[:start])
        return GroundedPhrase(one_line(self._text[slice(*span)]), place, resolved, opens_line)


def _looseness(subject: Span, verb: Span | None, target: Span | None) -> tuple[bool, int, int]:
    """Of several places, a claim means those in its own order and closest together."""
    spans = [span for span in (subject, verb, target) if span]
    stretch = max(span.end for span in spans) - min(span.start for span in spans)
    return spans != sorted(spans), stretch, -verb.start if verb else 0
