"""The library's entities and claims as tables."""

from collections.abc import Iterator, Sequence

from ayextractor.core.hashing import typed_id
from ayextractor.core.spreadsheets import csv_pieces
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.corpus_reader import claims_where, entities_of, statements_where
from ayextractor.library.database import column
from ayextractor.library.labels import labelled, namesake_labels

ENTITY_COLUMNS = "id name type aliases topic mentions documents confidence filenames profile"
CLAIM_COLUMNS = (
    "document_id id subject predicate object negated modality qualifiers confidence origin"
    " source_id relation_type target_id filename section page start end quote"
)
BETWEEN = " | "

Row = Sequence[object]


def csv_tables(graph: CorpusGraph, *, hide_pruned: bool = False) -> dict[str, Iterator[bytes]]:
    """By file name."""
    return {
        "entities.csv": csv_pieces(_entities(graph, hide_pruned)),
        "claims.csv": csv_pieces(_claims(graph, hide_pruned)),
    }


def _entities(graph: CorpusGraph, hide_pruned: bool) -> Iterator[Row]:
    yield ENTITY_COLUMNS.split()
    labels = namesake_labels(graph.db)
    for node in graph.entities(hide_pruned=hide_pruned):
        sources = labelled(node.source_documents, labels)
        yield [
            *(node.id, node.canonical_name, node.entity_type, BETWEEN.join(node.aliases)),
            *(node.taxonomy_path, node.occurrence_count, len(node.document_ids), node.confidence),
            BETWEEN.join(dict.fromkeys(source.filename for source in sources)),
            node.profile_text,
        ]


def _claims(graph: CorpusGraph, hide_pruned: bool) -> Iterator[Row]:
    """Every claim, also one that is no edge, in the order of its document."""
    yield CLAIM_COLUMNS.split()
    db, query = graph.db, "SELECT document_id FROM facets WHERE kind = 'filename' ORDER BY value, 1"
    labels = namesake_labels(db)
    for document_id in column(db, query):
        claims = list(claims_where(db, document_id, "1"))
        subjects = entities_of(db, document_id, (each.subject for each in claims))
        stated = statements_where(
            db, "s.document_id = ? AND a.entity_id != b.entity_id", document_id
        )
        edges = {
            key: said.key
            for said in sorted(stated, key=lambda s: s.key)
            for key in said.edge.claim_ids
        }
        for cited, subject, *_ in claims:
            claim, evidence, edge = cited.claim, cited.claim.evidence, edges.get(cited.claim.id)
            ends = edge[:3] if edge else (None if subject is None else subjects[subject], "", "")
            if hide_pruned and (
                graph.count("nodes", "pruned AND id = ?", ends[0])
                or (edge and graph.count("edges", "pruned AND id = ?", typed_id("edge", *edge)))
            ):
                continue
            yield [
                *(document_id, claim.id, claim.subject, claim.predicate, claim.object),
                *(claim.negated, claim.modality, BETWEEN.join(claim.qualifiers.values())),
                *(claim.confidence, claim.origin, *ends),
                *(labels.get(document_id, cited.filename), cited.section),
                *(evidence.page, evidence.start, evidence.end, evidence.quote),
            ]
