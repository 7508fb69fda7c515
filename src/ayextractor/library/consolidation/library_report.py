"""The library's report.html: the page of a document, for all documents laid end to end."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from ayextractor.core.files import write_atomically
from ayextractor.core.models import CitedClaim, Claim, Evidence, Mention, Section, Theme
from ayextractor.core.models.graph import Edge, Entity, Graph
from ayextractor.core.wording import listed
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.corpus_reader import MEMBERS, claims_by_id
from ayextractor.library.database import AMONG, column
from ayextractor.library.findings import TNode
from ayextractor.library.labels import labelled, namesake_labels

MAX_ENTITIES = 3000
MAX_CLAIMS = 30_000
MAX_CONTRADICTIONS = 100
MIN_CLAIMS_PER_ITEM, MAX_CLAIMS_PER_ITEM = 3, 100
MAX_EDGES = 15_000
NAMED = 6

ClaimKey = tuple[str, str]
Shown = TypeVar("Shown", Entity, Edge)


def write_report(graph: CorpusGraph, path: Path) -> None:
    from ayextractor.report.page import render_report

    most = None if graph.count("claims") <= MAX_CLAIMS else MAX_CLAIMS_PER_ITEM
    holders: list[tuple[Entity | Edge, list[ClaimKey]]] = []

    def shown(item: Shown) -> Shown:
        """Without the fields that grow with the library. Its claims are recorded by document."""
        keys = [(s.document_id, key) for s in item.source_documents[:most] for key in s.claim_ids]
        holders.append((lean := item.model_copy(update={"source_documents": []}), keys[:most]))
        return lean

    nodes, edges = list(map(shown, graph.entities(MAX_ENTITIES))), []
    shared = [node.canonical_name for node in nodes if node.corroboration > 1 and node.proper]
    domains = graph.domains()
    domain_of = {key: topic.id for topic in domains for key in topic.classified_cnodes}
    for node in nodes:
        node.community_id = domain_of.get(node.id)
    for edge, literal in graph.edges(MAX_EDGES, among=[node.id for node in nodes]):
        edges.append(shown(edge))
        nodes += [shown(literal)] if literal else []
    cited, labels = _limited([keys for _, keys in holders]), namesake_labels(graph.db)
    keys = sorted({key for group in cited for key in group})
    claims, sections = _laid_end_to_end(
        labelled(each, labels)
        for document_id, own in groupby(keys, key=lambda key: key[0])
        for each in claims_by_id(graph.db, document_id, (claim_id for _, claim_id in own))
    )
    for (holder, _), own in zip(holders, cited, strict=True):
        holder.claim_ids = [claims[key].id for key in own]
    languages = column(graph.db, "SELECT DISTINCT json_extract(data, '$.language') FROM documents")
    page = render_report(
        title="Library",
        filename=path.parent.resolve().name,
        language=languages[0] if len(languages) == 1 else "und",
        summary=_summary(graph, shared),
        themes=[_theme(graph, topic) for topic in domains],
        graph=Graph(nodes=nodes, edges=edges),
        claims=list(claims.values()),
        sections=sections,
        warnings=_cuts(graph),
        facts={
            "documents": f"{len(graph.sources):,}",
            "sources": f"{len(set(graph.sources.values())):,}",
            "claims": f"{graph.count('claims'):,}",
        },
        contradictions=labelled(graph.contradictions[:MAX_CONTRADICTIONS], labels),
        unchecked=graph.unchecked,
    )
    write_atomically(path, page)


def _limited(groups: list[list[ClaimKey]]) -> list[list[ClaimKey]]:
    """Shorten the longest lists until the page can hold all their claims."""
    limit = max(map(len, groups), default=0)
    while limit > MIN_CLAIMS_PER_ITEM and len({k for g in groups for k in g[:limit]}) > MAX_CLAIMS:
        limit //= 2
    return [group[:limit] for group in groups]


def _laid_end_to_end(
    citations: Iterable[CitedClaim],
) -> tuple[dict[ClaimKey, Claim], list[Section]]:
    """The claims as if of one text, whose sections are named after file and heading."""
    by_document = defaultdict(list)
    for citation in citations:
        by_document[citation.filename, citation.document_id].append(citation)
    claims: dict[ClaimKey, Claim] = {}
    sections: list[Section] = []
    offset = 0
    for _, own in sorted(by_document.items()):
        for citation in sorted(own, key=lambda c: (c.claim.evidence.start, c.claim.id)):
            claim = claims[citation.document_id, citation.claim.id] = _moved(citation.claim, offset)
            title = " › ".join(filter(None, (citation.filename, citation.section)))
            if not sections or sections[-1].title != title:
                at = claim.evidence.start
                sections.append(Section(title=title, level=1, start_position=at, end_position=at))
        offset += max(citation.claim.evidence.end for citation in own)
    return claims, sections


def _moved(claim: Claim, offset: int) -> Claim:
    def move(span: Evidence | Mention | None) -> Evidence | Mention | None:
        if span is None:
            return None
        return span.model_copy(update={"start": span.start + offset, "end": span.end + offset})

    spans = {name: move(getattr(claim, name)) for name in ("subject_entity", "object_entity")}
    own_id = f"{offset}/{claim.id}"
    return claim.model_copy(update={"id": own_id, "evidence": move(claim.evidence), **spans})


def _summary(graph: CorpusGraph, shared: Sequence[str]) -> str:
    titles = column(graph.db, "SELECT json_extract(data, '$.title') FROM documents ORDER BY 1")
    if not titles:
        return "The library has no documents."
    paragraphs = [f"The library holds {_some([f'“{title}”' for title in titles])}."]
    if shared:
        paragraphs.append(f"The names that tie its sources together are {_some(shared)}.")
    return "\n\n".join(paragraphs)


def _theme(graph: CorpusGraph, topic: TNode) -> Theme:
    query = (
        f"SELECT value FROM {MEMBERS} JOIN facets USING (document_id) WHERE +kind = 'filename'"
        f" AND entity_id {AMONG} GROUP BY value ORDER BY sum(salience) DESC, value"
    )
    return Theme(
        name=topic.canonical_name,
        description=f"From {_some(column(graph.db, query, json.dumps(topic.classified_cnodes)))}.",
        relevance_score=round(len(topic.classified_cnodes) / graph.count("nodes"), 4),
        community_id=topic.id,
    )


def _some(names: Sequence[str]) -> str:
    rest = [f"{len(names) - NAMED:,} more"] * (len(names) > NAMED)
    return listed([*names[:NAMED], *rest])


def _cuts(graph: CorpusGraph) -> list[str]:
    limits = (
        ("entities", graph.count("nodes"), MAX_ENTITIES),
        ("claims", graph.count("claims"), MAX_CLAIMS),
        ("contradictions", len(graph.contradictions), MAX_CONTRADICTIONS),
    )
    return [
        f"This page shows only some of the {count:,} {name}; `ayextractor export` has them all."
        for name, count, limit in limits
        if count > limit
    ]
