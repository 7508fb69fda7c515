"""The topics that frame a query, or those of the whole library."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from ayextractor.core.models import SearchHit
from ayextractor.library.document_queries import titles, with_most_claims
from ayextractor.library.scope import CorpusScope
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.nlp.words import content_terms
from ayextractor.retrieval.context.query_types import subject_terms
from ayextractor.retrieval.reranking import best_matches

DOCUMENTS_READ = 8
CANDIDATES_PER_PLACE = 3
WHOLE_DOCUMENT = "document"


@dataclass(frozen=True)
class _Topic:
    result: SearchResult
    members: frozenset[str]
    is_top: bool


def main_topics(scope: CorpusScope) -> list[SearchResult]:
    """The first topic of each of the fullest documents, then the second of each, and so on."""
    count = scope.settings.rag_retrieval_top_k_communities
    ranked = [
        topic.result.model_copy(update={"score": round(1 / rank, 4)})
        for document_id in with_most_claims(scope.db, count)
        for rank, topic in enumerate((t for t in _topics(scope, document_id) if t.is_top), 1)
    ]
    return sorted(ranked, key=lambda result: -result.score)[:count]


def about(scope: CorpusScope, query: str, hits: Sequence[SearchHit]) -> list[SearchResult]:
    """The topics of the hits' documents that match the query."""
    count, asked = scope.settings.rag_retrieval_top_k_communities, content_terms(query)
    documents = list(dict.fromkeys(hit.document_id for hit in hits))[:DOCUMENTS_READ]
    topics = [topic for document_id in documents for topic in _topics(scope, document_id)]
    topics.sort(key=lambda t: -len(asked & content_terms(" ".join([t.result.content, *t.members]))))
    texts = [topic.result.content for topic in topics[: CANDIDATES_PER_PLACE * count]]
    kept: list[_Topic] = []
    for at, score in best_matches(query, texts, scope.settings).items():
        if not any(_nested(topics[at], other) for other in kept):
            kept.append(
                replace(topics[at], result=topics[at].result.model_copy(update={"score": score}))
            )
    return [topic.result for topic in kept[:count]]


def documents_called(scope: CorpusScope, terms: Collection[str]) -> list[str]:
    """Those whose title or file name is all that a query speaks of."""
    wanted = set(terms)
    return [
        document_id
        for document_id, title, filename in titles(scope.db)
        if any(
            wanted <= (own := set(subject_terms(name))) and 2 * len(wanted) > len(own)
            for name in (title, filename, PurePath(filename).stem)
        )
    ]


def _topics(scope: CorpusScope, document_id: str) -> Iterator[_Topic]:
    """A document that is too short to have communities is its own one topic."""
    reader, record = scope.reader(document_id), scope.record(document_id)

    def result(key: str, content: str, **about: object) -> SearchResult:
        return SearchResult(
            source_type="community_summary",
            source_id=passage_key(document_id, key),
            content=content,
            score=0,
            metadata={"document_id": document_id, "filename": record.filename, **about},
        )

    summaries = reader.community_summaries()
    found = {each.community_id: each for each in reader.communities().communities}
    for summary in summaries:
        about = summary.model_dump(include={"title", "level", "key_entities", "claim_ids"})
        own = found[summary.community_id]
        shown = result(own.community_id, f"{summary.title}: {summary.summary}", **about)
        yield _Topic(shown, frozenset(own.members), own.parent_id is None)
    if not summaries and (text := reader.overview().summary):
        shown = result(WHOLE_DOCUMENT, f"{record.title}: {text}", title=record.title)
        yield _Topic(shown, frozenset(), is_top=True)


def _nested(one: _Topic, other: _Topic) -> bool:
    """A community and a part of it mostly quote the same sentences."""
    same = one.result.metadata["document_id"] == other.result.metadata["document_id"]
    return same and not one.members.isdisjoint(other.members)
