"""Claims that are worded alike apart from a figure, a date, a name or a denial. No model runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ayextractor.core.models import CitedClaim, Claim
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.core.models.graph import Entity
from ayextractor.library.consolidation.differences import Wording, is_standing, single_event
from ayextractor.library.corpus import Corpus
from ayextractor.nlp.measures import DATE
from ayextractor.nlp.words import content_terms

MIN_CONFIDENCE = 0.6
NEIGHBOURS = 8
"""How many answers before it, in order of time, each is compared with."""
MAX_ANSWERS = 4
"""With more answers for one time than this, the question has no single one."""
NESTING = ("located_in", "part_of", "contains")
FAR_PAST, FAR_FUTURE = "", "~"
ONE_HOLDER = re.compile(
    r"\b(?:(?:is|was|est|était) (?:the|le|la) |^(?:the|le|la) )(c[efot]o|president|chair\w*|mayor"
    r"|capital|managing director|prime minister|chief(?: \w+){1,2}|pdg|présidente?|maire|capitale)"
    r" (?:of|de|du) ",
    re.IGNORECASE,
)
ONE_PLACE = re.compile(r"(?:be (?:headquartered|born)|die) (?:in|at)|(?:naître|mourir) (?:à|en)")


@dataclass(frozen=True)
class Clash:
    kind: ContradictionKind
    entities: list[Entity]
    """The subject comes first."""
    one: CitedClaim
    other: CitedClaim


@dataclass(frozen=True)
class _Answer:
    """What a claim says to a question that has one answer at a time."""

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


def exact_clashes(corpus: Corpus) -> Iterator[Clash]:
    """Only a name is sure to mean one thing: "the battery" may be any battery."""
    nested = {
        frozenset((edge.source, edge.target))
        for edge in corpus.xedges.values()
        if edge.relation_type in NESTING
    }
    named = {
        (document_id, name): node
        for node in corpus.cnodes.values()
        for document_id in (node.document_ids if node.proper else ())
        for name in node.names
    }
    for entity in (corpus.cnodes[key] for key in corpus.said_of if corpus.cnodes[key].proper):
        questions = defaultdict(list)
        for question, answer in _answers(corpus, entity, named):
            questions[question].append(answer)
        for answers in (_distinct(each) for each in questions.values() if len(each) > 1):
            for at, answer in enumerate(answers):
                for rival in answers[max(at - NEIGHBOURS, 0) : at]:
                    names = [each.name for each in (rival, answer) if each.name]
                    is_nested = frozenset(name.id for name in names) in nested
                    if not is_nested and (kind := _conflict(rival, answer)):
                        yield Clash(kind, [entity, *names], rival.cited, answer.cited)
                        break


def _answers(
    corpus: Corpus, entity: Entity, named: dict[tuple[str, str], Entity]
) -> Iterator[tuple[Hashable, _Answer]]:
    own = content_terms(" ".join(entity.names))

    def other_end(cited: CitedClaim) -> Entity | None:
        ends = filter(None, (cited.claim.subject_entity, cited.claim.object_entity))
        found = (named.get((cited.document_id, end.name)) for end in ends)
        return next((node for node in found if node and node.id != entity.id), None)

    for cited in filter(_is_firm, corpus.said_of[entity.id]):
        claim, record = cited.claim, corpus.documents.get(cited.document_id)
        limits = (words for key, words in claim.qualifiers.items() if key not in ("time", "cause"))
        said = " ".join([claim.subject, claim.predicate, claim.object, *limits])
        wording = Wording(said, record.language if record else "en")
        measured = tuple(measure.dimension for measure in wording.measures)
        yield (wording.terms - own, measured, claim.modality), _Answer(cited, wording)
        if claim.negated or claim.modality != "asserted":
            continue
        other = other_end(cited)
        if ONE_PLACE.fullmatch(claim.verb) and other:
            yield claim.verb, _Answer(cited, wording, other, bool(single_event(claim)))
        if event := single_event(claim):
            # A firm is founded once, whoever founds it; it buys many others, each of them once.
            is_passive = claim.verb.startswith(("be ", "être "))
            whom = None if is_passive else Wording(claim.object).terms
            when = claim.temporal_scope.raw_expression if claim.temporal_scope else claim.object
            dated = Wording(when, wording.language)
            if dated.is_dated and (other or not whom):
                yield (event, whom), _Answer(cited, dated, is_timeless=True)
    for cited in filter(_is_firm, corpus.evidence(entity)):
        said = f"{cited.claim.subject} {cited.claim.predicate} {cited.claim.object}"
        office, holder = ONE_HOLDER.search(said), other_end(cited)
        if office and holder and not cited.claim.negated:
            body = content_terms(said[office.end() :]) - content_terms(" ".join(holder.names))
            if body and body <= own:
                yield content_terms(office[1]), _Answer(cited, Wording(said), holder)


def _is_firm(cited: CitedClaim) -> bool:
    claim = cited.claim
    is_question = claim.evidence.quote.rstrip().endswith("?")
    is_stated = claim.modality not in ("conditional", "reported") and not is_question
    return is_stated and claim.confidence >= MIN_CONFIDENCE


def _distinct(answers: Sequence[_Answer]) -> list[_Answer]:
    """One for each value and time, in order of time. A document that gives many is listing."""
    given = Counter(key[:2] for key in {(a.cited.document_id, a.period, a.value) for a in answers})
    by_time: defaultdict[Hashable, dict[Hashable, _Answer]] = defaultdict(dict)
    for each in sorted(answers, key=lambda a: (a.period, a.cited.filename, a.claim.evidence.start)):
        if given[each.cited.document_id, each.period] == 1:
            by_time[each.period, is_standing(each.claim)].setdefault(each.value, each)
    return [a for values in by_time.values() if len(values) <= MAX_ANSWERS for a in values.values()]


def _conflict(one: _Answer, other: _Answer) -> ContradictionKind | None:
    quotes = one.claim.evidence.quote, other.claim.evidence.quote
    if one.cited.document_id == other.cited.document_id or quotes[0] == quotes[1]:
        return None
    if not _at_once(one, other):
        return None
    if one.name and other.name:
        mine, theirs = (content_terms(each.canonical_name) for each in (one.name, other.name))
        are_equals = mine <= content_terms(quotes[1]) or theirs <= content_terms(quotes[0])
        is_dated = one.claim.temporal_scope and other.claim.temporal_scope and not one.is_timeless
        is_same = one.name.id == other.name.id
        return None if are_equals or is_same else "temporal" if is_dated else "value"
    differing = one.wording.unmatched(other.wording)
    if one.claim.negated != other.claim.negated:
        return None if differing else "negation"
    if one.claim.negated or not one.wording.corrections(other.wording):
        return None
    if differing[0].dimension == DATE:
        return "temporal" if one.is_timeless else None
    return "value"


def _at_once(one: _Answer, other: _Answer) -> bool:
    if one.is_timeless:
        return True
    (start, end), (other_start, other_end) = one.period, other.period
    if FAR_FUTURE in (start, other_start):
        return end == other_end and is_standing(one.claim) and is_standing(other.claim)
    # The figure for May is not that for the year, and a term may end in the year the next begins.
    overlap = _is_before(start, other_end) and _is_before(other_start, end)
    return one.period == other.period or (bool(one.name) and overlap)


def _is_before(start: str, end: str) -> bool:
    return start == FAR_PAST or (start < end and not end.startswith(start))
