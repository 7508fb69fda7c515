"""Claims that are worded alike apart from a figure, a date, a name or a denial. No model runs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations

from ayextractor.core.models import CitedClaim, Claim
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.core.models.graph import Entity
from ayextractor.library.compression import unpacked
from ayextractor.library.consolidation.differences import Wording, is_standing, single_event
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import (
    BETWEEN_ENTITIES,
    MEMBERS,
    IndexedClaim,
    claims_where,
    entities_of,
)
from ayextractor.library.database import AMONG, column
from ayextractor.nlp.measures import DATE
from ayextractor.nlp.words import content_terms

MIN_CONFIDENCE = 0.6
HELD_CLAIMS = 10_000
"""The claims about a larger entity are read twice, to hold only those that have a rival."""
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


def exact_clashes(
    corpus: Corpus, entity_id: str, more: Sequence[CitedClaim] = ()
) -> Iterator[Clash]:
    """Among the claims about an entity, and `more` about it that no document has yet.

    Only a name is sure to mean one thing: "the battery" may be any battery.
    """
    entity = corpus.brief(entity_id)
    if not entity.proper:
        return
    found = _answers(corpus, entity, more)
    if entity.occurrence_count > HELD_CLAIMS:
        counts = Counter(hash(question) for question, _ in _answers(corpus, entity, more))
        found = (each for each in found if counts[hash(each[0])] > 1)
    questions = defaultdict(list)
    for question, answer in found:
        questions[question].append(answer)
    for answers in (_distinct(each) for each in questions.values() if len(each) > 1):
        for at, answer in enumerate(answers):
            for rival in answers[max(at - NEIGHBOURS, 0) : at]:
                names = [each.name for each in (rival, answer) if each.name]
                if (kind := _conflict(rival, answer)) and not _are_nested(corpus, names):
                    yield Clash(kind, [entity, *names], rival.cited, answer.cited)
                    break


def _are_nested(corpus: Corpus, names: Sequence[Entity]) -> bool:
    query = (
        f"SELECT 1 FROM {BETWEEN_ENTITIES} WHERE a.entity_id = ? AND +b.entity_id = ?"
        f" AND relation IN {NESTING} LIMIT 1"
    )
    return any(column(corpus.db, query, a.id, b.id) for a, b in permutations(names, 2))


def _answers(
    corpus: Corpus, entity: Entity, more: Sequence[CitedClaim]
) -> Iterator[tuple[Hashable, _Answer]]:
    own = content_terms(" ".join(entity.names))
    query = (
        f"SELECT document_id, node, members.data FROM {MEMBERS} WHERE entity_id = ?"
        " ORDER BY document_id, node"
    )
    for document_id, node, data in corpus.db.execute(query, (entity.id,)):
        language = corpus.record(document_id).language
        ids = json.loads(unpacked(data)).get("claim_ids", ())
        for each in claims_where(corpus.db, document_id, f"claim_id {AMONG}", json.dumps(ids)):
            if _is_firm(each.cited):
                other = partial(_other_end, corpus, entity, each)
                if each.subject == node:
                    yield from _said_of(each.cited, own, language, other)
                yield from _office_in(each.cited, own, other)
    for cited in filter(_is_firm, more):
        yield from _said_of(cited, own, "en", lambda: None)


def _other_end(corpus: Corpus, entity: Entity, claim: IndexedClaim) -> Entity | None:
    ends = [node for node in (claim.subject, claim.object) if node is not None]
    ids = entities_of(corpus.db, claim.cited.document_id, ends)
    others = (corpus.brief(ids[node]) for node in ends if ids[node] != entity.id)
    return next((other for other in others if other.proper), None)


def _said_of(
    cited: CitedClaim, own: frozenset[str], language: str, other_end: Callable[[], Entity | None]
) -> Iterator[tuple[Hashable, _Answer]]:
    claim = cited.claim
    limits = (words for key, words in claim.qualifiers.items() if key not in ("time", "cause"))
    wording = Wording(" ".join([claim.subject, claim.predicate, claim.object, *limits]), language)
    measured = tuple(measure.dimension for measure in wording.measures)
    yield (wording.terms - own, measured, claim.modality), _Answer(cited, wording)
    if claim.negated or claim.modality != "asserted":
        return
    if ONE_PLACE.fullmatch(claim.verb) and (other := other_end()):
        yield claim.verb, _Answer(cited, wording, other, bool(single_event(claim)))
    if event := single_event(claim):
        # A firm is founded once, whoever founds it; it buys many others, each of them once.
        is_passive = claim.verb.startswith(("be ", "être "))
        whom = None if is_passive else Wording(claim.object).terms
        when = claim.temporal_scope.raw_expression if claim.temporal_scope else claim.object
        dated = Wording(when, language)
        if dated.is_dated and (not whom or other_end()):
            yield (event, whom), _Answer(cited, dated, is_timeless=True)


def _office_in(
    cited: CitedClaim, own: frozenset[str], other_end: Callable[[], Entity | None]
) -> Iterator[tuple[Hashable, _Answer]]:
    said = f"{cited.claim.subject} {cited.claim.predicate} {cited.claim.object}"
    office = ONE_HOLDER.search(said)
    if office and not cited.claim.negated and (holder := other_end()):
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
