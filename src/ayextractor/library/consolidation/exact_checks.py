"""Claims that are worded alike apart from a figure, a date, a name or a denial. No model runs."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, permutations

from ayextractor.core.models import CitedClaim
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.core.models.graph import Entity
from ayextractor.library.claim_questions import (
    FAR_FUTURE,
    FAR_PAST,
    ClaimAnswer,
    answers_in,
    blocking_key,
    blocking_keys,
)
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import (
    BETWEEN_ENTITIES,
    MEMBERS,
    IndexedClaim,
    claims_where,
    entities_of,
)
from ayextractor.library.database import AMONG, column
from ayextractor.library.differences import is_standing
from ayextractor.nlp.measures import DATE
from ayextractor.nlp.words import content_terms

NEIGHBOURS = 8
"""How many answers before it, in order of time, each is compared with."""
MAX_ANSWERS = 4
"""With more answers for one time than this, the question has no single one."""
NESTING = ("located_in", "part_of", "contains")


@dataclass(frozen=True)
class Clash:
    kind: ContradictionKind
    entities: list[Entity]
    """The subject comes first."""
    one: CitedClaim
    other: CitedClaim


def exact_clashes(
    corpus: Corpus,
    entity_id: str,
    more: Sequence[CitedClaim] = (),
    keys: Collection[int] | None = None,
) -> Iterator[Clash]:
    """Among the claims about an entity, or those that answer the questions with these `keys`.

    With `more`, which no document has yet, only their questions count.
    Only a name is sure to mean one thing: "the battery" may be any battery.
    """
    entity = corpus.brief(entity_id)
    if not entity.proper:
        return
    own = content_terms(" ".join(entity.names))
    new = [each for cited in more for each in answers_in(cited, own, "en", True, lambda: None)]
    if keys is None:
        keys = () if more else _shared_keys(corpus, entity_id)
    # Where a document has the name as a common noun, its claims are filed under that name.
    by_name = set(map(blocking_key, entity.names))
    unkeyed = chain(_stored_answers(corpus, entity, own, by_name), new)
    keys = {*keys, *by_name, *(key for each in unkeyed for key in blocking_keys(*each, own))}
    questions = defaultdict(list)
    for question, answer in chain(_stored_answers(corpus, entity, own, keys), new):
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


def _shared_keys(corpus: Corpus, entity_id: str) -> list[int]:
    query = (
        f"SELECT key FROM {MEMBERS} CROSS JOIN claim_keys USING (document_id, node)"
        " WHERE entity_id = ? GROUP BY key HAVING min(document_id) != max(document_id)"
    )
    return column(corpus.db, query, entity_id)


def _stored_answers(
    corpus: Corpus, entity: Entity, own: frozenset[str], keys: Collection[int]
) -> Iterator[tuple[Hashable, ClaimAnswer]]:
    query = (
        "SELECT document_id, node, json_group_array(claim_id) FROM claim_keys"
        " CROSS JOIN members USING (document_id, node) CROSS JOIN senses USING (sense_id)"
        f" WHERE key {AMONG} AND entity_id = ? GROUP BY 1, 2 ORDER BY 1, 2"
    )
    for document_id, node, ids in corpus.db.execute(query, (json.dumps([*keys]), entity.id)):
        language = corpus.record(document_id).language
        for each in claims_where(corpus.db, document_id, f"claim_id {AMONG}", ids):
            other = partial(_other_end, corpus, entity, each)
            yield from answers_in(each.cited, own, language, each.subject == node, other)


def _other_end(corpus: Corpus, entity: Entity, claim: IndexedClaim) -> Entity | None:
    ends = [node for node in (claim.subject, claim.object) if node is not None]
    ids = entities_of(corpus.db, claim.cited.document_id, ends)
    others = (corpus.brief(ids[node]) for node in ends if ids[node] != entity.id)
    return next((other for other in others if other.proper), None)


def _distinct(answers: Sequence[ClaimAnswer]) -> list[ClaimAnswer]:
    """One for each value and time, in order. A document with several at once gives a list."""
    given = Counter(key[:2] for key in {(a.cited.document_id, a.period, a.value) for a in answers})
    by_time: defaultdict[Hashable, dict[Hashable, ClaimAnswer]] = defaultdict(dict)
    for each in sorted(answers, key=lambda a: (a.period, a.cited.filename, a.claim.evidence.start)):
        if given[each.cited.document_id, each.period] == 1:
            by_time[each.period, is_standing(each.claim)].setdefault(each.value, each)
    return [a for values in by_time.values() if len(values) <= MAX_ANSWERS for a in values.values()]


def _conflict(one: ClaimAnswer, other: ClaimAnswer) -> ContradictionKind | None:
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


def _at_once(one: ClaimAnswer, other: ClaimAnswer) -> bool:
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
