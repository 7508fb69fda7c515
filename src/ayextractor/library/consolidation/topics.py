"""Topics: those that people have named, and those that Leiden finds among the other entities."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from math import sqrt
from textwrap import shorten
from typing import NamedTuple, get_args

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import Entity
from ayextractor.graph.clustering import cluster
from ayextractor.graph.digests.wording import capitalised
from ayextractor.graph.salience import prominence
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.corpus_reader import entities_named, uses_of
from ayextractor.library.database import AMONG
from ayextractor.library.findings import TNode, TopicLevel
from ayextractor.library.linking import stored_decisions
from ayextractor.models.compute.graphs import WeightedEdge

LEVELS: tuple[TopicLevel, ...] = get_args(TopicLevel)
PATH_SEPARATOR = " > "
MAX_NAME_CHARACTERS, MAX_TITLE_CHARACTERS = 40, 70
HOME_SHARE = 0.6
"""A topic with this share of its entities in one document is named after that document."""
MAX_UNDIVIDED_SIZE = 150
DOCUMENT_PULL = 0.5
"""How strongly an entity is drawn to the documents that name it, in edges."""
MAX_LINKS = 300_000
"""Leiden works in memory, so only the entities that matter most get a topic, up to these links."""
LINKED_DOCUMENTS = 20


class _Member(NamedTuple):
    """What clustering needs of an entity."""

    id: str
    rank: int
    name: str
    naming_power: tuple[bool, float]
    documents: list[str]
    corroboration: int
    first_seen_at: datetime


def find_topics(graph: CorpusGraph, settings: Settings, known: Collection[str]) -> dict[str, int]:
    """`known` holds the ids of the last consolidation's topics."""
    placed = _classify_as_decided(graph)
    manual = len(graph.topics)
    free, all_links = _leading(graph, placed)
    resolution, seed = settings.community_detection_resolution, settings.community_detection_seed
    pending: list[tuple[TNode | None, set[str], list[WeightedEdge]]] = [
        (None, set(free), all_links)
    ]
    for parent, members, links in pending:
        parts = cluster(links, members, resolution, settings.consolidator_cluster_min_size, seed)
        if parent and len(parts) < 2:
            continue
        for part, inner in zip(parts, _links_inside(parts, links), strict=True):
            nodes = sorted((free[key] for key in part if key in members), key=lambda m: m.rank)
            topic = _add_cluster(graph, nodes, parent)
            if len(nodes) > MAX_UNDIVIDED_SIZE and topic.level != LEVELS[-1]:
                pending.append((topic, set(topic.classified_cnodes), inner))
    # A topic comes after its parent, so each entity ends up with its finest.
    rows = ((topic.id, key) for topic in graph.topics.values() for key in topic.classified_cnodes)
    graph.db.executemany("UPDATE nodes SET topic = ? WHERE id = ?", rows)
    new, total = len(graph.topics.keys() - set(known)), len(graph.topics)
    return {"new_tnodes": new, "updated_tnodes": total - new, "clusters_found": total - manual}


def _classify_as_decided(graph: CorpusGraph) -> set[str]:
    paths: dict[str, list[str]] = {}
    for decision in stored_decisions(graph.db):
        for name in decision.names if decision.action == "classify" else ():
            for key, uses in uses_of(graph.db, entities_named(graph.db, name)).items():
                if not decision.documents or any(d in decision.documents for d, _ in uses):
                    paths[key] = decision.topic
    for key, path in sorted(paths.items()):
        topic, first = None, _member(graph.corpus.entity(key)[0], 0)
        for name in path:
            topic = _topic(graph, name, topic, first, manual=True)
            topic.classified_cnodes.append(key)
    return set(paths)


def _leading(
    graph: CorpusGraph, placed: Collection[str]
) -> tuple[dict[str, _Member], list[WeightedEdge]]:
    """Stated edges alone leave the graph disconnected, so each source is linked to its entities."""
    members: dict[str, _Member] = {}
    named, room = defaultdict(set), MAX_LINKS // 2
    for entity in (each for each in graph.entities() if each.id not in placed):
        member = members[entity.id] = _member(entity, len(members))
        for document_id in member.documents:
            named[graph.sources[document_id]].add(entity.id)
        if (room := room - len(member.documents)) <= 0:
            break
    query = (
        "SELECT min(source, target), max(source, target), sum(corroboration) FROM edges"
        f" WHERE source {AMONG} AND +target {AMONG} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?"
    )
    pairs = graph.db.execute(query, (*[json.dumps(list(members))] * 2, MAX_LINKS // 2))
    links = [(members[a].id, members[b].id, sqrt(weight)) for a, b, weight in pairs]
    for nodes in {tuple(sorted(nodes)) for nodes in named.values()}:
        source = typed_id("source", nodes)
        links += [(key, source, DOCUMENT_PULL / members[key].corroboration) for key in nodes]
    return members, sorted(links)


def _member(node: Entity, rank: int) -> _Member:
    name = node.canonical_name
    is_telling = (node.proper or " " in name) and len(name) <= MAX_NAME_CHARACTERS
    power = is_telling, prominence(name, node.proper, node.occurrence_count, len(node.claim_ids))
    documents = [sys.intern(s.document_id) for s in node.source_documents[:LINKED_DOCUMENTS]]
    return _Member(node.id, rank, name, power, documents, node.corroboration, node.first_seen_at)


def _add_cluster(graph: CorpusGraph, nodes: Sequence[_Member], parent: TNode | None) -> TNode:
    leader = max(nodes, key=lambda node: node.naming_power)
    name, named_by = capitalised(leader.name), leader.documents
    homes = Counter(key for node in nodes for key in sorted(node.documents))
    if (count := max(homes.values())) >= HOME_SHARE * len(nodes):
        fullest = (graph.corpus.record(key) for key in homes if homes[key] == count)
        home = max(fullest, key=lambda record: record.filename)
        title = shorten(home.title, MAX_TITLE_CHARACTERS, placeholder="…")
        if all(topic.canonical_name != title for topic in graph.topics.values()):
            name, named_by = title, [home.document_id]
    topic = _topic(graph, name, parent, leader, manual=False)
    topic.classified_cnodes = [node.id for node in nodes]
    topic.named_by = sorted(named_by)
    return topic


def _topic(
    graph: CorpusGraph, name: str, parent: TNode | None, first: _Member, *, manual: bool
) -> TNode:
    """The topic of that name under a parent, which is made if it is not there."""
    path = f"{parent.path}{PATH_SEPARATOR}{name}" if parent else name
    topic_id = typed_id("topic", path, None if manual else first.id)
    if topic_id not in graph.topics:
        graph.topics[topic_id] = TNode(
            id=topic_id,
            canonical_name=name,
            path=path,
            level=LEVELS[LEVELS.index(parent.level) + 1] if parent else LEVELS[0],
            parent=parent.id if parent else None,
            created_by="manual" if manual else "consolidator_clustering",
            created_at=first.first_seen_at,
        )
        if parent:
            parent.children.append(topic_id)
    return graph.topics[topic_id]


def _links_inside(
    parts: Sequence[Sequence[str]], links: Sequence[WeightedEdge]
) -> list[list[WeightedEdge]]:
    home = {node: number for number, part in enumerate(parts) for node in part}
    inner: list[list[WeightedEdge]] = [[] for _ in parts]
    for link in links:
        if link[0] in home and home[link[0]] == home.get(link[1]):
            inner[home[link[0]]].append(link)
    return inner
