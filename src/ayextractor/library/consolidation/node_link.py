"""The corpus graph in the shape of a document's graph.json."""

import json
from collections.abc import Iterator
from functools import partial

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import TOPIC_LAYER, Edge, Entity
from ayextractor.graph.property_graph import GraphRows, Properties
from ayextractor.library.consolidation.graph import CorpusGraph

PER_DOCUMENT = {
    *("source_chunk_ids", "offsets", "source_blocks", "source_sections", "community_id"),
    *("steady_type", "born", "description", "footnotes", "in_index"),
}
STRUCTURAL: Properties = {"claim_ids": [], "negated": False, "structural": True}
STRUCTURAL |= {"original_forms": [], "modality": "asserted", "salience": 0.0}


def as_rows(graph: CorpusGraph, *, hide_pruned: bool = False) -> GraphRows:
    """Topics are layer 1, entities layer 2 and their literals layer 3."""
    return GraphRows(
        partial(_about, graph),
        partial(_nodes, graph, hide_pruned),
        partial(_edges, graph, hide_pruned),
    )


def row_of(item: Entity | Edge) -> Properties:
    row = item.model_dump(mode="json", exclude=PER_DOCUMENT)
    row["key" if isinstance(item, Edge) else "id"] = row.pop("id")
    return row


def _about(graph: CorpusGraph) -> Properties:
    records = graph.db.execute("SELECT data FROM documents ORDER BY document_id")
    return {
        "documents": (json.loads(data) for (data,) in records),
        "contradictions": (each.model_dump(mode="json") for each in graph.contradictions),
        "contradictions_unchecked": graph.unchecked,
    }


def _nodes(graph: CorpusGraph, hide_pruned: bool) -> Iterator[Properties]:
    yield from map(row_of, graph.entities(hide_pruned=hide_pruned))
    # A value that is both stated and denied ends two edges.
    literals = (
        "SELECT max(e.literal) FROM edges e JOIN nodes n ON n.id = e.source"
        " WHERE e.literal NOT NULL AND NOT (? AND n.pruned) GROUP BY e.target"
    )
    for (data,) in graph.db.execute(literals, (hide_pruned,)):
        yield row_of(Entity.model_validate_json(data))
    for topic in graph.topics.values():
        own = topic.model_dump(mode="json", exclude={"classified_cnodes", "named_by"})
        yield {"layer": TOPIC_LAYER, "entity_type": "topic", "aliases": [], **own}


def _edges(graph: CorpusGraph, hide_pruned: bool) -> Iterator[Properties]:
    def held(topic_id: str, relation: str, target: str) -> Properties:
        ends = {"source": topic_id, "target": target, "key": typed_id("edge", topic_id, target)}
        return {"relation_type": relation, **STRUCTURAL, **ends}

    yield from (row_of(edge) for edge, _ in graph.edges(hide_pruned=hide_pruned))
    yield from (held(t.parent, "encompasses", t.id) for t in graph.topics.values() if t.parent)
    query = "SELECT topic, id FROM nodes WHERE topic NOT NULL AND NOT (? AND pruned) ORDER BY id"
    for topic_id, entity_id in graph.db.execute(query, (hide_pruned,)):
        yield held(topic_id, "classifies", entity_id)
