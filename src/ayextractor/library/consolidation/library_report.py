"""The library's report.html: the page of a document, for all documents laid end to end."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ayextractor.core.files import write_atomically
from ayextractor.core.models import CitedClaim, Claim, Evidence, Mention, Section, Theme
from ayextractor.core.models.graph import Entity
from ayextractor.core.wording import listed
from ayextractor.library.consolidation.node_link import as_graph
from ayextractor.library.corpus import Corpus, TNode

MAX_ENTITIES = 3000
MAX_CLAIMS = 30_000
MAX_CONTRADICTIONS = 100
MIN_CLAIMS_PER_ITEM = 3
NAMED = 6

ClaimKey = tuple[str, str]


def write_report(corpus: Corpus, path: Path) -> None:
    from ayextractor.report.page import render_report

    ranked = sorted(corpus.cnodes.values(), key=lambda node: node.standing)
    shown = {node.id: node for node in ranked[:MAX_ENTITIES]}
    graph = as_graph(replace(corpus, cnodes=shown, tnodes={}))
    holders = [data for _, data in graph.nodes(data=True)]
    holders += [data for _, _, data in graph.edges(data=True)]
    cited = _limited([_claim_keys(holder) for holder in holders])
    keys = {key for group in cited for key in group}
    claims, sections = _laid_end_to_end(corpus.citations[key] for key in keys)
    for holder, own in zip(holders, cited, strict=True):
        holder["claim_ids"] = [claims[key].id for key in own]

    domains = [topic for topic in corpus.tnodes.values() if topic.parent is None]
    domains.sort(key=lambda topic: (-len(topic.classified_cnodes), topic.id))
    for topic in domains:
        for node_id in shown.keys() & topic.classified_cnodes:
            graph.nodes[node_id]["community_id"] = topic.id
    languages = {document.language for document in corpus.documents.values()}
    page = render_report(
        title="Library",
        filename=path.parent.resolve().name,
        language=languages.pop() if len(languages) == 1 else "und",
        summary=_summary(corpus, ranked),
        themes=[_theme(corpus, topic) for topic in domains],
        graph=graph,
        claims=list(claims.values()),
        sections=sections,
        warnings=_cuts(corpus),
        facts={
            "documents": f"{len(corpus.documents):,}",
            "sources": f"{len(set(corpus.sources.values())):,}",
            "claims": f"{len(corpus.citations):,}",
        },
        contradictions=corpus.contradictions[:MAX_CONTRADICTIONS],
        unchecked=corpus.unchecked,
    )
    write_atomically(path, page)


def _key(citation: CitedClaim) -> ClaimKey:
    return citation.document_id, citation.claim.id


def _claim_keys(holder: Mapping[str, Any]) -> list[ClaimKey]:
    sources = holder["source_documents"]
    return [(source["document_id"], key) for source in sources for key in source["claim_ids"]]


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
            claim = claims[_key(citation)] = _moved(citation.claim, offset)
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


def _summary(corpus: Corpus, ranked: Sequence[Entity]) -> str:
    if not corpus.documents:
        return "The library has no documents."
    titles = sorted(document.title for document in corpus.documents.values())
    paragraphs = [f"The library holds {_some([f'“{title}”' for title in titles])}."]
    if shared := [n.canonical_name for n in ranked if n.corroboration > 1 and n.proper]:
        paragraphs.append(f"The names that tie its sources together are {_some(shared)}.")
    return "\n\n".join(paragraphs)


def _theme(corpus: Corpus, topic: TNode) -> Theme:
    nodes = [corpus.cnodes[node_id] for node_id in topic.classified_cnodes]
    weights: defaultdict[str, int] = defaultdict(int)
    for source in (source for node in nodes for source in node.source_documents):
        weights[source.filename] += len(source.claim_ids)
    files = sorted(weights, key=lambda name: (-weights[name], name))
    return Theme(
        name=topic.canonical_name,
        description=f"From {_some(files)}.",
        relevance_score=round(len(nodes) / len(corpus.cnodes), 4),
        community_id=topic.id,
    )


def _some(names: Sequence[str]) -> str:
    rest = [f"{len(names) - NAMED:,} more"] * (len(names) > NAMED)
    return listed([*names[:NAMED], *rest])


def _cuts(corpus: Corpus) -> list[str]:
    limits = (
        ("entities", len(corpus.cnodes), MAX_ENTITIES),
        ("claims", len(corpus.citations), MAX_CLAIMS),
        ("contradictions", len(corpus.contradictions), MAX_CONTRADICTIONS),
    )
    return [
        f"This page shows only some of the {count:,} {name}; `ayextractor export` has them all."
        for name, count, limit in limits
        if count > limit
    ]
