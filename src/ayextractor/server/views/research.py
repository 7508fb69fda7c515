"""The exhibits of a research run's stages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ayextractor.library.contribution import Citation
from ayextractor.research.knowledge import ClaimRef, Extracted, Fact, Merged, Reading
from ayextractor.research.material import Excerpt, Found, GraphDelta, Ingested, SourceDocument
from ayextractor.server.views.atlas import Atlas, GraphTheme, atlas_of
from ayextractor.server.views.exhibits import (
    ClaimsExhibit,
    DocumentsExhibit,
    HitsExhibit,
    JoinedFact,
    MergesExhibit,
    ShownPassage,
    Window,
)
from ayextractor.server.views.facts import Disagreement, Place, QuotedFact, cited, quoted


class Passages:
    """Excerpts, with the names of their documents."""

    def __init__(self, documents: Sequence[SourceDocument], excerpts: Sequence[Excerpt]) -> None:
        self._filenames = {document.document_id: document.filename for document in documents}
        self.by_id = {excerpt.id: excerpt for excerpt in excerpts}

    def shown(self, excerpt: Excerpt) -> ShownPassage:
        place = excerpt.model_dump(include=set(Place.model_fields))
        return ShownPassage(
            id=excerpt.id,
            place=Place(**place, filename=self._filename(excerpt)),
            text=excerpt.text,
            score=max(excerpt.scores.values(), default=None),
            linked_by=excerpt.linked_by,
        )

    def citations(self, *readings: Reading) -> Iterator[tuple[ClaimRef, Citation]]:
        for reading in readings:
            if excerpt := self.by_id.get(reading.excerpt_id):
                for claim in reading.claims:
                    yield (
                        ClaimRef(excerpt_id=excerpt.id, claim_id=claim.id),
                        cited(claim, excerpt.document_id, self._filename(excerpt), excerpt.section),
                    )

    def words(self, excerpt: Excerpt) -> str:
        return f"{self._filename(excerpt)} {excerpt.text}"

    def _filename(self, excerpt: Excerpt) -> str:
        return self._filenames.get(excerpt.document_id, excerpt.document_id)


def hits(found: Found) -> HitsExhibit:
    """A back end may give a whole document with a hit, which the list does not need."""
    lean = {"hits": {"__all__": {"content"}}}
    without: dict[str, Any] = {"queries": {"__all__": {**lean, "backends": {"__all__": lean}}}}
    return HitsExhibit(found=Found.model_validate(found.model_dump(exclude=without)))


def documents(ingested: Ingested, window: Window) -> DocumentsExhibit:
    passages = Passages(ingested.documents, ingested.excerpts)
    shown, paging = window.on(ingested.excerpts, passages.words)
    return DocumentsExhibit(
        cards=ingested.cards, passages=list(map(passages.shown, shown)), paging=paging
    )


def claims(extracted: Extracted, passages: Passages, window: Window) -> ClaimsExhibit:
    read = [
        (passages.by_id[reading.excerpt_id], reading)
        for reading in extracted.readings
        if reading.excerpt_id in passages.by_id
    ]
    page, paging = window.on(read, lambda pair: passages.words(pair[0]))
    shown = []
    for excerpt, reading in page:
        shown.append(passages.shown(excerpt))
        shown[-1].facts = [quoted(citation) for _, citation in passages.citations(reading)]
    return ClaimsExhibit(claim_count=extracted.volume, passages=shown, paging=paging)


def atlas(graph: GraphDelta, merged: Merged) -> Atlas:
    """An entity's theme is the loop that found it, and its facts are those of its edges."""
    known = merged.knowledge
    found = Passages(known.documents, known.excerpts).citations(*known.readings)
    claim_ids: dict[str, list[str]] = defaultdict(list)
    for edge in graph.edges:
        for end in (edge["source"], edge["target"]):
            claim_ids[end] += edge.get("claim_ids", ())
    nodes = [
        node | {"community_id": str(node.get("iteration", 1)), "claim_ids": claim_ids[node["id"]]}
        for node in graph.nodes
    ]
    loops = sorted({node.get("iteration", 1) for node in graph.nodes})
    themes = [GraphTheme(id=str(loop), name=f"Found in loop {loop}") for loop in loops]
    return atlas_of(nodes, graph.edges, (citation for _, citation in found), themes)


def merges(merged: Merged, window: Window) -> MergesExhibit:
    known = merged.knowledge
    by_ref = dict(Passages(known.documents, known.excerpts).citations(*known.readings))
    strongest = sorted(known.facts, key=lambda fact: (-fact.sources, -len(fact.claims)))
    facts, paging = window.on(strongest, lambda f: f"{f.subject} {f.predicate} {f.object}")
    return MergesExhibit(
        figures={
            "facts": len(known.facts),
            "new facts": merged.new_facts,
            "entities": len(known.entities),
            "passages": len(known.excerpts),
            "new passages": merged.new_passages,
        },
        merges=merged.merges,
        disputes=[
            Disagreement(
                subject=dispute.subject,
                kind=dispute.kind,
                sides=[quoted(by_ref[side]) for side in dispute.sides if side in by_ref],
            )
            for dispute in known.disputes
        ],
        facts=[
            _joined(fact, [quoted(by_ref[ref]) for ref in fact.claims if ref in by_ref])
            for fact in facts
        ],
        paging=paging,
    )


def _joined(fact: Fact, claims: list[QuotedFact]) -> JoinedFact:
    """A fact's object may be a bare entity, so the first claim's fuller words stand for it."""
    words = {"object": claims[0].object} if claims else {}
    return JoinedFact(
        **fact.model_dump(include=set(JoinedFact.model_fields)) | words,
        places=[claim.place for claim in claims],
    )
