"""The community tier: the topics that frame a query, or those of the whole library."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ayextractor.library.database import column
from ayextractor.library.run_reader import RunReader
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.hierarchy.classifier import subject_terms
from ayextractor.retrieval.hierarchy.relevance import DIGITS, Relevance, cutoff
from ayextractor.retrieval.hierarchy.scope import Scope

DOCUMENTS_READ = 8
CANDIDATES_PER_PLACE = 3
WHOLE_DOCUMENT = "document"


@dataclass(frozen=True)
class _Topic:
    result: SearchResult
    members: frozenset[str]
    is_top: bool


def main_topics(scope: Scope) -> list[SearchResult]:
    """The first topic of each of the fullest documents, then the second of each, and so on."""
    count = scope.settings.rag_retrieval_top_k_communities
    query = (
        "SELECT document_id FROM documents ORDER BY json_extract(data, '$.claim_count') DESC,"
        " json_extract(data, '$.filename') LIMIT ?"
    )
    ranked = [
        topic.result.model_copy(update={"score": round(1 / rank, DIGITS)})
        for document_id in column(scope.db, query, count)
        for rank, topic in enumerate((t for t in _topics(scope, document_id) if t.is_top), 1)
    ]
    return sorted(ranked, key=lambda result: -result.score)[:count]


def topics_about(
    scope: Scope,
    relevance: Relevance,
    documents: Sequence[str],
    names: Collection[str],
    stored: Sequence[SearchResult],
) -> list[SearchResult]:
    """`documents` match the query, the best first. `stored` is what a vector store found."""
    count = scope.settings.rag_retrieval_top_k_communities
    proposed = {result.source_id for result in stored}
    read = dict.fromkeys(
        [*documents[:DOCUMENTS_READ], *(r.metadata["document_id"] for r in stored)]
    )
    topics = [topic for key in read if scope.shows(key) for topic in _topics(scope, key)]
    words = relevance.by_words([" ".join([t.result.content, *t.members]) for t in topics])
    merits = [
        share
        + (topic.result.source_id in proposed)
        + len(topic.members & {*names}) / (len(names) or 1)
        for topic, share in zip(topics, words, strict=True)
    ]
    order = sorted(range(len(topics)), key=lambda at: -merits[at])
    shortlist = [topics[at] for at in order[: CANDIDATES_PER_PLACE * count]]
    scores = relevance.of([topic.result.content for topic in shortlist])
    kept: list[_Topic] = []
    for topic, score in sorted(zip(shortlist, scores, strict=True), key=lambda pair: -pair[1]):
        if score >= cutoff(scores) and not any(_nested(topic, other) for other in kept):
            scored = topic.result.model_copy(update={"score": score})
            kept.append(_Topic(scored, topic.members, topic.is_top))
    return [topic.result for topic in kept[:count]]


def documents_called(scope: Scope, terms: Collection[str]) -> list[str]:
    """Those whose title or file name is all that a query speaks of."""
    query = (
        "SELECT document_id, json_extract(data, '$.title'), json_extract(data, '$.filename')"
        " FROM documents ORDER BY document_id"
    )
    wanted = set(terms)
    return [
        document_id
        for document_id, title, filename in scope.db.execute(query)
        if any(
            wanted <= (own := set(subject_terms(name))) and 2 * len(wanted) > len(own)
            for name in (title, filename, PurePath(filename).stem)
        )
    ]


def _topics(scope: Scope, document_id: str) -> Iterator[_Topic]:
    """A document that is too short to have communities is its own one topic."""
    run, record = scope.run(document_id), scope.record(document_id)

    def result(key: str, content: str, **about: object) -> SearchResult:
        return SearchResult(
            source_type="community_summary",
            source_id=passage_key(document_id, key),
            content=content,
            score=0,
            metadata={"document_id": document_id, "filename": record.filename, **about},
        )

    summaries = RunReader(run).community_summaries()
    found = {each.community_id: each for each in RunReader(run).communities().communities}
    for summary in summaries:
        about = summary.model_dump(include={"title", "level", "key_entities", "claim_ids"})
        own = found[summary.community_id]
        shown = result(own.community_id, f"{summary.title}: {summary.summary}", **about)
        yield _Topic(shown, frozenset(own.members), own.parent_id is None)
    if not summaries and (text := RunReader(run).overview().summary):
        shown = result(WHOLE_DOCUMENT, f"{record.title}: {text}", title=record.title)
        yield _Topic(shown, frozenset(), is_top=True)


def _nested(one: _Topic, other: _Topic) -> bool:
    """A community and a part of it mostly quote the same sentences."""
    same = one.result.metadata["document_id"] == other.result.metadata["document_id"]
    return same and not one.members.isdisjoint(other.members)
