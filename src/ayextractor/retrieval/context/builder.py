"""Building the context for one query, from its search hits outwards."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.models import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.library import index
from ayextractor.library.knowledge import entities_in
from ayextractor.library.labels import told_apart
from ayextractor.library.scope import scoped
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.context import entities, facts, topics
from ayextractor.retrieval.context.assembly import assemble_context, shares_for
from ayextractor.retrieval.context.corpus import corpus_knowledge
from ayextractor.retrieval.context.models import RAGContext
from ayextractor.retrieval.context.query_types import plan_retrieval, query_type, subject_terms
from ayextractor.retrieval.query_state import NO_ANSWER, readable
from ayextractor.retrieval.search import search_library

PASSAGE_POOL = 12
"""The passages whose claims and documents are candidates, however few are shown."""
MOST_NAMES, NAMING_CHARACTERS = 12, 2000
NOUN_WEIGHT = 0.4


def build_context(
    root: Path,
    query: str,
    settings: Settings,
    only: Collection[str] | None = None,
    exclude: Collection[str] = (),
) -> RAGContext:
    """From the documents in `only`, or all, apart from those in `exclude`. This blocks."""
    query = readable(query)
    terms, names = subject_terms(query), _names(root, query)
    with scoped(root, settings, only, exclude) as scope:
        names = [n for name in names if (n := name._replace(ids=scope.present(name.ids))).ids]
        kind = query_type(query, len(names))
        called = topics.documents_called(scope, terms) if kind == "conceptual" and terms else []
    is_broad = bool(called) or (kind in ("conceptual", "exploratory") and not terms and not names)
    plan = plan_retrieval(kind, settings, is_broad=is_broad)
    tiers, shown = plan.levels_to_query, settings.rag_retrieval_top_k_chunks
    hits, warnings = [], []
    if not is_broad:
        limit = max(shown, PASSAGE_POOL)
        found = search_library(
            root, query, settings, limit=limit, document_ids=only, exclude=exclude
        )
        hits, warnings = _related(found.hits), found.warnings
    passages = [_passage(hit) for hit in hits if hit.text != hit.section][:shown]

    with scoped(root, settings, called or only, exclude) as scope:
        stated: list[facts.Fact] = []
        if is_broad:
            ranked, summaries = entities.most_salient(scope), topics.main_topics(scope)
        else:
            stated = facts.in_hits(scope, query, hits) if "entity" in tiers else []
            matched = {key: fact.score for fact in reversed(stated) for key in fact.entity_ids}
            graph = entities.neighbourhood(scope, names, matched)
            if kind == "relational":
                paths = list(entities.paths_between(graph, names))
                stated = facts.distinct([*facts.along(scope, query, graph, paths), *stated])
                matched |= {key: max(matched.values(), default=1) for p in paths for key in p}
            ranked = entities.ranked(scope, graph, names, matched)
            summaries = topics.about(scope, query, hits) if "community" in tiers else []
        knowledge, disputes = None, None
        if "corpus" in tiers:
            knowledge, disputes = corpus_knowledge(scope, ranked, hits, is_broad=is_broad)
        profiles = entities.profiles(scope, ranked)

    relations = [fact.result for fact in stated]
    is_weak = max((f.score for f in stated), default=0) < settings.rag_chunk_fallback_threshold
    assembly = assemble_context(
        *told_apart((summaries, profiles, relations, passages, knowledge, disputes), root),
        settings.rag_context_token_budget,
        shares_for(kind, graph_is_weak=is_weak),
    )
    return RAGContext(
        query=query,
        plan=plan,
        assembled_text=assembly.text,
        total_token_count=estimate_tokens(assembly.text),
        community_summaries=assembly.texts("communities"),
        entity_profiles=assembly.texts("entities"),
        chunk_excerpts=assembly.texts("chunks"),
        corpus_context=knowledge,
        contradictions=assembly.texts("contradictions"),
        search_results=[*summaries, *profiles, *relations, *passages],
        warnings=warnings,
    )


def _names(root: Path, query: str) -> Sequence[entities.QueryName]:
    """Words such as "themes" say what kind of answer is wanted, even if the graph has them."""
    with index.opened(root) as db:
        matches = entities_in(db, query[:NAMING_CHARACTERS], local=True)
    names = {}
    for match in matches:
        is_proper = any(entity.proper for entity in match.entities)
        if is_proper or subject_terms(query[match.start : match.end]):
            ids = [entity.id for entity in match.entities]
            names[tuple(ids)] = entities.QueryName(ids, 1 if is_proper else NOUN_WEIGHT)
    return list(names.values())[:MOST_NAMES]


def _related(hits: list[SearchHit]) -> list[SearchHit]:
    """Search fills its list. Beside a hit that answers, one on another matter is no evidence."""
    if not any((hit.reranker_score or 0) > 0 for hit in hits):
        return hits
    return [hit for hit in hits if hit.connections or (hit.reranker_score or 0) > NO_ANSWER]


def _passage(hit: SearchHit) -> SearchResult:
    place = hit.model_dump(include={"document_id", "filename", "section", "page", "start", "end"})
    return SearchResult(
        source_type="passage", source_id=hit.id, content=hit.body, score=hit.score, metadata=place
    )
