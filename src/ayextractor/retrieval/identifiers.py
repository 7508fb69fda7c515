"""Codes and version numbers in a query, and the passages that have exactly those."""

import re
from functools import reduce
from itertools import pairwise

import numpy as np

from ayextractor.nlp.words import content_terms, terms_in
from ayextractor.retrieval.query_state import QueryState, best

TOKEN = re.compile(r"[A-Za-z\d]+(?:[-‐‑–_./][A-Za-z\d]+)*")
PART = re.compile(r"[A-Za-z]+|\d+")
JOINT = "[-‐‑–_./ ]"
MOST_OTHER_WORDS = 3
MOST_CHECKED = 200


def exact_rows(state: QueryState) -> list[int]:
    """Where a query is little more than identifiers, the passages that have all of them.

    In a longer question a code says what it is about, and the answer need not repeat it.
    """
    codes = [token for token in TOKEN.findall(state.query) if _is_identifier(token)]
    terms = {term for code in codes for term, _, _ in terms_in(code)}
    if not codes or len(content_terms(state.query) - terms) > MOST_OTHER_WORDS:
        return []
    rows = reduce(np.intersect1d, (state.index.postings(state.db, t).rows for t in terms))
    patterns = [_pattern(code) for code in codes]
    return [
        row
        for row in rows[best(state.bm25[rows], MOST_CHECKED)].tolist()
        if all(pattern.search(_text(state, row)) for pattern in patterns)
    ]


def _is_identifier(token: str) -> bool:
    """As TK-1044, v2.1, 4.12.30 or 80412, but not a year, 1.5, 21st or 30-day."""
    parts = PART.findall(token)
    numbers = [part for part in parts if part.isdigit()]
    is_lettered = bool(numbers) and (parts[0].isalpha() or token.isupper())
    return is_lettered or len(numbers) > 2 or any(len(number) > 4 for number in numbers)


def _pattern(code: str) -> re.Pattern[str]:
    """With any joint between its parts, but not as the start or the end of a longer code."""
    parts = PART.findall(code)
    joints = (JOINT + "?" * (a.isdigit() != b.isdigit()) for a, b in pairwise(parts))
    body = "".join(joint + part for joint, part in zip(["", *joints], parts, strict=True))
    start = r"(?<!\d)(?<!\d[-./])" if code[0].isdigit() else r"(?<![a-z\d])"
    return re.compile(rf"{start}{body}(?![a-z\d]|[-./]\d|(?-i:-[A-Z]+\b))", re.IGNORECASE)


def _text(state: QueryState, row: int) -> str:
    hit = state.passage(row).hit
    return hit.in_context(hit.title)
