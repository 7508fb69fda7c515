"""The corpus graph in the shape of a document's graph.json."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import networkx as nx

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import EVIDENCE_LAYER, TOPIC_LAYER, Supported
from ayextractor.graph.consolidation import MAX_CONTEXT_SENTENCES, time_key
from ayextractor.library.consolidation.contradictions import flags_by_claim
from ayextractor.library.contribution import Citation
from ayextractor.library.corpus import Corpus

PER_DOCUMENT = {
    *("source_chunk_ids", "offsets", "source_blocks", "source_sections", "community_id"),
    *("steady_type", "born", "description", "footnotes", "in_index"),
}


def as_graph(corpus: Corpus, *, hide_pruned: bool = False) -> "nx.MultiDiGraph[str]":
    """Topics are layer 1, entities layer 2 and their values layer 3."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(
        documents=[d.model_dump(mode="json") for d in corpus.documents.values()],
        contradictions=[c.model_dump(mode="json") for c in corpus.contradictions],
        contradictions_unchecked=corpus.unchecked,
    )
    flags = flags_by_claim(corpus)
    for node in sorted(corpus.cnodes.values(), key=lambda node: node.standing):
        if not (hide_pruned and node.pruned):
            graph.add_node(node.id, **_attributes(node))
    for edge in corpus.xedges.values():
        if edge.source in graph and edge.target in graph and not (hide_pruned and edge.pruned):
            quotes = _quotes(corpus.evidence(edge))
            attributes = _attributes(edge) | {"context_sentences": quotes, "structural": False}
            graph.add_edge(edge.source, edge.target, key=edge.id, **attributes)
    for entity_id in list(graph):
        for value_id, citations in _values(corpus, entity_id):
            found = {f for c in citations for f in flags.get((c.document_id, c.claim.id), ())}
            _add_value(graph, corpus, (entity_id, value_id), citations, sorted(found))
    _add_topics(graph, corpus)
    return graph


def _attributes(item: Supported) -> dict[str, Any]:
    return item.model_dump(mode="json", exclude=PER_DOCUMENT | {"id", "source", "target"})


def _quotes(citations: list[Citation]) -> list[str]:
    return list(dict.fromkeys(c.claim.evidence.quote for c in citations))[:MAX_CONTEXT_SENTENCES]


def _values(corpus: Corpus, entity_id: str) -> Iterator[tuple[str, list[Citation]]]:
    values = defaultdict(list)
    for citation in corpus.said_of[entity_id]:
        claim = citation.claim
        if claim.value:
            measure = claim.value.attribute.casefold(), claim.value.number, claim.value.unit
            key = entity_id, measure, time_key(claim.temporal_scope), claim.negated
            values[typed_id("value", *key)].append(citation)
    yield from sorted(values.items())


def _add_value(
    graph: "nx.MultiDiGraph[str]",
    corpus: Corpus,
    ends: tuple[str, str],
    citations: list[Citation],
    contradiction_ids: list[str],
) -> None:
    claim = citations[0].claim
    said = claim.model_dump(mode="json", include={"value", "temporal_scope"})
    by_document = defaultdict(list)
    for citation in citations:
        by_document[citation.document_id, citation.filename].append(citation.claim.id)
    support = {
        "claim_ids": list(dict.fromkeys(citation.claim.id for citation in citations)),
        "confidence": max(citation.claim.confidence for citation in citations),
        "corroboration": len({corpus.sources[citation.document_id] for citation in citations}),
        "source_documents": [
            {"document_id": document_id, "filename": filename, "claim_ids": claim_ids}
            for (document_id, filename), claim_ids in by_document.items()
        ],
    }
    name = f"{said['value']['attribute']}: {said['value']['text']}"
    graph.add_node(
        ends[1], canonical_name=name, aliases=[], layer=EVIDENCE_LAYER, entity_type="value"
    )
    graph.nodes[ends[1]].update(said | support)
    graph.add_edge(
        ends[0],
        ends[1],
        key=typed_id("edge", *ends),
        relation_type="measured_at" if claim.temporal_scope else "has_attribute",
        negated=claim.negated,
        structural=False,
        context_sentences=_quotes(citations),
        contradiction_ids=contradiction_ids,
        **support,
    )


def _add_topics(graph: "nx.MultiDiGraph[str]", corpus: Corpus) -> None:
    def hold(topic_id: str, relation: str, target: str) -> None:
        key = typed_id("edge", topic_id, target)
        marks = {"claim_ids": [], "negated": False, "structural": True}
        graph.add_edge(topic_id, target, key=key, relation_type=relation, **marks)

    for topic in corpus.tnodes.values():
        attributes = topic.model_dump(mode="json", exclude={"id", "classified_cnodes", "named_by"})
        graph.add_node(topic.id, layer=TOPIC_LAYER, entity_type="topic", aliases=[], **attributes)
        if topic.parent:
            hold(topic.parent, "encompasses", topic.id)
        for node_id in topic.classified_cnodes:
            if node_id in graph and corpus.cnodes[node_id].taxonomy_path == topic.path:
                hold(topic.id, "classifies", node_id)
