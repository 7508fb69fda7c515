"""Documents that give different answers to the same question about the same time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core import models
from ayextractor.core.hashing import typed_id
from ayextractor.core.models import Contradiction, TemporalScope
from ayextractor.graph.consolidation import time_key
from ayextractor.library import findings
from ayextractor.library.consolidation.questions import Answer, answers_in
from ayextractor.library.consolidation.reports import ContradictionReport
from ayextractor.library.contribution import Citation
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import entities_named, read_corpus
from ayextractor.library.database import Database, column

NEIGHBOURS_IN_TIME = 8
"""How many earlier answers to a question each is compared with."""
MAX_ANSWERS = 4
"""With more answers for one time than this, the question has no single one."""
SAME_MATTER_SHARE = 0.5
NESTING = ("located_in", "part_of", "contains")
FAR_PAST, FAR_FUTURE = "", "~"

Span = tuple[str, int, int]
"""A document's id, and a start and an end in its text."""


def known_contradictions(
    db: Database, settings: CorpusSettings, spans: Sequence[Span]
) -> list[Contradiction]:
    """The exact checks and the kept verdicts that have a side in these spans. No model runs."""
    query = (
        "SELECT json_extract(data, '$.claim.subject_entity.name') FROM claims"
        " WHERE document_id = ? AND json_extract(data, '$.claim.evidence.end') > ?"
        " AND json_extract(data, '$.claim.evidence.start') < ?"
    )
    names = {name for span in spans for name in column(db, query, *span) if name}
    found = [
        each for key in {s[0] for s in spans} for each in findings.about(db, key, Contradiction)
    ]
    for entity_id in sorted({key for name in names for key in entities_named(db, name)}):
        found += detect_contradictions(read_corpus(db, settings, around=entity_id)).details
    touched = {
        each.id: each
        for each in found
        for side in each.sides
        for document_id, start, end in spans
        if side.document_id == document_id and side.start < end and start < side.end
    }
    return list(touched.values())


def cite(cited: Citation) -> models.Citation:
    """The sentence that states a claim."""
    words = cited.claim.evidence.model_dump(exclude={"document_id"})
    return models.Citation(**cited.model_dump(exclude={"claim"}), **words)


def detect_contradictions(corpus_store: Corpus) -> ContradictionReport:
    """Flag them on the corpus and its edges, and leave the judging to a person."""
    corpus = corpus_store
    questions = defaultdict(list)
    for answer in answers_in(corpus):
        questions[answer.kind, answer.entity_id, answer.question].append(answer)
    judge = _Judge(corpus)
    found = {
        contradiction.id: contradiction
        for answers in questions.values()
        if len({answer.value for answer in answers}) > 1
        for contradiction in judge.contradictions(answers)
    }
    corpus.contradictions = sorted(found.values(), key=lambda each: (each.subject, each.id))
    _flag_edges(corpus)
    return ContradictionReport(found=len(found), details=corpus.contradictions)


class _Judge:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._nested = {
            frozenset((edge.source, edge.target))
            for edge in corpus.xedges.values()
            if edge.relation_type in NESTING
        }
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        for node in corpus.cnodes.values():
            for document_id in node.document_ids if node.proper else ():
                self._names[document_id].add(node.id)

    def contradictions(self, answers: Sequence[Answer]) -> Iterator[Contradiction]:
        distinct = sorted(_distinct(answers), key=lambda answer: _span(_scope(answer)))
        for position, answer in enumerate(distinct):
            earlier = distinct[max(position - NEIGHBOURS_IN_TIME, 0) : position]
            if rival := next((other for other in earlier if self._clash(other, answer)), None):
                yield self._contradiction(rival, answer)

    def _clash(self, one: Answer, other: Answer) -> bool:
        return (
            one.citation.document_id != other.citation.document_id
            and one.citation.claim.evidence.quote != other.citation.claim.evidence.quote
            and _differ(one, other)
            and _at_once(one, other)
            and self._same_subject(one, other)
            and not self._may_both_hold(one, other)
        )

    def _same_subject(self, one: Answer, other: Answer) -> bool:
        """ "The battery" is the same battery only in documents that mostly name the same things."""
        if self._corpus.cnodes[one.entity_id].proper:
            return True
        mine, theirs = (self._names[answer.citation.document_id] for answer in (one, other))
        return len(mine & theirs) > max(1, SAME_MATTER_SHARE * max(len(mine), len(theirs)))

    def _may_both_hold(self, one: Answer, other: Answer) -> bool:
        """Two entities may be a town and its country, or be named together as equals."""
        if one.other_entity_id is None or other.other_entity_id is None:
            return False
        if one.other_entity_id == other.other_entity_id:
            return True
        return frozenset((one.other_entity_id, other.other_entity_id)) in self._nested or any(
            self._corpus.cnodes[entity_id].canonical_name in answer.citation.claim.evidence.quote
            for answer, entity_id in ((one, other.other_entity_id), (other, one.other_entity_id))
        )

    def _contradiction(self, one: Answer, other: Answer) -> Contradiction:
        first, second = sorted((one.citation, other.citation), key=_content)
        entities = one.entity_id, one.other_entity_id, other.other_entity_id
        return Contradiction(
            # Two sentences may hold several claims, and still disagree once.
            id=typed_id("contradiction", *(c.claim.evidence.quote for c in (first, second))),
            kind=one.kind if one.kind != "value" or not _are_terms(one, other) else "temporal",
            subject=self._corpus.cnodes[one.entity_id].canonical_name,
            entity_ids=sorted(filter(None, entities)),
            first=cite(first),
            second=cite(second),
        )


