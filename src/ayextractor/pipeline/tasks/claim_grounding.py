"""A model's claim counts only if the sentences that it cites bear it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, product
from typing import Literal, NamedTuple, Self, get_args

from ayextractor.core.models.claims import Modality
from ayextractor.nlp.grounding import GroundingText, Span, without_article
from ayextractor.nlp.known_names import GIVEN_NAMES
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.words import content_terms, exact_words_in, fold, numbers_in, words_of
from ayextractor.pipeline.prompting.asking import numbers_from
from ayextractor.pipeline.prompting.lines import PromptLine
from ayextractor.pipeline.prompting.templates import one_line, parts_of

MOST_LINES, LONGEST_QUOTE = 5, 1500
"""Of a quote that runs from one cited line to another: how many are cited, and its characters."""
MOST_PLACES, MOST_PARAPHRASE_WORDS = 6, 8
LONGEST_LINK = 6
"""In words: up to this, the text from the subject to the verb serves as a negated predicate."""
_OTHER_MEMBERS = r"(?:(?:,| and| or| et| ou) [^\W\d]+){1,3} "
_NO_DENIAL = re.compile(r"but not limited to|without limitation|(?<=not )yet", re.IGNORECASE)
_QUOTATION_MARK = re.compile('["“”]')
_MODALITIES: dict[str, Modality] = {name: name for name in get_args(Modality)}
_MODALITIES["proposed"] = "possible"
_TAGS = {"not", "clause", *_MODALITIES}

Reason = Literal["invented_quote", "invented_entity", "changed_number", "changed_negation"]
REASONS: dict[Reason, str] = {
    "invented_quote": "cited a sentence that is not there or does not say it",
    "invented_entity": "named something that the cited sentence does not",
    "changed_number": "had a number that the cited sentence has not",
    "changed_negation": "dropped or added a negation",
}


@dataclass(frozen=True)
class ProposedClaim:
    sentences: list[int]
    subject: str
    predicate: str
    object: str = ""
    verb: str = ""
    negated: bool = False
    modality: Modality = "asserted"
    is_clause: bool = False
    qualifiers: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def read(cls, item: str) -> Self:
        """From "sentence|subject|predicate|object|verb|extra|…"."""
        cited, subject, predicate, target, *extras = parts_of(item, 5)
        has_verb = ":" not in extras[0] and not _are_tags(extras[0])
        verb = extras.pop(0) if has_verb else ""
        tags = [word for extra in extras for word in words_of(extra) if _are_tags(extra)]
        named = (extra.partition(":") for extra in extras if extra and not _are_tags(extra))
        return cls(
            *(numbers_from(cited), subject, predicate, target, verb),
            negated="not" in tags,
            modality=next((_MODALITIES[tag] for tag in tags if tag in _MODALITIES), "asserted"),
            is_clause="clause" in tags,
            qualifiers=[(name, text) if text else ("", name) for name, _, text in named],
        )


def _are_tags(extra: str) -> bool:
    return {*words_of(extra)} - {"modality"} <= _TAGS


class OwnNames(NamedTuple):
    """Of a document, and of the body that issued it."""

    names: Sequence[str] = ()
    organization: str = ""


NO_NAMES = OwnNames()


class GroundedPhrase(NamedTuple):
    """A phrase in the text's own spelling, with the recorded edits applied."""

    words: str
    place: Span
    """In the document."""
    span: Span
    """In the cited lines, joined."""
    resolved: bool = False
    opens_line: bool = False


@dataclass(frozen=True)
class Grounded:
    lines: Sequence[PromptLine]
    subject: GroundedPhrase
    """Without words for a command."""
    predicate: str
    paraphrased: bool
    object: GroundedPhrase | None
    negated: bool
    qualifiers: list[tuple[str, str]]
    """Those that the lines hold."""


