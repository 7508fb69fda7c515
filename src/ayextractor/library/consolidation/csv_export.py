"""The library's entities and claims as tables."""

from collections.abc import Iterator

from ayextractor.core.spreadsheets import csv_file
from ayextractor.library.corpus import Corpus

ENTITY_COLUMNS = "id name type aliases topic mentions documents confidence filenames profile"
CLAIM_COLUMNS = (
    "document_id id subject predicate object negated modality qualifiers confidence origin"
    " source_id relation_type target_id filename section page start end quote"
)
BETWEEN = " | "

Row = list[object]


def csv_tables(corpus: Corpus, *, hide_pruned: bool = False) -> dict[str, bytes]:
    """By file name."""
    return {
        "entities.csv": csv_file([ENTITY_COLUMNS.split(), *_entities(corpus, hide_pruned)]),
        "claims.csv": csv_file([CLAIM_COLUMNS.split(), *_claims(corpus, hide_pruned)]),
    }


def _entities(corpus: Corpus, hide_pruned: bool) -> Iterator[Row]:
    for node in sorted(corpus.cnodes.values(), key=lambda node: node.standing):
        if not (hide_pruned and node.pruned):
            yield [
                node.id,
                node.canonical_name,
                node.entity_type,
                BETWEEN.join(node.aliases),
                node.taxonomy_path,
                node.occurrence_count,
                len(node.document_ids),
                node.confidence,
                BETWEEN.join(dict.fromkeys(source.filename for source in node.source_documents)),
                node.profile_text,
            ]


def _claims(corpus: Corpus, hide_pruned: bool) -> Iterator[Row]:
    """Every claim, also one that is no edge, in the order of its document."""
    edges = {
        (source.document_id, claim_id): edge
        for edge in corpus.xedges.values()
        for source in edge.source_documents
        for claim_id in source.claim_ids
    }
    subjects = {
        (citation.document_id, citation.claim.id): entity_id
        for entity_id, citations in corpus.said_of.items()
        for citation in citations
    }
    for citation in sorted(
        corpus.citations.values(),
        key=lambda c: (c.filename, c.document_id, c.claim.evidence.start, c.claim.id),
    ):
        claim, evidence = citation.claim, citation.claim.evidence
        key = citation.document_id, claim.id
        edge = edges.get(key)
        ends = (
            [edge.source, edge.relation_type, edge.target] if edge else [subjects.get(key), "", ""]
        )
        subject = corpus.cnodes.get(ends[0] or "")
        if hide_pruned and any(item and item.pruned for item in (edge, subject)):
            continue
        yield [
            *key,
            *(claim.subject, claim.predicate, claim.object, claim.negated, claim.modality),
            BETWEEN.join(claim.qualifiers.values()),
            *(claim.confidence, claim.origin, *ends, citation.filename, citation.section),
            *(evidence.page, evidence.start, evidence.end, evidence.quote),
        ]
