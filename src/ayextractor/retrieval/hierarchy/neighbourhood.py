"""The part of the corpus graph that lies near some entities."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, pairwise, product

import networkx as nx

from ayextractor.library.corpus_reader import STATEMENTS
from ayextractor.library.database import AMONG
from ayextractor.retrieval.hierarchy.naming import Name
from ayextractor.retrieval.hierarchy.scope import Scope

ClaimKey = tuple[str, str]
"""The ids of a document and of one of its claims."""

FOLLOWED = 60
"""How many of the seeds' neighbours bring in their own."""
MOST_STATEMENTS = 20_000
PATHS, LONGEST_PATH, JOINED_NAMES = 3, 4, 4


def neighbourhood(scope: Scope, seeds: Collection[str]) -> "nx.Graph[str]":
    """Two steps from the seeds. An edge has a `weight`, and the `claims` that it rests on."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(sorted(seeds))
    seen: set[int] = set()
    _extend(graph, scope, seeds, seen)
    ties = Counter({node: graph.degree(node, "weight") for node in graph if node not in seeds})
    _extend(graph, scope, [node for node, _ in ties.most_common(FOLLOWED)], seen)
    return graph


def paths_between(graph: "nx.Graph[str]", names: Sequence[Name]) -> Iterator[list[str]]:
    """The shortest ways from each name to each other, those through no hub first."""
    strongest = sorted(names, key=lambda name: -name.weight)[:JOINED_NAMES]
    for one, other in combinations(strongest, 2):
        for start, end in islice(product(one.entities, other.entities), PATHS):
            if start != end and nx.has_path(graph, start, end):
                paths = list(islice(nx.all_shortest_paths(graph, start, end), 10 * PATHS))
                paths.sort(key=lambda path: (sum(len(graph[node]) for node in path), path))
                yield from (path for path in paths[:PATHS] if len(path) <= LONGEST_PATH + 1)


def claims_along(graph: "nx.Graph[str]", path: Sequence[str]) -> list[list[ClaimKey]]:
    return [graph.edges[step]["claims"] for step in pairwise(path)]


def _extend(graph: "nx.Graph[str]", scope: Scope, nodes: Collection[str], seen: set[int]) -> None:
    wanted = json.dumps(sorted(nodes))
    rows = [
        row
        for end in "ab"
        for row in scope.db.execute(
            f"{STATEMENTS} WHERE {end}.entity_id {AMONG} LIMIT ?", (wanted, MOST_STATEMENTS)
        )
    ]
    for rowid, source, target, document_id, _, data in sorted(rows, key=lambda row: row[4:]):
        if rowid in seen or source == target:
            continue
        seen.add(rowid)
        said = json.loads(data)
        if not graph.has_edge(source, target):
            graph.add_edge(source, target, weight=0.0, claims=[])
        edge = graph.edges[source, target]
        edge["weight"] += said.get("confidence", 1.0)
        edge["claims"] += [(document_id, claim_id) for claim_id in said["claim_ids"]]
