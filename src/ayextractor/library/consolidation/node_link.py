"""The corpus graph in the shape of a document's graph.json."""

from typing import TYPE_CHECKING, Any

from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import TOPIC_LAYER, Supported
from ayextractor.graph.consolidation import MAX_CONTEXT_SENTENCES
from ayextractor.library.consolidation.contradictions import flags_by_claim
from ayextractor.library.corpus import Corpus

if TYPE_CHECKING:
    import networkx as nx

PER_DOCUMENT = {
    *("source_chunk_ids", "offsets", "source_blocks", "source_sections", "community_id"),
    *("steady_type", "born", "description", "footnotes", "in_index"),
}


def as_graph(corpus: Corpus, *, hide_pruned: bool = False) -> "nx.MultiDiGraph[str]":
    """Topics are layer 1, entities layer 2 and their literals layer 3."""
    import networkx as nx

    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(
        documents=[d.model_dump(mode="json") for d in corpus.documents.values()],
        contradictions=[c.model_dump(mode="json") for c in corpus.contradictions],
        contradictions_unchecked=corpus.unchecked,
    )
    flags = flags_by_claim(corpus)
    for node in sorted(corpus.cnodes.values(), key=lambda node: node.standing):
        if not (hide_pruned and node.pruned):
            graph.add_node(node.id, **_attributes(node))
    edges = list(corpus.xedges.values())
    for edge, literal in corpus.literals:
        if edge.source in graph:
            graph.add_node(literal.id, **_attributes(literal))
            edges.append(edge)
    for edge in sorted(edges, key=lambda edge: -edge.salience):
        if edge.source in graph and edge.target in graph and not (hide_pruned and edge.pruned):
            evidence = corpus.evidence(edge)
            disputes = {f for c in evidence for f in flags.get((c.document_id, c.claim.id), ())}
            found = {"context_sentences": _quotes(evidence), "contradiction_ids": sorted(disputes)}
            graph.add_edge(edge.source, edge.target, key=edge.id, **_attributes(edge) | found)
    _add_topics(graph, corpus)
    return graph


def _attributes(item: Supported) -> dict[str, Any]:
    return item.model_dump(mode="json", exclude=PER_DOCUMENT | {"id", "source", "target"})


def _quotes(citations: list[CitedClaim]) -> list[str]:
    return list(dict.fromkeys(c.claim.evidence.quote for c in citations))[:MAX_CONTEXT_SENTENCES]


def _add_topics(graph: "nx.MultiDiGraph[str]", corpus: Corpus) -> None:
    def hold(topic_id: str, relation: str, target: str) -> None:
        key = typed_id("edge", topic_id, target)
        marks = {"claim_ids": [], "negated": False, "structural": True}
        marks |= {"original_forms": [], "modality": "asserted", "salience": 0.0}
        graph.add_edge(topic_id, target, key=key, relation_type=relation, **marks)

    for topic in corpus.tnodes.values():
        attributes = topic.model_dump(mode="json", exclude={"id", "classified_cnodes", "named_by"})
        graph.add_node(topic.id, layer=TOPIC_LAYER, entity_type="topic", aliases=[], **attributes)
        if topic.parent:
            hold(topic.parent, "encompasses", topic.id)
        for node_id in topic.classified_cnodes:
            if node_id in graph and corpus.cnodes[node_id].taxonomy_path == topic.path:
                hold(topic.id, "classifies", node_id)
