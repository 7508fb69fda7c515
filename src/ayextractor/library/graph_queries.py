"""Parts of the corpus graph, summed up by the index without reading any claim."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from ayextractor.core.models.graph import Edge, Entity, Supported
from ayextractor.graph.entity_linking import name_key
from ayextractor.library.compression import unpacked
from ayextractor.library.corpus_reader import (
    BETWEEN_ENTITIES,
    MEMBERS,
    entities_by_id,
    statements_where,
    uses_of,
)
from ayextractor.library.database import AMONG, Database, column

if TYPE_CHECKING:
    import networkx as nx

CLAIMS_FOR_HALF = 10
MOST_STATEMENTS = 20_000


@dataclass(frozen=True)
class GraphFilter:
    """None lets all pass."""

    documents: Collection[str] | None = None
    types: Collection[str] | None = None
    """Of an entity, or of both ends of an edge, as each document sees them."""
    after: date | None = None
    before: date | None = None
    """An edge has the time of its claims, or else the date that its document gives itself."""


def top_edges(
    db: Database, limit: int | None, only: GraphFilter, around: Collection[str] | None = None
) -> tuple[list[Edge], int]:
    """The most salient edges between entities, or of those at `around`, and how many there are.

    An edge has no id and no claims here, only their number and its documents' mean salience.
    """
    test, values = _passing(only, "s.document_id", "m.type", "n.type")
    if only.after or only.before:
        test += " AND s.last_day >= ? AND s.first_day <= ?"
        values += [(only.after or date.min).isoformat(), (only.before or date.max).isoformat()]
    stated = (
        "SELECT s.rowid, a.entity_id AS a, relation, b.entity_id AS b, negated, s.salience,"
        f" s.claims, s.document_id FROM {BETWEEN_ENTITIES} WHERE {test}"
    )
    if around is not None:
        stated = " UNION ".join(f"{stated} AND {end}.entity_id {AMONG}" for end in "ab")
        values = [*values, json.dumps(list(around))] * 2
    query = (
        "SELECT a, relation, b, negated, sum(salience) AS rank, sum(claims),"
        f" count(DISTINCT document_id), count(*) OVER () FROM ({stated}) WHERE a != b"
        " GROUP BY 1, 2, 3, 4 ORDER BY rank DESC, 1, 2, 3, 4 LIMIT ?"
    )
    rows = db.execute(query, (*values, limit or -1)).fetchall()
    edges = [
        Edge(
            id="",
            source=source,
            relation_type=relation,
            target=target,
            negated=negated,
            salience=round(rank / documents, 3),
            occurrence_count=claims,
        )
        for source, relation, target, negated, rank, claims, documents, _ in rows
    ]
    return edges, rows[0][-1] if rows else 0


def top_entities(
    db: Database, limit: int | None, only: GraphFilter, among: Collection[str] | None = None
) -> dict[str, tuple[int, str | None]]:
    """By id, the most salient first: its number of claims, and its document if it has just one."""
    test, values = _passing(only, "document_id", "type")
    if among is not None:
        test, values = f"{test} AND entity_id {AMONG}", [*values, json.dumps(list(among))]
    # Salience is a rank inside one document, so a passing mention must count for less.
    in_each = (
        f"SELECT entity_id, max(salience) * (sum(claims) + 1) / (sum(claims) + {CLAIMS_FOR_HALF})"
        f" AS share, sum(claims) AS said, document_id FROM {MEMBERS} WHERE {test}"
        " GROUP BY 1, document_id"
    )
    query = (
        "SELECT entity_id, sum(said), iif(count(*) = 1, min(document_id), NULL)"
        f" FROM ({in_each}) GROUP BY 1 ORDER BY sum(share) DESC, 2 DESC, 1 LIMIT ?"
    )
    return {row[0]: row[1:] for row in db.execute(query, (*values, limit or -1))}


def profiled_entities(db: Database, limit: int) -> list[str]:
    """Of the entities that have a profile, those that the documents dwell on most."""
    query = (
        f"SELECT entity_id FROM {MEMBERS} WHERE has_profile GROUP BY entity_id"
        " ORDER BY sum(salience) DESC, entity_id LIMIT ?"
    )
    return column(db, query, limit)


def add_neighbours(
    graph: "nx.Graph[str]", db: Database, entities: Collection[str], seen: set[int]
) -> None:
    """Add the statements at these entities that are not `seen` yet.

    An edge gets their confidence as its `weight`, and `claims` as pairs of a document and an id.
    """
    query = (
        "SELECT m.digest, position, s.document_id, s.rowid, a.entity_id, b.entity_id, s.data"
        f" FROM {BETWEEN_ENTITIES} WHERE {{}}.entity_id {AMONG} LIMIT {MOST_STATEMENTS}"
    )
    wanted = json.dumps(sorted(entities))
    rows = (row for end in "ab" for row in db.execute(query.format(end), (wanted,)))
    for _, _, document_id, rowid, source, target, data in sorted(rows):
        if rowid in seen or source == target:
            continue
        seen.add(rowid)
        said = json.loads(unpacked(data))
        if not graph.has_edge(source, target):
            graph.add_edge(source, target, weight=0.0, claims=[])
        edge = graph.edges[source, target]
        edge["weight"] += said.get("confidence", 1.0)
        edge["claims"] += [(document_id, claim_id) for claim_id in said["claim_ids"]]


def count_entities(db: Database, only: GraphFilter) -> int:
    test, values = _passing(only, "document_id", "type")
    query = f"SELECT count(DISTINCT entity_id) FROM {MEMBERS} WHERE {test}"
    return int(db.execute(query, values).fetchone()[0])


def entities_with(db: Database, words: str) -> list[str]:
    """Those with a name or an alias that holds each of these words."""
    keys = [name_key(word) for word in words.split()]
    test = " AND ".join(["instr(key, ?)"] * len(keys)) or "0"
    query = f"SELECT DISTINCT entity_id FROM names JOIN senses USING (sense_id) WHERE {test}"
    return column(db, query, *keys)


def entities_by_name(db: Database, document_id: str) -> dict[str, str]:
    """The library's id for each name that a document gives an entity."""
    query = f"SELECT name, entity_id FROM {MEMBERS} WHERE document_id = ?"
    return dict(db.execute(query, (document_id,)))


