"""Codes and version numbers in a query, and the passages that have exactly those."""

from functools import reduce

import numpy as np

from ayextractor.nlp.identifiers import identifier_pattern, identifiers_in
from ayextractor.nlp.words import content_terms, terms_in
from ayextractor.retrieval.query_state import QueryState, best

MOST_OTHER_WORDS = 3
MOST_CHECKED = 200


def exact_rows(state: QueryState) -> list[int]:
    """Where a query is little more than identifiers, the passages that have all of them.

    In a longer question a code says what it is about, and the answer need not repeat it.
    """
    codes = identifiers_in(state.query)
    terms = {term for code in codes for term, _, _ in terms_in(code)}
    if not codes or len(content_terms(state.query) - terms) > MOST_OTHER_WORDS:
        return []
    rows = reduce(np.intersect1d, (state.index.postings(state.db, t).rows for t in terms))
    patterns = list(map(identifier_pattern, codes))
    return [
        row
        for row in rows[best(state.bm25[rows], MOST_CHECKED)].tolist()
        if all(pattern.search(_text(state, row)) for pattern in patterns)
    ]


def _text(state: QueryState, row: int) -> str:
    hit = state.passage(row).hit
    return hit.in_context(hit.title)
