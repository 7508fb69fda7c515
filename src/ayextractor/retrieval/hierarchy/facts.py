"""The claims that bear on a query: those in its best passages, and those about what it names."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ayextractor.core.models import Claim
from ayextractor.graph.digests.ranking import sentence_of
from ayextractor.library.contribution import Citation
from ayextractor.library.corpus_reader import uses_of
from ayextractor.library.database import AMONG, column
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.hierarchy.naming import Name
from ayextractor.retrieval.hierarchy.neighbourhood import ClaimKey
from ayextractor.retrieval.hierarchy.relevance import Relevance, cutoff
from ayextractor.retrieval.hierarchy.scope import Scope
from ayextractor.retrieval.models import SearchHit

CLAIMS_OF_A_NAME = 1000
CLAIMS_OF_A_STEP = 8
SHORTLIST = 48
PASSAGE_BONUS = 0.5
IN_PASSAGES = (
    "SELECT data FROM claims WHERE document_id = ? AND EXISTS (SELECT 1 FROM json_each(?) span"
    " WHERE json_extract(data, '$.claim.evidence.start') BETWEEN json_extract(span.value, '$[0]')"
    " AND json_extract(span.value, '$[1]'))"
)


@dataclass(frozen=True)
class Fact:
    citation: Citation
    score: float

    @property
    def key(self) -> ClaimKey:
        return self.citation.document_id, self.citation.claim.id

    @property
    def result(self) -> SearchResult:
        cited, claim = self.citation, self.citation.claim
        return SearchResult(
            source_type="relation_profile",
            source_id=passage_key(*self.key),
            content=text_of(cited),
            score=self.score,
            metadata={
                **cited.model_dump(exclude={"claim"}),
                **claim.evidence.model_dump(exclude={"document_id"}),
                **claim.model_dump(include={"subject", "predicate", "object", "negated"}),
            },
        )


def text_of(citation: Citation) -> str:
    """The document's sentence, after the claim itself where a pronoun had to be resolved."""
    claim = citation.claim
    if _is_cell(claim):
        return claim.sentence
    quote = sentence_of(claim)
    return f"“{quote}”" if claim.origin == "stated" else f"{claim.sentence}: “{quote}”"


def find_facts(
    scope: Scope, relevance: Relevance, names: Sequence[Name], hits: Sequence[SearchHit]
) -> list[Fact]:
    """The best first, one for each sentence."""
    found = {_key(cited): cited for cited in _about(scope, names)}
    bonus: dict[ClaimKey, float] = {}
    for cited, rank in _in_passages(scope, hits):
        found[_key(cited)] = cited
        bonus[_key(cited)] = PASSAGE_BONUS / rank**0.5
    citations = sorted(found.values(), key=_place)
    # A sentence's claims share its words, so their own words choose among them.
    own = relevance.by_words([cited.claim.sentence for cited in citations])
    whole = relevance.by_words([text_of(cited) for cited in citations])
    merits = [
        (quoted + said / 4 + bonus.get(_key(cited), 0), cited.claim.confidence)
        for cited, said, quoted in zip(citations, own, whole, strict=True)
    ]
    order = sorted(range(len(citations)), key=merits.__getitem__, reverse=True)
    facts = _scored(relevance, list(islice(_distinct(citations[at] for at in order), SHORTLIST)))
    least = cutoff([fact.score for fact in facts])
    return [fact for fact in facts if fact.score >= least]


def linking_facts(
    scope: Scope, relevance: Relevance, steps: Iterable[Sequence[ClaimKey]]
) -> list[Fact]:
    """The best claim for each step of a path between two entities, in the path's order."""
    return [
        fact
        for keys in steps
        for fact in _scored(relevance, list(_fetched(scope, keys[:CLAIMS_OF_A_STEP])))[:1]
    ]


def without_repeats(facts: Iterable[Fact]) -> list[Fact]:
    first: dict[str, Fact] = {}
    for fact in facts:
        first.setdefault(text_of(fact.citation), fact)
    return list(first.values())


def entities_of(scope: Scope, facts: Sequence[Fact]) -> dict[str, float]:
    """For each entity that these facts name, the best score among them."""
    scores = {fact.key: fact.score for fact in facts}
    query = (
        "SELECT entity_id, claim.value FROM members m JOIN senses USING (sense_id),"
        f" json_each(m.data, '$.claim_ids') claim WHERE document_id = ? AND claim.value {AMONG}"
    )
    best: dict[str, float] = {}
    for document_id, ids in _by_document(scores).items():
        for entity, claim_id in scope.db.execute(query, (document_id, json.dumps(ids))):
            best[entity] = max(best.get(entity, 0), scores[document_id, claim_id])
    return best


def _scored(relevance: Relevance, citations: Sequence[Citation]) -> list[Fact]:
    scores = relevance.of([text_of(cited) for cited in citations])
    return sorted(map(Fact, citations, scores), key=lambda fact: -fact.score)


def _about(scope: Scope, names: Sequence[Name]) -> Iterator[Citation]:
    for name in names:
        uses = [use for group in uses_of(scope.db, name.entities).values() for use in group]
        uses.sort(key=lambda use: -use.member.salience)
        keys = ((d, key) for d, member in uses for key in member.claim_ids)
        yield from _fetched(scope, list(islice(dict.fromkeys(keys), CLAIMS_OF_A_NAME)))


def _in_passages(scope: Scope, hits: Sequence[SearchHit]) -> Iterator[tuple[Citation, int]]:
    """Each claim with the rank of its passage."""
    ranked = defaultdict(list)
    for rank, hit in enumerate(hits, 1):
        ranked[hit.document_id].append((hit.start, hit.end - 1, rank))
    for document_id, spans in ranked.items():
        for data in column(scope.db, IN_PASSAGES, document_id, json.dumps(spans)):
            cited = Citation.model_validate_json(data)
            at = cited.claim.evidence.start
            yield cited, min(rank for first, last, rank in spans if first <= at <= last)


def _fetched(scope: Scope, keys: Collection[ClaimKey]) -> Iterator[Citation]:
    query = f"SELECT data FROM claims WHERE document_id = ? AND claim_id {AMONG} ORDER BY claim_id"
    for document_id, ids in _by_document(keys).items():
        found = column(scope.db, query, document_id, json.dumps(ids))
        yield from map(Citation.model_validate_json, found)


def _by_document(keys: Iterable[ClaimKey]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for document_id, claim_id in keys:
        grouped[document_id].append(claim_id)
    return grouped


def _distinct(citations: Iterable[Citation]) -> Iterator[Citation]:
    """A row of a table is one quote, and each of its cells another fact."""
    seen = set()
    for cited in citations:
        claim = cited.claim
        if (said := claim.sentence if _is_cell(claim) else claim.evidence.quote) not in seen:
            seen.add(said)
            yield cited


def _is_cell(claim: Claim) -> bool:
    return claim.evidence.quote.startswith("|")


def _key(cited: Citation) -> ClaimKey:
    return cited.document_id, cited.claim.id


def _place(cited: Citation) -> tuple[str, int, str]:
    return cited.filename, cited.claim.evidence.start, cited.claim.id