def ground(
    claim: ProposedClaim, lines: Sequence[PromptLine], language: str, own: OwnNames = NO_NAMES
) -> Grounded | Reason:
    """Find the claim in the lines that it cites, or say why it is not there.

    A claim with a wrong number is taken from another line only if that has all three of its parts.
    The document can be the subject of any of its sentences. It and its organization can be either
    end of one that has a word of the predicate.
    """
    cited = sorted({number - 1 for number in claim.sentences if 1 <= number <= len(lines)})
    quotes = (_Quote(quote, language, own) for quote in _quotes(cited, lines))
    verdicts = [quote.judge(claim, exact=False) for quote in quotes]
    if grounded := [verdict for verdict in verdicts if isinstance(verdict, Grounded)]:
        return min(grounded, key=lambda verdict: verdict.paraphrased)
    if "changed_negation" in verdicts:
        return "changed_negation"
    for line in lines:
        if claim.subject and claim.predicate in line.source:
            elsewhere = _Quote([line], language, NO_NAMES).judge(claim, exact=True)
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


class _Quote:
    def __init__(self, lines: Sequence[PromptLine], language: str, own: OwnNames) -> None:
        self._lines, self._own = lines, own
        self._language = language if lines[0].block.language == "und" else lines[0].block.language
        self._origins = [0, *accumulate(len(line.original) + 1 for line in lines)]
        text = " ".join(line.original for line in lines)
        self._text = _NO_DENIAL.sub(lambda idiom: " " * len(idiom[0]), text)
        added = [edit.replacement for line in lines for edit in line.edits]
        self._known = " ; ".join([self._text, *added, *own.names, own.organization])

    def judge(self, claim: ProposedClaim, *, exact: bool) -> Grounded | Reason:
        said = " ; ".join([claim.subject, claim.predicate, claim.object])
        if (numbers := numbers_in(said)) and numbers - numbers_in(self._known):
            return "changed_number"
        has_object = bool(exact_words_in(claim.object))
        subjects, named = self._places(claim.subject), self._places(claim.object)
        is_echoed = not content_terms(claim.predicate).isdisjoint(content_terms(self._text))
        unnamed = [*self._own.names, *[self._own.organization] * is_echoed]
        targets: Sequence[GroundedPhrase | None] = named
        if subjects and not named and is_echoed:
            targets = self._implied(claim.object, unnamed, len(self._text))
        subjects = subjects or self._implied(claim.subject, ["", *unnamed], 0)
        written = self._places(claim.predicate)
        verbs: Sequence[GroundedPhrase | None] = written or self._ending_of(claim.predicate)
        arrangements = [
            (subject, verb, target)
            for subject, verb, target in product(
                subjects, verbs or [None], targets if has_object else [None]
            )
            if not target or subject.span != target.span
        ]
        if not arrangements or not (written or self._has_the_names_in(claim.predicate)):
            return "invented_entity"
        may_paraphrase = has_object and claim.subject and exact_words_in(claim.predicate)
        if not written and (exact or not (may_paraphrase or verbs)):
            return "invented_quote"
        subject, verb, target = min(arrangements, key=lambda each: _looseness(*_spans(*each)))
        predicate = verb.words if verb and written else claim.predicate
        polarity = self._polarity(claim, predicate, *_spans(subject, verb, target))
        if polarity is None:
            return "changed_negation"
        return Grounded(
            lines=self._lines,
            subject=subject,
            predicate=polarity[1],
            paraphrased=not written,
            object=target,
            negated=polarity[0],
            qualifiers=[
                (name, places[0].words)
                for name, text in claim.qualifiers
                if (places := self._places(text))
            ],
        )

    def _ending_of(self, paraphrase: str) -> list[GroundedPhrase]:
        """Where its last words stand, which tells the clause that it is about."""
        words = paraphrase.split()[-MOST_PARAPHRASE_WORDS:]
        endings = (" ".join(words[at:]) for at in range(1, len(words)))
        return next(filter(None, map(self._places, filter(content_terms, endings))), [])

    def _implied(self, end: str, allowed: Sequence[str], at: int) -> list[GroundedPhrase]:
        """An end that a sentence need not name: whoever is commanded, the document or its body."""
        if words_of(end) not in map(words_of, allowed):
            return []
        place = Span(self._lines[0].start, self._lines[0].start)
        return [GroundedPhrase(end if words_of(end) else "", place, Span(at, at), bool(end))]

    def _places(self, phrase: str) -> list[GroundedPhrase]:
        found = []
        for line, origin in zip(self._lines, self._origins, strict=False):
            shift = origin - line.start
            for words, (start, end), resolved in self._in_line(phrase, line):
                opens = not exact_words_in(line.original[: start - line.start])
                span = Span(start + shift, end + shift)
                found.append(
                    GroundedPhrase(one_line(words), Span(start, end), span, resolved, opens)
                )
        return found[:MOST_PLACES]

    def _in_line(self, phrase: str, line: PromptLine) -> Iterator[tuple[str, Span, bool]]:
        """The phrase's words and place, as written or as edited, and whether an edit is in it."""
        for written in self._find(phrase, line.source):
            start, end = line.start + written.start, line.start + written.end
            for edit in line.edits:  # "firm" is all that "the firm" is
                if edit.end == end and without_article(edit.original) == phrase:
                    start = edit.start
            words = line.words_at(Span(start, end))
            is_edited = words != line.original[start - line.start : written.end]
            yield words, Span(start, end), is_edited
        for edited in self._find(phrase, line.edited) if line.edits else ():
            place, resolved = line.place_of(edited)
            if resolved:
                yield line.edited.text[slice(*edited)], place, True

    def _find(self, phrase: str, source: GroundingText) -> list[Span]:
        """A common noun may be one of a list: "fishing port" in "fishing and ferry port"."""
        if places := source.places(phrase):
            return [self._whole(place, source.text) for place in places]
        first, _, rest = without_article(phrase).partition(" ")
        listed = rf"\b{re.escape(first)}{_OTHER_MEMBERS}{re.escape(rest)}\b"
        found = re.search(listed, source.text) if rest and first.islower() else None
        return [Span(*found.span())] if found else self._by_title(phrase, source.text)

    def _by_title(self, name: str, text: str) -> list[Span]:
        """Where "Ann Lee" is "Ms. Lee". The claim then keeps the text's form of the name."""
        given, _, surname = name.rpartition(" ")
        if not (given.istitle() and surname.istitle() and self._language in LEXICONS):
            return []
        titles = LEXICONS[self._language].titles
        other_sex = {"m": "f", "f": "m"}.get(GIVEN_NAMES.get(fold(given.split()[0]), ""))
        return [
            Span(*found.span())
            for found in re.finditer(rf"\b(\w+)\.? {re.escape(surname)}\b", text)
            if titles.get(found[1].lower()) not in (None, other_sex)
        ]

    def _whole(self, span: Span, text: str) -> Span:
        """With the sign of "@name", a quotation mark's partner, or the "million" of a number."""
        start, end = len(text[: span.start].rstrip("@_")), span.end
        if len(_QUOTATION_MARK.findall(text, start, end)) % 2:
            end += bool(closed := _QUOTATION_MARK.match(text, end))
            start -= bool(start and not closed and _QUOTATION_MARK.match(text, start - 1))
        lexicon, following = LEXICONS.get(self._language), exact_words_in(text[end : end + 20])[:1]
        is_scaled = lexicon and following and following[0].key in lexicon.scales
        return Span(start, end + following[0].end if is_scaled and text[end - 1].isdigit() else end)

    def _has_the_names_in(self, paraphrase: str) -> bool:
        names = [word for word in paraphrase.split()[1:] if word.istitle()]
        return not names or all(map(GroundingText(self._known).__contains__, names))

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
        says_so = bool(negators.first_in(_NO_DENIAL.sub("", predicate))) or any(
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


def _spans(
    subject: GroundedPhrase, verb: GroundedPhrase | None, target: GroundedPhrase | None
) -> tuple[Span, Span | None, Span | None]:
    return subject.span, verb.span if verb else None, target.span if target else None


def _looseness(subject: Span, verb: Span | None, target: Span | None) -> tuple[bool, int, int]:
    """Of several places, a claim means those in its own order and closest together."""
    spans = [span for span in (subject, verb, target) if span]
    stretch = max(span.end for span in spans) - min(span.start for span in spans)
    return spans != sorted(spans), stretch, -verb.start if verb else 0
