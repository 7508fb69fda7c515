"""The entities near a query: by its match, personalised PageRank and the composite score."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import combinations, islice, product
from typing import NamedTuple

import networkx as nx

from ayextractor.library.corpus_reader import Use, uses_of
from ayextractor.library.graph_queries import add_neighbours, profiled_entities
from ayextractor.library.scope import CorpusScope
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.context.scoring import composite_score, ppr_score

MATCHED_SEED, MATCHED_WEIGHT = 0.15, 0.6
"""For an entity that a matching fact names, beside 1 for one that the query names."""
CANDIDATES_PER_PLACE, SHARE_OF_BEST = 3, 0.25
FOLLOWED = 60
"""How many of the seeds' neighbours bring in their own."""
PATHS, LONGEST_PATH, JOINED_NAMES = 3, 4, 4


class QueryName(NamedTuple):
    """A name in the query. It has several entities if they are namesakes."""

    ids: list[str]
    weight: float


class Ranked(NamedTuple):
    id: str
    uses: list[Use]
    """The use that says most comes first."""
    score: float
    is_named: bool


def neighbourhood(
    scope: CorpusScope, names: Sequence[QueryName], matched: Collection[str]
) -> "nx.Graph[str]":
    """Two steps from these. An edge has a `weight`, and the `claims` that it rests on."""
    seeds = {*matched, *(key for name in names for key in name.ids)}
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(sorted(seeds))
    seen: set[int] = set()
    add_neighbours(graph, scope.db, seeds, seen)
    ties = Counter({node: graph.degree(node, "weight") for node in graph if node not in seeds})
    add_neighbours(graph, scope.db, [node for node, _ in ties.most_common(FOLLOWED)], seen)
    return graph


def paths_between(graph: "nx.Graph[str]", names: Sequence[QueryName]) -> Iterator[list[str]]:
    """The shortest ways from each name to each other, those through no hub first."""
    strongest = sorted(names, key=lambda name: -name.weight)[:JOINED_NAMES]
    for one, other in combinations(strongest, 2):
        for start, end in islice(product(one.ids, other.ids), PATHS):
            if start != end and nx.has_path(graph, start, end):
                paths = list(islice(nx.all_shortest_paths(graph, start, end), 10 * PATHS))
                paths.sort(key=lambda path: (sum(len(graph[node]) for node in path), path))
                yield from (path for path in paths[:PATHS] if len(path) <= LONGEST_PATH + 1)


def ranked(
    scope: CorpusScope,
    graph: "nx.Graph[str]",
    names: Sequence[QueryName],
    matched: Mapping[str, float],
) -> list[Ranked]:
    """`matched` says how well the facts about an entity answer the query."""
    settings, best = scope.settings, max(matched.values(), default=0) or 1
    named = {key: name.weight / len(name.ids) for name in names for key in name.ids}
    seeds = {key: MATCHED_SEED * score for key, score in matched.items()} | named
    walked = ppr_score(graph, seeds, settings.rag_ppr_alpha, backend=settings.networkx_backend)
    asked = {k: max(MATCHED_WEIGHT * matched.get(k, 0) / best, named.get(k, 0)) for k in walked}
    candidates = sorted(walked, key=lambda key: -walked[key] - asked[key])
    uses = uses_of(
        scope.db, candidates[: CANDIDATES_PER_PLACE * settings.rag_retrieval_top_k_entities]
    )
    weight = settings.rag_composite_weight
    scores = {
        key: (weight * composite + (1 - weight) * walked[key] + asked[key]) / 2
        for key, composite in _composite_scores(scope, uses)
    }
    return _best(scope, uses, scores, named)


def most_salient(scope: CorpusScope) -> list[Ranked]:
    """For a query that names nothing: those that the documents dwell on most."""
    count = CANDIDATES_PER_PLACE * scope.settings.rag_retrieval_top_k_entities
    uses = uses_of(scope.db, profiled_entities(scope.db, count))
    return _best(scope, uses, dict(_composite_scores(scope, uses)), ())


def profiles(scope: CorpusScope, entities: Sequence[Ranked]) -> list[SearchResult]:
    return [
        SearchResult(
            source_type="entity_profile",
            source_id=entity.id,
            content=member.profile_text,
            score=entity.score,
            metadata=member.model_dump(include={"canonical_name", "entity_type"})
            | scope.record(document_id).model_dump(include={"document_id", "filename"})
            | {"documents": len({use.document_id for use in entity.uses})},
        )
        for entity in entities
        for document_id, member in entity.uses[:1]
        if member.profile_text
    ]


def _composite_scores(
    scope: CorpusScope, uses: Mapping[str, Sequence[Use]]
) -> Iterator[tuple[str, float]]:
    settings, now = scope.settings, datetime.now(UTC)
    documents = {use.document_id for group in uses.values() for use in group}
    sources = scope.sources(documents)
    for key, group in uses.items():
        age = now - max(scope.record(use.document_id).analyzed_at for use in group)
        score = composite_score(
            confidence=max(use.member.confidence for use in group),
            salience=max(use.member.salience for use in group),
            staleness=1 - 0.5 ** (max(age.days, 0) / settings.consolidator_decay_halflife_days),
            corroboration=len({sources[use.document_id] for use in group}),
            settings=settings,
        )
        yield key, score


def _best(
    scope: CorpusScope,
    uses: Mapping[str, list[Use]],
    scores: Mapping[str, float],
    named: Collection[str],
) -> list[Ranked]:
    def says_most(use: Use) -> tuple[bool, int]:
        return not use.member.profile_text, -len(use.member.claim_ids)

    least = SHARE_OF_BEST * max(scores.values(), default=0)
    kept = [
        Ranked(key, sorted(uses[key], key=says_most), round(score, 4), key in named)
        for key, score in scores.items()
        if score >= least
    ]
    kept.sort(key=lambda entity: (-entity.score, entity.uses[0].member.canonical_name))
    return kept[: scope.settings.rag_retrieval_top_k_entities]
