"""Parts of the corpus graph, summed up by the index without reading any claim."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from ayextractor.library.corpus_reader import BETWEEN_ENTITIES, MEMBERS
from ayextractor.library.database import AMONG, Database


@dataclass(frozen=True)
class GraphFilter:
    """None lets all pass."""

    documents: Collection[str] | None = None
    types: Collection[str] | None = None
    """Of an entity, or of both ends of an edge, as each document sees them."""
    after: date | None = None
    before: date | None = None
    """An edge has the time of its claims, or else the date that its document gives itself."""


class EdgeSummary(NamedTuple):
    source: str
    relation: str
    target: str
    negated: bool
    wording: str
    salience: float
    """The sum over its documents."""
    claims: int
    documents: int


class EntitySummary(NamedTuple):
    id: str
    salience: float
    claims: int
    documents: int


def top_edges(
    db: Database, limit: int | None, only: GraphFilter, around: Collection[str] | None = None
) -> tuple[list[EdgeSummary], int]:
    """The most salient edges between entities, or of those at `around`, and how many there are."""
    test, values = _passing(only, "s.document_id", "m.type", "n.type")
    if only.after or only.before:
        test += " AND s.last_day >= ? AND s.first_day <= ?"
        values += [(only.after or date.min).isoformat(), (only.before or date.max).isoformat()]
    stated = (
        "SELECT s.rowid, a.entity_id AS a, relation, b.entity_id AS b, negated, wording,"
        f" s.salience, s.claims, s.document_id FROM {BETWEEN_ENTITIES} WHERE {test}"
    )
    if around is not None:
        stated = " UNION ".join(f"{stated} AND {end}.entity_id {AMONG}" for end in "ab")
        values = [*values, json.dumps(list(around))] * 2
    query = (
        "SELECT a, relation, b, negated, min(wording), sum(salience) AS rank, sum(claims),"
        f" count(DISTINCT document_id), count(*) OVER () FROM ({stated}) WHERE a != b"
        " GROUP BY 1, 2, 3, 4 ORDER BY rank DESC, 1, 2, 3, 4 LIMIT ?"
    )
    rows = db.execute(query, (*values, limit or -1)).fetchall()
    edges = [EdgeSummary(*row[:-1])._replace(negated=bool(row[3])) for row in rows]
    return edges, rows[0][-1] if rows else 0


def top_entities(
    db: Database, limit: int | None, only: GraphFilter, among: Collection[str] | None = None
) -> list[EntitySummary]:
    """The most salient of all, or of `among`. `entities_by_id` has their names and types."""
    test, values = _passing(only, "document_id", "type")
    if among is not None:
        test, values = f"{test} AND entity_id {AMONG}", [*values, json.dumps(list(among))]
    query = (
        "SELECT entity_id, sum(salience) AS rank, sum(claims) AS said, count(DISTINCT document_id)"
        f" FROM {MEMBERS} WHERE {test} GROUP BY 1 ORDER BY rank DESC, said DESC, 1 LIMIT ?"
    )
    return [EntitySummary(*row) for row in db.execute(query, (*values, limit or -1))]


def _passing(only: GraphFilter, document: str, *types: str) -> tuple[str, list[str]]:
    lists = {document: only.documents} | dict.fromkeys(types, only.types)
    given = {name: json.dumps(list(own)) for name, own in lists.items() if own is not None}
    return " AND ".join(["1", *(f"{name} {AMONG}" for name in given)]), list(given.values())
