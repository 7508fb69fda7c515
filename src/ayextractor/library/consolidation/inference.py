"""Relations that follow from two stated ones by a fixed table of rules."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import Edge
from ayextractor.graph.digests.wording import statement
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.corpus import Corpus

RULES = {
    ("is_a", "is_a"): "is_a",
    ("is_a", "subclass_of"): "is_a",
    ("subclass_of", "subclass_of"): "subclass_of",
    ("part_of", "part_of"): "part_of",
    ("part_of", "located_in"): "located_in",
    ("located_in", "located_in"): "located_in",
    ("located_in", "part_of"): "located_in",
    ("contains", "contains"): "contains",
    ("precedes", "precedes"): "precedes",
    ("follows", "follows"): "follows",
}
RELATIONS = tuple(sorted({relation for pair in RULES for relation in pair}))
KEPT_ENTITIES = 100
CLASS_RELATIONS = ("is_a", "subclass_of")
INDEFINITE = ("a", "an", "every", "all", "un", "une", "tout", "toute")
MAX_ONWARD_EDGES = 10
"""Of one entity's edges, only the surest are followed, which keeps the work linear."""


def infer_relations(graph: CorpusGraph) -> dict[str, int]:
    """Add the inferred edges. They are never premises, and no source counts for them."""
    db, settings = graph.db, graph.corpus.settings
    db.execute("CREATE TABLE proposed (id TEXT PRIMARY KEY, confidence REAL, data TEXT)")
    propose = (
        "INSERT INTO proposed VALUES (?1, ?2, ?3)"
        " ON CONFLICT DO UPDATE SET confidence = ?2, data = ?3 WHERE confidence < ?2"
    )
    for first, second in _chains(graph.corpus):
        edge = _conclusion(graph.corpus, first, second)
        ends = edge.source, edge.relation_type, edge.target
        if not graph.count("edges", "(source, relation, target) = (?, ?, ?)", *ends):
            db.execute(propose, (edge.id, edge.confidence, edge.model_dump_json()))
    query = "SELECT data FROM proposed WHERE confidence >= ?"
    for (data,) in db.execute(query, (settings.consolidator_inference_min_confidence,)):
        graph.corpus.decay(edge := Edge.model_validate_json(data))
        graph.add_edge(edge)
    proposed, accepted = graph.count("proposed"), graph.count("edges", "inferred")
    return {"proposed": proposed, "accepted": accepted, "rejected": proposed - accepted}


def _chains(corpus: Corpus) -> Iterator[tuple[Edge, Edge]]:
    def premises(rest: str, *values: str) -> Iterator[Edge]:
        query = f"SELECT data FROM edges WHERE literal IS NULL AND relation IN {RELATIONS} {rest}"
        found = (Edge.model_validate_json(data) for (data,) in corpus.db.execute(query, values))
        return filter(_is_firm, found)

    @lru_cache(KEPT_ENTITIES)
    def onward(source: str) -> list[Edge]:
        edges = premises("AND source = ? ORDER BY confidence DESC, relation, target", source)
        fitting = (
            edge
            for edge in edges
            if edge.relation_type not in CLASS_RELATIONS or _is_about_the_class(corpus, edge)
        )
        return list(islice(fitting, MAX_ONWARD_EDGES))

    for first in premises("ORDER BY source, relation, target"):
        for second in onward(first.target):
            fits = (first.relation_type, second.relation_type) in RULES
            if fits and first.source != second.target and _meet(corpus, first, second):
                yield first, second


def _is_firm(edge: Edge) -> bool:
    is_limited = edge.temporal_scope is not None or "condition" in (edge.qualifiers or {})
    return edge.modality == "asserted" and not edge.negated and not is_limited


def _is_about_the_class(corpus: Corpus, edge: Edge) -> bool:
    """ "A ferry is a ship" holds for every ferry, and "the ferry is a success" for one."""
    node = corpus.brief(edge.source)
    names = {name.casefold() for name in (node.canonical_name, *node.aliases)}
    for citation in corpus.evidence(edge.source_documents):
        subject = citation.claim.subject.casefold()
        article, _, rest = subject.partition(" ")
        if not node.proper and (subject in names or (article in INDEFINITE and rest in names)):
            return True
    return False


def _meet(corpus: Corpus, first: Edge, second: Edge) -> bool:
    """Whether both speak of the same thing: one document's "the engine" is not another's."""
    middle = corpus.brief(first.target)
    if first.relation_type != second.relation_type == "located_in":
        return middle.entity_type == "location"  # a firm's parts need not be at its headquarters
    if second.relation_type in CLASS_RELATIONS or middle.proper:
        return True
    return not first.document_ids.isdisjoint(second.document_ids)


def _conclusion(corpus: Corpus, first: Edge, second: Edge) -> Edge:
    ends = first.source, RULES[first.relation_type, second.relation_type], second.target
    discount = corpus.settings.consolidator_inference_discount
    sources = {s.document_id: s for s in (*first.source_documents, *second.source_documents)}
    return Edge(
        id=typed_id("edge", *ends, "inferred"),
        source=ends[0],
        relation_type=ends[1],
        target=ends[2],
        statement=statement(corpus.name_of(ends[0]), ends[1], corpus.name_of(ends[2]), False, "en"),
        inferred=True,
        premises=[first.id, second.id],
        source_documents=[s.model_copy(update={"claim_ids": []}) for s in sources.values()],
        corroboration=0,
        confidence=round(min(first.confidence, second.confidence) * discount, 4),
        first_seen_at=max(first.first_seen_at, second.first_seen_at),
        last_updated_at=min(first.last_updated_at, second.last_updated_at),
    )
