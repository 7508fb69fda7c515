"""Going down the tiers for one query."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path

import networkx as nx

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable, StorageError
from ayextractor.core.tokens import estimate_tokens
from ayextractor.library.corpus_reader import entities_named
from ayextractor.library.stores.factory import vector_store
from ayextractor.library.stores.vector_copy import check_model
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.words import query_terms
from ayextractor.retrieval.hierarchy import communities, facts
from ayextractor.retrieval.hierarchy.assembly import assemble_context, shares_for
from ayextractor.retrieval.hierarchy.classifier import plan_retrieval, query_type, subject_terms
from ayextractor.retrieval.hierarchy.corpus import corpus_knowledge
from ayextractor.retrieval.hierarchy.entities import (
    Entity,
    entity_results,
    foremost_entities,
    rank_entities,
    seeds_of,
)
from ayextractor.retrieval.hierarchy.models import RAGContext, RetrievalPlan
from ayextractor.retrieval.hierarchy.naming import Name, names_in
from ayextractor.retrieval.hierarchy.neighbourhood import claims_along, neighbourhood, paths_between
from ayextractor.retrieval.hierarchy.relevance import FLOOR, Relevance
from ayextractor.retrieval.hierarchy.scope import Scope, scoped
from ayextractor.retrieval.models import SearchHit
from ayextractor.retrieval.search import search_library

PASSAGE_POOL = 12
"""The passages whose claims and documents are candidates, however few are shown."""
MOST_FACTS = 20


@dataclass
class _Found:
    communities: list[SearchResult] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    graph: "nx.Graph[str]" = field(default_factory=nx.Graph)
    facts: list[SearchResult] = field(default_factory=list)
    passages: list[SearchResult] = field(default_factory=list)


@dataclass(frozen=True)
class Retriever:
    """Reads the documents in `only`, or all, apart from those in `exclude`."""

    root: Path
    settings: Settings
    only: Collection[str] | None = None
    exclude: Collection[str] = ()

    def context(self, query: str) -> RAGContext:
        """This blocks, and needs a thread in which no event loop runs."""
        terms = subject_terms(query)
        with scoped(self.root, self.settings, self.only, self.exclude) as scope:
            names = names_in(query, scope)
            kind = query_type(query, len(names))
            is_about_themes = kind == "conceptual" and terms
            called = communities.documents_called(scope, terms) if is_about_themes else []
        is_broad = bool(called) or (
            kind in ("conceptual", "exploratory") and not terms and not names
        )
        plan = plan_retrieval(kind, self.settings, is_broad=is_broad)
        if not is_broad:
            return self._about(query, plan, names)
        with scoped(self.root, self.settings, called or self.only, self.exclude) as scope:
            found = _Found(communities.main_topics(scope), foremost_entities(scope))
            return _assembled(scope, query, plan, found, [], is_broad=True)

    def _about(self, query: str, plan: RetrievalPlan, names: Sequence[Name]) -> RAGContext:
        settings = self.settings
        shown = settings.rag_retrieval_top_k_chunks
        response = search_library(
            self.root,
            query,
            settings,
            limit=max(shown, PASSAGE_POOL),
            document_ids=self.only,
            exclude=self.exclude,
        )
        hits, warnings = response.hits, list(response.warnings)
        relevance = _relevance(query, settings, warnings)
        topics, profiles = asyncio.run(self._stored(relevance, warnings))
        with scoped(self.root, settings, self.only, self.exclude) as scope:
            found = _Found(
                passages=[_passage(hit) for hit in hits if hit.text != hit.section][:shown]
            )
            if "entity" in plan.levels_to_query:
                _walk(scope, found, plan, relevance, names, hits, profiles)
            if "community" in plan.levels_to_query:
                named = [e for e in found.entities if e.is_named]
                documents = [hit.document_id for hit in hits]
                documents += [key for entity in named for key in entity.document_ids]
                found.communities = communities.topics_about(
                    scope,
                    relevance,
                    list(dict.fromkeys(documents)),
                    {use.member.canonical_name for entity in named for use in entity.uses},
                    topics,
                )
            return _assembled(scope, query, plan, found, warnings, is_broad=False)

    async def _stored(
        self, relevance: Relevance, warnings: list[str]
    ) -> tuple[list[SearchResult], list[SearchResult]]:
        """A vector store has every summary and profile embedded, and so proposes some more."""
        settings = self.settings
        if not settings.writes_vectors or relevance.vector is None or self.only == []:
            return [], []
        vector = relevance.vector.tolist()
        filter = None if self.only is None else {"document_id": list(self.only)}
        try:
            async with aclosing(vector_store(self.root, settings)) as store:
                await check_model(store, relevance.embedder.model)
                topics, profiles = [
                    await store.query(collection, vector, count, filter) if count else []
                    for collection, count in (
                        ("community_summaries", settings.rag_retrieval_top_k_communities),
                        ("entity_profiles", settings.rag_retrieval_top_k_entities),
                    )
                ]
        except StorageError as error:
            warnings.append(f"the vector store was left out: {error}")
            return [], []
        return topics, profiles


def _relevance(query: str, settings: Settings, warnings: list[str]) -> Relevance:
    embedder, terms = Embedder(settings), subject_terms(query) or query_terms(query)
    try:
        (vector,) = embedder.embed_now([query], queries=True)
    except ModelUnavailable as error:
        warnings.append(f"topics and facts were matched by their words alone: {error}")
        return Relevance(terms, embedder, None)
    return Relevance(terms, embedder, vector if vector.any() else None)


def _walk(
    scope: Scope,
    found: _Found,
    plan: RetrievalPlan,
    relevance: Relevance,
    names: Sequence[Name],
    hits: Sequence[SearchHit],
    profiles: Sequence[SearchResult],
) -> None:
    """Fill in the entities, and the facts that tie them to the query and to each other."""
    best = facts.find_facts(scope, relevance, names, hits)[:MOST_FACTS]
    matched = {
        entity: profile.score
        for profile in reversed(profiles)
        if profile.score >= FLOOR and scope.shows(profile.metadata["document_id"])
        for entity in scope.present(entities_named(scope.db, profile.metadata["canonical_name"]))
    } | facts.entities_of(scope, best)
    graph = found.graph = neighbourhood(scope, seeds_of(names, matched))
    if plan.query_type == "relational":
        paths = list(paths_between(graph, names))
        steps = (claims for path in paths for claims in claims_along(graph, path))
        best = facts.without_repeats([*facts.linking_facts(scope, relevance, steps), *best])
        top = max(matched.values(), default=1)
        matched |= {entity: top for path in paths for entity in path}
    found.facts = [fact.result for fact in best]
    found.entities = rank_entities(scope, graph, names, matched)


def _passage(hit: SearchHit) -> SearchResult:
    place = hit.model_dump(include={"document_id", "filename", "section", "page", "start", "end"})
    text = hit.text.removeprefix(f"{hit.section}\n").strip()
    return SearchResult(
        source_type="passage", source_id=hit.id, content=text, score=hit.score, metadata=place
    )


def _assembled(
    scope: Scope,
    query: str,
    plan: RetrievalPlan,
    found: _Found,
    warnings: list[str],
    *,
    is_broad: bool,
) -> RAGContext:
    settings = scope.settings
    knowledge, disputes = None, None
    if "corpus" in plan.levels_to_query:
        knowledge, disputes = corpus_knowledge(scope, found.entities, is_broad=is_broad)
    entities = entity_results(scope, found.entities, found.graph)
    match = max((fact.score for fact in found.facts), default=0)
    assembly = assemble_context(
        found.communities,
        entities,
        found.facts,
        found.passages,
        knowledge,
        disputes,
        settings.rag_context_token_budget,
        shares_for(plan.query_type, graph_is_weak=match < settings.rag_chunk_fallback_threshold),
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
        search_results=[*found.communities, *entities, *found.facts, *found.passages],
        warnings=warnings,
    )
