"""The exhibits of a research run's stages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ayextractor.core.models import Citation, CitedClaim, Claim
from ayextractor.core.models.graph import Edge, Graph
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.sources.external_search import without_content
from ayextractor.research.stage_outputs import (
    Extracted,
    Found,
    GraphDelta,
    Ingested,
    Knowledge,
    Merged,
)
from ayextractor.server.views.exhibits import (
    ClaimsExhibit,
    DocumentsExhibit,
    HitsExhibit,
    MergesExhibit,
    Window,
)
from ayextractor.server.views.run_graph import RunGraph
from ayextractor.server.views.schemas import (
    GraphTheme,
    JoinedFact,
    ShownContradiction,
    ShownPassage,
)


def _words(passage: SearchHit) -> str:
    return f"{passage.filename} {passage.text}"


def _cited(claims: Sequence[Claim], passages: Sequence[SearchHit]) -> Iterator[CitedClaim]:
    """The claims that stand in these passages."""
    for passage in passages:
        for claim in claims:
            at = claim.evidence
            if at.document_id == passage.document_id and passage.start <= at.start < passage.end:
                yield CitedClaim(
                    document_id=passage.document_id,
                    filename=passage.filename,
                    section=passage.section,
                    claim=claim,
                )


def hits(found: Found) -> HitsExhibit:
    """A back end may give a whole document with a hit, which the list does not need."""
    trimmed = (
        q.model_copy(update={"hits": list(map(without_content, q.hits))}) for q in found.queries
    )
    return HitsExhibit(found=found.model_copy(update={"queries": list(trimmed)}))


def documents(ingested: Ingested, window: Window) -> DocumentsExhibit:
    shown, paging = window.on(ingested.excerpts, _words)
    return DocumentsExhibit(
        cards=ingested.cards, passages=list(map(ShownPassage.of, shown)), paging=paging
    )


def claims(extracted: Extracted, ingested: Ingested, window: Window) -> ClaimsExhibit:
    read = [passage for passage in ingested.excerpts if passage.id in extracted.passage_ids]
    page, paging = window.on(read, _words)
    shown = [ShownPassage.of(passage, _cited(extracted.claims, [passage])) for passage in page]
    return ClaimsExhibit(claim_count=extracted.volume, passages=shown, paging=paging)


def run_graph(graph: GraphDelta, known: Knowledge) -> RunGraph:
    """An entity's theme is the loop that found it, and its claims are those of its edges."""
    claim_ids: dict[str, list[str]] = defaultdict(list)
    for edge in graph.edges:
        claim_ids[edge.source] += edge.claim_ids
        claim_ids[edge.target] += edge.claim_ids
    # Only a new source's entities have a salience, so all are ranked by their claims instead.
    nodes = [
        node.model_copy(update={"claim_ids": claim_ids[node.id], "salience": 0.0})
        for node in graph.entities
    ]
    found_in = defaultdict(list)
    for node in nodes:
        found_in[graph.iterations.get(node.id, 1)].append(node.id)
    themes = [
        GraphTheme(id=str(loop), name=f"Found in loop {loop}", members=ids)
        for loop, ids in sorted(found_in.items())
    ]
    claims = _cited(known.claims, known.passages)
    return RunGraph(Graph(nodes=nodes, edges=graph.edges), claims, themes)


def merges(merged: Merged, window: Window) -> MergesExhibit:
    known = merged.knowledge
    by_id = {each.claim.id: each for each in _cited(known.claims, known.passages)}
    names = {entity.id: entity.canonical_name for entity in known.graph.nodes}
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
            places=list(dict.fromkeys(each.citation for each in said)),
        )

    strongest = sorted(map(joined, known.graph.edges), key=lambda f: (-f.sources, -len(f.places)))
    page, paging = window.on(strongest, lambda f: f"{f.subject} {f.predicate} {f.object}")

    def claims_in(side: Citation) -> list[Claim]:
        return [claim for claim in known.claims if claim.evidence.document_id == side.document_id]

    return MergesExhibit(
        figures={
            "facts": len(known.graph.edges),
            "new facts": merged.new_facts,
            "entities": len(known.graph.entities),
            "passages": len(known.passages),
            "new passages": merged.new_passages,
        },
        merges=merged.merges,
        disputes=[ShownContradiction.of(pair, claims_in) for pair in known.contradictions],
        facts=page,
        paging=paging,
    )