def claim_ids(db: Database, only: GraphFilter, ends: Sequence[str]) -> dict[str, set[str]]:
    """By document, the claims about one entity, or those that relate two."""
    said: Iterable[tuple[str, Supported]]
    if len(ends) == 1:
        said = uses_of(db, ends).get(ends[0], ())
    else:
        test = "a.entity_id = ? AND b.entity_id = ?"
        ways = (statements_where(db, test, *way) for way in (ends, ends[::-1]))
        said = ((each.document_id, each.edge) for way in ways for each in way)
    found = defaultdict(set)
    for document_id, part in said:
        if only.documents is None or document_id in only.documents:
            found[document_id].update(part.claim_ids)
    return found


def shortest_path(
    db: Database, only: GraphFilter, source: str, target: str, may_pass: Callable[[Entity], bool]
) -> list[Edge]:
    """Its edges, in no order. The search goes out from both ends, the narrower side first."""
    reached: list[dict[str, list[Edge]]] = [{source: []}, {target: []}]
    fronts = [{source}, {target}]
    while all(fronts):
        side = int(len(fronts[1]) < len(fronts[0]))
        own, other, ahead = reached[side], reached[1 - side], {}
        for edge in top_edges(db, None, only, around=fronts[side])[0]:
            for near, far in ((edge.source, edge.target), (edge.target, edge.source)):
                if near in fronts[side] and far in other:
                    return [*own[near], edge, *other[far]]
                if near in fronts[side] and far not in own and far not in ahead:
                    ahead[far] = [*own[near], edge]
        fronts[side] = {key for key, each in entities_by_id(db, ahead).items() if may_pass(each)}
        own |= {key: ahead[key] for key in fronts[side]}
    return []


def _passing(only: GraphFilter, document: str, *types: str) -> tuple[str, list[str]]:
    lists = {document: only.documents} | dict.fromkeys(types, only.types)
    given = {name: json.dumps(list(own)) for name, own in lists.items() if own is not None}
    return " AND ".join(["1", *(f"{name} {AMONG}" for name in given)]), list(given.values())
