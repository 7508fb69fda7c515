"""The exhibits of a research run's stages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ayextractor.core.models import Citation, CitedClaim, Claim
from ayextractor.core.models.graph import Edge
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.sources.external_search import without_content
from ayextractor.research.stage_outputs import Extracted, Found, GraphDelta, Ingested, Merged
from ayextractor.server.views import facts
from ayextractor.server.views.exhibits import (
    ClaimsExhibit,
    DocumentsExhibit,
    HitsExhibit,
    JoinedFact,
    MergesExhibit,
    ShownPassage,
    Window,
)
from ayextractor.server.views.facts import Place, cited, quoted
from ayextractor.server.views.graphs import RunGraph


def _shown(passage: SearchHit) -> ShownPassage:
    return ShownPassage(
        id=passage.id,
        place=Place(**passage.model_dump(include=set(Place.model_fields))),
        text=passage.text,
        score=passage.score,
        linked_by=passage.metadata.get("linked_by"),
    )


def _words(passage: SearchHit) -> str:
    return f"{passage.filename} {passage.text}"


def _cited(claims: Sequence[Claim], passages: Sequence[SearchHit]) -> Iterator[CitedClaim]:
    """The claims that stand in these passages."""
    for passage in passages:
        for claim in claims:
            at = claim.evidence
            if at.document_id == passage.document_id and passage.start <= at.start < passage.end:
                yield cited(claim, passage.document_id, passage.filename, passage.section)


def hits(found: Found) -> HitsExhibit:
    """A back end may give a whole document with a hit, which the list does not need."""
    lean = (
        q.model_copy(update={"hits": list(map(without_content, q.hits))}) for q in found.queries
    )
    return HitsExhibit(found=found.model_copy(update={"queries": list(lean)}))


def documents(ingested: Ingested, window: Window) -> DocumentsExhibit:
    shown, paging = window.on(ingested.excerpts, _words)
    return DocumentsExhibit(cards=ingested.cards, passages=list(map(_shown, shown)), paging=paging)


def claims(extracted: Extracted, ingested: Ingested, window: Window) -> ClaimsExhibit:
    read = [passage for passage in ingested.excerpts if passage.id in extracted.passage_ids]
    page, paging = window.on(read, _words)
    shown = list(map(_shown, page))
    for each, passage in zip(shown, page, strict=True):
        each.facts = list(map(quoted, _cited(extracted.claims, [passage])))
    return ClaimsExhibit(claim_count=extracted.volume, passages=shown, paging=paging)


def graph_view(graph: GraphDelta, merged: Merged) -> RunGraph:
    """An entity's theme is the loop that found it, and its facts are those of its edges."""
    known = merged.knowledge
    claim_ids: dict[str, list[str]] = defaultdict(list)
    for edge in graph.edges:
        for end in (edge["source"], edge["target"]):
            claim_ids[end] += edge.get("claim_ids", ())
    nodes = [
        node | {"community_id": str(node.get("iteration", 1)), "claim_ids": claim_ids[node["id"]]}
        for node in graph.nodes
    ]
    loops = sorted({node.get("iteration", 1) for node in graph.nodes})
    themes = {str(loop): f"Found in loop {loop}" for loop in loops}
    return RunGraph(nodes, graph.edges, _cited(known.claims, known.passages), themes)


def merges(merged: Merged, window: Window) -> MergesExhibit:
    known = merged.knowledge
    by_id = {each.claim.id: each for each in _cited(known.claims, known.passages)}
    names = {entity.id: entity.canonical_name for entity in known.entities}
    groups = {document.document_id: document.group for document in known.documents}

    def joined(edge: Edge) -> JoinedFact:
        said = [by_id[id] for id in edge.claim_ids if id in by_id]
        return JoinedFact(
            subject=names.get(edge.source, edge.source),
            predicate=edge.relation_type.replace("_", " "),
            object=names.get(edge.target, edge.target),
            negated=edge.negated,
            sources=len({groups[each.document_id] for each in said}),
            confidence=edge.confidence,
            places=[quoted(each).place for each in said],
        )

    strongest = sorted(map(joined, known.edges), key=lambda f: (-f.sources, -len(f.places)))
    page, paging = window.on(strongest, lambda f: f"{f.subject} {f.predicate} {f.object}")

    def claims_in(side: Citation) -> list[Claim]:
        return [claim for claim in known.claims if claim.evidence.document_id == side.document_id]

    return MergesExhibit(
        figures={
            "facts": len(known.edges),
            "new facts": merged.new_facts,
            "entities": len(known.entities),
            "passages": len(known.passages),
            "new passages": merged.new_passages,
        },
        merges=merged.merges,
        disputes=[facts.shown(pair, claims_in) for pair in known.contradictions],
        facts=page,
        paging=paging,
    )
