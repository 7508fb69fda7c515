"""Answers that code works out from a whole table, of which a reader would see only some rows."""

from collections.abc import Iterable, Iterator, Sequence

from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.words import content_terms
from ayextractor.readers.tables import tables_in
from ayextractor.research.answering.sources import Sources
from ayextractor.research.tables.computing import compute
from ayextractor.research.tables.question import TableQuestion
from ayextractor.research.tables.results import Computed
from ayextractor.research.tables.vocabulary import OPERATORS, RANKS

FEW_TABLES = 4
"""In a document with no more, each table is tried, whether or not the search has hit it."""


def computed_in(
    sources: Sources, question: str, passages: Sequence[SearchHit]
) -> list[tuple[Computed, list[SearchHit]]]:
    """Each different result with its rows, the best-ranked table's first."""
    results: dict[str, tuple[Computed, list[SearchHit]]] = {}
    for id, result in _results(sources, question, passages):
        rows = [sources.texts[id].span("", each.start, each.end) for each in result.evidence]
        results.setdefault(result.short_answer, (result, rows))
    return list(results.values())


def _results(
    sources: Sources, question: str, passages: Sequence[SearchHit]
) -> Iterator[tuple[str, Computed]]:
    for id in dict.fromkeys(passage.document_id for passage in passages):
        text = sources.texts[id]
        document = text.document
        hit = (passage for passage in passages if passage.document_id == id)
        blocks = [block for each in hit for block in document.blocks_between(each.start, each.end)]
        blocks += document.blocks if 0 < len(document.tables) <= FEW_TABLES else []
        for table in tables_in(document, dict.fromkeys(blocks)):
            if result := compute(question, table, text.origin.filename):
                yield id, result


def needs_all_rows(question: str, row: SearchHit) -> bool:
    """Whether a question ranks or adds up, and this row of a table does not itself say so."""
    asked, said = (
        {each.meaning for each in TableQuestion(text).phrases(OPERATORS)}
        for text in (question, row.text_in_context)
    )
    return bool(row.rows and (asked - said) & {*RANKS, "sum", "average", "median"})


def is_one_of_several(question: str, row: SearchHit, read: Iterable[SearchHit]) -> bool:
    """Whether another row of the same table has all that this one has of the question."""
    asked = content_terms(question) & content_terms(row.rows)
    others = (s for s in read if s.id == row.id and s.start != row.start)
    return bool(row.rows) and any(asked <= content_terms(other.rows) for other in others)
