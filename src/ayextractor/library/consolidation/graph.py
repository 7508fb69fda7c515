"""The whole corpus graph, written to tables on disk so that it need never fit in memory."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ayextractor.core.models import CitedClaim, Contradiction
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.graph.edges import MAX_CONTEXT_SENTENCES
from ayextractor.library.corpus import Corpus
from ayextractor.library.database import AMONG, column, number
from ayextractor.library.findings import TNode
from ayextractor.library.progress import with_progress

TABLES = """
CREATE TABLE nodes (id TEXT PRIMARY KEY, weight REAL, standing REAL, mentions INTEGER, name TEXT,
    topic TEXT, first_seen REAL, last_updated REAL, stale INTEGER, pruned INTEGER, data TEXT);
CREATE INDEX nodes_by_standing ON nodes (standing DESC, mentions DESC, name, id);
CREATE TABLE edges (id TEXT PRIMARY KEY, source TEXT, relation TEXT, target TEXT, salience REAL,
    corroboration INTEGER, confidence REAL, inferred INTEGER, first_seen REAL, last_updated REAL,
    stale INTEGER, pruned INTEGER, literal TEXT, data TEXT);
CREATE INDEX edges_by_source ON edges (source, relation, target);
CREATE INDEX edges_by_salience ON edges (salience DESC, id)
"""
ALL = -1


class CorpusGraph:
    """Its corpus must be on a private copy of the index. The passes add to it."""

    def __init__(
        self, corpus: Corpus, contradictions: list[Contradiction], unchecked: bool
    ) -> None:
        self.corpus, self.db = corpus, corpus.db
        self.contradictions = contradictions
        self.unchecked = unchecked
        """Whether the entailment check has yet to read these documents, and so may find more."""
        self.topics: dict[str, TNode] = {}
        self.sources = corpus.sources(column(self.db, "SELECT document_id FROM documents"))
        for table in TABLES.split(";"):
            self.db.execute(table)
        self._add_entities()
        self._add_stated_edges()
        self._top = number(self.db, "SELECT max(weight) FROM nodes") or 1

    def entities(self, limit: int = ALL, *, hide_pruned: bool = False) -> Iterator[Entity]:
        """Those that matter most come first."""
        query = (
            "SELECT data, weight, topic FROM nodes WHERE NOT (? AND pruned)"
            " ORDER BY standing DESC, mentions DESC, name, id LIMIT ?"
        )
        for data, weight, topic in self.db.execute(query, (hide_pruned, limit)):
            entity = Entity.model_validate_json(data)
            entity.salience = round(weight / self._top, 4)
            entity.taxonomy_path = self.topics[topic].path if topic else None
            yield entity

    def edges(
        self, limit: int = ALL, *, among: Collection[str] | None = None, hide_pruned: bool = False
    ) -> Iterator[tuple[Edge, Entity | None]]:
        """The most salient first, each with the literal that it may end in."""
        test, values = "1", []
        if among is not None:
            test = f"source {AMONG} AND (literal NOT NULL OR +target {AMONG})"
            values = [json.dumps(list(among))] * 2
        if hide_pruned:
            ends = "SELECT 1 FROM nodes WHERE nodes.id IN (source, target) AND nodes.pruned"
            test += f" AND NOT pruned AND NOT EXISTS ({ends})"
        query = f"SELECT data, literal FROM edges WHERE {test} ORDER BY salience DESC, id LIMIT ?"
        for data, literal in self.db.execute(query, (*values, limit)):
            yield Edge.model_validate_json(data), literal and Entity.model_validate_json(literal)

    def domains(self) -> list[TNode]:
        """The topics at the top, the largest first."""
        found = (topic for topic in self.topics.values() if topic.parent is None)
        return sorted(found, key=lambda topic: (-len(topic.classified_cnodes), topic.id))

    def count(self, table: str, test: str = "1", *values: object) -> int:
        return int(number(self.db, f"SELECT count(*) FROM {table} WHERE {test}", *values))

    def add_edge(self, edge: Edge, literal: Entity | None = None) -> None:
        self.db.execute(
            f"INSERT INTO edges VALUES ({', '.join('?' * 14)})",
            (
                *(edge.id, edge.source, edge.relation_type, edge.target, edge.salience),
                *(edge.corroboration, edge.confidence, edge.inferred, *_age(edge)),
                literal and literal.model_dump_json(exclude_defaults=True),
                edge.model_dump_json(exclude_defaults=True),
            ),
        )

    def _add_entities(self) -> None:
        total = self.count("(SELECT DISTINCT entity_id FROM senses)")
        ids = self.db.execute("SELECT DISTINCT entity_id FROM senses")
        for (key,) in with_progress("Gathering entities", ids, total):
            entity, weight = self.corpus.entity(key)
            standing = weight * (1 - entity.staleness / 2)
            self.db.execute(
                "INSERT INTO nodes VALUES (?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?)",
                (
                    *(key, weight, standing, entity.occurrence_count, entity.canonical_name),
                    *(*_age(entity), entity.model_dump_json(exclude_defaults=True)),
                ),
            )

    def _add_stated_edges(self) -> None:
        disputes = Disputes(self.contradictions)
        stated = with_progress("Gathering edges", self.corpus.edges(), self.count("statements"))
        for edge, literal, claims in stated:
            quotes = dict.fromkeys(cited.claim.evidence.quote for cited in claims)
            edge.context_sentences = list(quotes)[:MAX_CONTEXT_SENTENCES]
            edge.contradiction_ids = disputes.over(claims)
            self.add_edge(edge, literal)


class Disputes:
    """Contradictions, by the places where their sentences end."""

    def __init__(self, contradictions: Iterable[Contradiction]) -> None:
        self._ids = defaultdict(list)
        for each in contradictions:
            for side in each.sides:
                self._ids[side.document_id, side.end].append(each.id)

    def over(self, claims: Iterable[CitedClaim]) -> list[str]:
        ends = ((cited.document_id, cited.claim.evidence.end) for cited in claims)
        return sorted({key for end in ends for key in self._ids.get(end, ())})


def _age(item: Entity | Edge) -> tuple[float, float, bool, bool]:
    return item.first_seen_at.timestamp(), item.last_updated_at.timestamp(), item.stale, item.pruned