def _distinct(answers: Sequence[Answer]) -> Iterator[Answer]:
    """One for each value and time. A document that gives several is listing, not answering."""
    given = defaultdict(set)
    for answer in answers:
        given[answer.citation.document_id, time_key(_scope(answer))].add(answer.value)
    by_time: defaultdict[object, dict[object, Answer]] = defaultdict(dict)
    for answer in sorted(answers, key=lambda answer: _content(answer.citation)):
        time = time_key(_scope(answer))
        if len(given[answer.citation.document_id, time]) == 1:
            by_time[time, answer.timeless or answer.is_current].setdefault(answer.value, answer)
    for values in by_time.values():
        if len(values) <= MAX_ANSWERS:
            yield from values.values()


def _differ(one: Answer, other: Answer) -> bool:
    if isinstance(one.value, float) and isinstance(other.value, float):
        return not isclose(one.value, other.value, rel_tol=max(one.tolerance, other.tolerance))
    if isinstance(one.value, frozenset) and isinstance(other.value, frozenset):
        return not (one.value <= other.value or other.value <= one.value)  # Reyes is Tomas Reyes
    if one.kind == "temporal":  # May 2024 is in 2024
        shorter, longer = sorted((str(one.value), str(other.value)), key=len)
        return not longer.startswith(shorter)
    return one.value != other.value


def _at_once(one: Answer, other: Answer) -> bool:
    if one.timeless:
        return True
    mine, theirs = _scope(one), _scope(other)
    if mine is None or theirs is None:
        return _holds_now(one) and _holds_now(other)
    if time_key(mine) == time_key(theirs):
        return True
    if isinstance(one.value, float) or not (mine.type == "range" or theirs.type == "range"):
        return False  # the figure for May is not that for the year
    # One term may end in the year in which the next begins.
    (start, end), (other_start, other_end) = _span(mine), _span(theirs)
    return _is_before(start, other_end) and _is_before(other_start, end)


def _is_before(start: str, end: str) -> bool:
    return start == FAR_PAST or (start < end and not end.startswith(start))


def _holds_now(answer: Answer) -> bool:
    scope = _scope(answer)
    is_open = scope is None or (scope.type == "range" and bool(scope.start) and not scope.end)
    return is_open and answer.is_current


def _are_terms(one: Answer, other: Answer) -> bool:
    return isinstance(one.value, frozenset) and bool(_scope(one) and _scope(other))


def _scope(answer: Answer) -> TemporalScope | None:
    return None if answer.timeless else answer.citation.claim.temporal_scope


def _span(scope: TemporalScope | None) -> tuple[str, str]:
    if scope is None:
        return FAR_FUTURE, FAR_FUTURE
    if scope.type == "range":
        return scope.start or FAR_PAST, scope.end or FAR_FUTURE
    return scope.start or FAR_FUTURE, scope.start or FAR_PAST


def _content(citation: Citation) -> tuple[str, ...]:
    return citation.filename, citation.claim.evidence.quote, citation.claim.id, citation.document_id


def _flag_edges(corpus: Corpus) -> None:
    flags = flags_by_claim(corpus)
    for edge in corpus.xedges.values():
        claims = ((s.document_id, key) for s in edge.source_documents for key in s.claim_ids)
        edge.contradiction_ids = sorted({flag for claim in claims for flag in flags.get(claim, ())})


def flags_by_claim(corpus: Corpus) -> dict[tuple[str, str], list[str]]:
    """The ids of the contradictions that each claim takes part in."""
    sides = defaultdict(list)
    for each in corpus.contradictions:
        for side in each.sides:
            sides[side.document_id, side.end].append(each.id)
    ends = ((key, (key[0], cited.claim.evidence.end)) for key, cited in corpus.citations.items())
    return {key: sides[end] for key, end in ends if end in sides}
