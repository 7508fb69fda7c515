"""Relations that follow from two stated ones by a fixed table of rules."""

from collections import defaultdict
from collections.abc import Iterator

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import Edge
from ayextractor.library.consolidation.reports import InferenceReport
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import statement_of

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
CLASS_RELATIONS = ("is_a", "subclass_of")
INDEFINITE = ("a", "an", "every", "all", "un", "une", "tout", "toute")
MAX_ONWARD_EDGES = 10
"""Of one entity's edges, only the surest are followed, which keeps the work linear."""


def infer_relations(
    corpus: Corpus, min_confidence: float = 0.6, *, discount: float = 0.8
) -> InferenceReport:
    """Replace the inferred edges. They are never premises, and no source counts for them."""
    corpus.xedges = {key: edge for key, edge in corpus.xedges.items() if not edge.inferred}
    stated = {(edge.source, edge.relation_type, edge.target) for edge in corpus.xedges.values()}
    proposed: dict[str, Edge] = {}
    for first, second in _chains(corpus):
        edge = _conclusion(corpus, first, second, discount)
        is_new = (edge.source, edge.relation_type, edge.target) not in stated
        if is_new and edge.confidence > proposed.setdefault(edge.id, edge).confidence:
            proposed[edge.id] = edge
    accepted = {key: edge for key, edge in proposed.items() if edge.confidence >= min_confidence}
    corpus.xedges.update(accepted)
    return InferenceReport(
        proposed=len(proposed), accepted=len(accepted), rejected=len(proposed) - len(accepted)
    )


def _chains(corpus: Corpus) -> Iterator[tuple[Edge, Edge]]:
    relations = {relation for pair in RULES for relation in pair}
    premises = [e for e in corpus.xedges.values() if e.relation_type in relations and _is_firm(e)]
    onward = defaultdict(list)
    for edge in sorted(premises, key=lambda edge: -edge.confidence):
        if edge.relation_type not in CLASS_RELATIONS or _is_about_the_class(corpus, edge):
            onward[edge.source].append(edge)
    for first in premises:
        for second in onward[first.target][:MAX_ONWARD_EDGES]:
            fits = (first.relation_type, second.relation_type) in RULES
            if fits and first.source != second.target and _meet(corpus, first, second):
                yield first, second


def _is_firm(edge: Edge) -> bool:
    is_limited = edge.temporal_scope is not None or "condition" in (edge.qualifiers or {})
    return edge.modality == "asserted" and not edge.negated and not is_limited


def _is_about_the_class(corpus: Corpus, edge: Edge) -> bool:
    """ "A ferry is a ship" holds for every ferry, and "the ferry is a success" for one."""
    node = corpus.cnodes[edge.source]
    names = {name.casefold() for name in (node.canonical_name, *node.aliases)}
    for citation in corpus.evidence(edge):
        subject = citation.claim.subject.casefold()
        article, _, rest = subject.partition(" ")
        if not node.proper and (subject in names or (article in INDEFINITE and rest in names)):
            return True
    return False


def _meet(corpus: Corpus, first: Edge, second: Edge) -> bool:
    """Whether both speak of the same thing: one document's "the engine" is not another's."""
    middle = corpus.cnodes[first.target]
    if first.relation_type != second.relation_type == "located_in":
        return middle.entity_type == "location"  # a firm's parts need not be where its seat is
    if second.relation_type in CLASS_RELATIONS or middle.proper:
        return True
    return not first.document_ids.isdisjoint(second.document_ids)


def _conclusion(corpus: Corpus, first: Edge, second: Edge, discount: float) -> Edge:
    ends = first.source, RULES[first.relation_type, second.relation_type], second.target
    sources = {s.document_id: s for s in (*first.source_documents, *second.source_documents)}
    return Edge(
        id=typed_id("edge", *ends, "inferred"),
        source=ends[0],
        relation_type=ends[1],
        target=ends[2],
        statement=statement_of(corpus, *ends),
        inferred=True,
        premises=[first.id, second.id],
        source_documents=[s.model_copy(update={"claim_ids": []}) for s in sources.values()],
        corroboration=0,
        confidence=round(min(first.confidence, second.confidence) * discount, 4),
        first_seen_at=max(first.first_seen_at, second.first_seen_at),
        last_updated_at=min(first.last_updated_at, second.last_updated_at),
    )
