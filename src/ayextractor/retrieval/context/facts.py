"""The claims that bear on a query: those in its hits, and those between the names in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from ayextractor.core.models import CitedClaim, SearchHit
from ayextractor.graph.digests.ranking import sentence_of
from ayextractor.library.corpus_reader import claims_by_id
from ayextractor.library.knowledge import claims_with_entities
from ayextractor.library.scope import CorpusScope
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.nlp.words import content_terms
from ayextractor.retrieval.reranking import best_matches

SHORTLIST, MOST_FACTS, CLAIMS_OF_A_STEP = 40, 20, 8


class Fact(NamedTuple):
    cited: CitedClaim
    entity_ids: Sequence[str] = ()
    score: float = 0

    @property
    def text(self) -> str:
        """The document's sentence, after the claim itself where a pronoun had to be resolved."""
        claim = self.cited.claim
        if claim.evidence.quote.startswith("|"):
            return claim.sentence
        quote = sentence_of(claim)
        return f"“{quote}”" if claim.origin == "stated" else f"{claim.sentence}: “{quote}”"

    @property
    def result(self) -> SearchResult:
        claim = self.cited.claim
        return SearchResult(
            source_type="relation_profile",
            source_id=passage_key(self.cited.document_id, claim.id),
            content=self.text,
            score=self.score,
            metadata=self.cited.model_dump(exclude={"claim"})
            | claim.evidence.model_dump(exclude={"document_id"})
            | claim.model_dump(include={"subject", "predicate", "object", "negated"}),
        )


def in_hits(scope: CorpusScope, query: str, hits: Sequence[SearchHit]) -> list[Fact]:
    """The best first, one for each sentence."""
    asked, found = content_terms(query), []
    for rank, hit in enumerate(hits, 1):
        for cited, ids in claims_with_entities(scope.db, hit.document_id, hit.start, hit.end):
            shared = len(asked & content_terms(cited.claim.sentence)) / (len(asked) or 1)
            found.append((shared + 1 / rank, Fact(cited, ids)))
    shortlist = distinct(fact for _, fact in sorted(found, key=lambda pair: -pair[0]))[:SHORTLIST]
    return _best(scope, query, shortlist)[:MOST_FACTS]


def along(
    scope: CorpusScope, query: str, graph: "nx.Graph[str]", paths: Iterable[Sequence[str]]
) -> Iterator[Fact]:
    """The best claim for each step of the paths, in their order."""
    for step in (step for path in paths for step in pairwise(path)):
        keys = graph.edges[step]["claims"][:CLAIMS_OF_A_STEP]
        stated = [Fact(cited) for d, key in keys for cited in claims_by_id(scope.db, d, [key])]
        yield from (_best(scope, query, stated) or stated)[:1]


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    """A row of a table is one quote, and each of its cells another fact."""
    first: dict[str, Fact] = {}
    for fact in facts:
        first.setdefault(sentence_of(fact.cited.claim), fact)
    return list(first.values())


def _best(scope: CorpusScope, query: str, facts: Sequence[Fact]) -> list[Fact]:
    matches = best_matches(query, [fact.text for fact in facts], scope.settings)
    return [facts[at]._replace(score=score) for at, score in matches.items()]
