"""Topics: those that people have named, and those that Leiden finds among the other entities."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import sqrt
from textwrap import shorten
from typing import get_args

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import Entity
from ayextractor.graph.clustering import Link, cluster
from ayextractor.graph.digests.wording import capitalised
from ayextractor.graph.salience import prominence
from ayextractor.library.consolidation.reports import ClusteringReport
from ayextractor.library.corpus import Corpus, TNode, TopicLevel

LEVELS: tuple[TopicLevel, ...] = get_args(TopicLevel)
PATH_SEPARATOR = " > "
MAX_NAME_CHARACTERS, MAX_TITLE_CHARACTERS = 40, 70
HOME_SHARE = 0.6
"""A topic with this share of its entities in one document is named after that document."""
MAX_UNDIVIDED_SIZE = 150
DOCUMENT_PULL = 0.5
"""How strongly an entity is drawn to the documents that name it, in edges."""


def cluster_corpus(
    corpus: Corpus,
    min_cluster_size: int = 3,
    seed: int | None = 42,
    *,
    resolution: float = 1.0,
    known: Collection[str] = (),
) -> ClusteringReport:
    """Replace the corpus's topics. `known` holds the ids of the last consolidation's."""
    corpus.tnodes = {}
    free = corpus.cnodes.keys() - _classify_as_decided(corpus)
    manual = len(corpus.tnodes)
    pending: list[tuple[TNode | None, set[str], list[Link]]] = [(None, free, _links(corpus, free))]
    for parent, members, links in pending:
        parts = cluster(links, members, resolution, min_cluster_size, seed)
        if parent and len(parts) < 2:
            continue
        for part, inner in zip(parts, _links_inside(parts, links), strict=True):
            nodes = [corpus.cnodes[node] for node in part if node in members]
            topic = _add_cluster(corpus, sorted(nodes, key=lambda node: node.standing), parent)
            if len(nodes) > MAX_UNDIVIDED_SIZE and topic.level != LEVELS[-1]:
                pending.append((topic, set(topic.classified_cnodes), inner))
    new = len(corpus.tnodes.keys() - set(known))
    return ClusteringReport(
        new_tnodes=new,
        updated_tnodes=len(corpus.tnodes) - new,
        clusters_found=len(corpus.tnodes) - manual,
    )


def _classify_as_decided(corpus: Corpus) -> set[str]:
    decided = [decision for decision in corpus.decisions if decision.action == "classify"]
    by_name = {name: decision for decision in decided for name in decision.names}
    placed = set()
    for node in corpus.cnodes.values():
        fitting = [
            decision
            for name in (node.canonical_name, *node.aliases)
            if (decision := by_name.get(name))
            and (not decision.documents or node.document_ids & {*decision.documents})
        ]
        topic = None
        for name in max(fitting, key=decided.index).topic if fitting else ():
            topic = _topic(corpus, name, topic, node, manual=True)
            topic.classified_cnodes.append(node.id)
            node.taxonomy_path = topic.path
            placed.add(node.id)
    return placed


def _add_cluster(corpus: Corpus, nodes: Sequence[Entity], parent: TNode | None) -> TNode:
    leader = max(nodes, key=_naming_power)
    name, named_by = capitalised(leader.canonical_name), leader.document_ids
    homes = Counter(key for node in nodes for key in sorted(node.document_ids))
    home, count = max(homes.items(), key=lambda pair: (pair[1], corpus.documents[pair[0]].filename))
    title = shorten(corpus.documents[home].title, MAX_TITLE_CHARACTERS, placeholder="…")
    is_free = all(topic.canonical_name != title for topic in corpus.tnodes.values())
    if count >= HOME_SHARE * len(nodes) and is_free:
        name, named_by = title, {home}
    topic = _topic(corpus, name, parent, leader, manual=False)
    topic.classified_cnodes = [node.id for node in nodes]
    topic.named_by = sorted(named_by)
    for node in nodes:
        node.taxonomy_path = topic.path
    return topic


def _naming_power(node: Entity) -> tuple[bool, float]:
    name = node.canonical_name
    is_telling = (node.proper or " " in name) and len(name) <= MAX_NAME_CHARACTERS
    return is_telling, prominence(name, node.proper, node.occurrence_count, len(node.claim_ids))


def _topic(
    corpus: Corpus, name: str, parent: TNode | None, first: Entity, *, manual: bool
) -> TNode:
    """The topic of that name under a parent, which is made if it is not there."""
    path = f"{parent.path}{PATH_SEPARATOR}{name}" if parent else name
    topic_id = typed_id("topic", path, None if manual else first.id)
    if topic_id not in corpus.tnodes:
        corpus.tnodes[topic_id] = TNode(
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
    return corpus.tnodes[topic_id]


def _links(corpus: Corpus, members: set[str]) -> list[Link]:
    """Stated edges alone leave a corpus in pieces, so each source is a node that holds its own."""
    weights: defaultdict[tuple[str, str], int] = defaultdict(int)
    for edge in corpus.xedges.values():
        if not edge.inferred and {edge.source, edge.target} <= members:
            first, second = sorted((edge.source, edge.target))
            weights[first, second] += edge.corroboration
    links = [(*pair, sqrt(weight)) for pair, weight in weights.items()]
    named = defaultdict(set)
    for node_id in members:
        for document_id in corpus.cnodes[node_id].document_ids:
            named[corpus.sources[document_id]].add(node_id)
    for nodes in {tuple(sorted(nodes)) for nodes in named.values()}:
        source = typed_id("source", nodes)
        for node_id in nodes:
            links.append((node_id, source, DOCUMENT_PULL / corpus.cnodes[node_id].corroboration))
    return sorted(links)


def _links_inside(parts: Sequence[Sequence[str]], links: Sequence[Link]) -> list[list[Link]]:
    home = {node: number for number, part in enumerate(parts) for node in part}
    inner: list[list[Link]] = [[] for _ in parts]
    for link in links:
        if link[0] in home and home[link[0]] == home.get(link[1]):
            inner[home[link[0]]].append(link)
    return inner
