"""The titles of numbered clauses, as in "8.3. Late Fees. Customer will…", made into headings."""

import re
from dataclasses import replace

from ayextractor.readers.cleaning import DraftBlock

MIN_TITLED_CLAUSES = 3
MIN_TITLED_SHARE = 0.5
"""Of a document's numbered paragraphs. With fewer, what looks like a title is chance."""
MIN_TEXT_SHARE = 0.25
"""Numbered paragraphs of one level that hold less of the text are a list within it."""
MAX_TITLE_WORDS = 20
MAX_WORDS_IN_CAPITALS = 7
"""More are a disclaimer."""

_NUMBER = re.compile(r"(\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}\.) (?=\w)")
_TITLE = re.compile(r"[^.:!?]{2,160}(?:\.(?= [^a-z\d]| [a-z]\. )|\.?$)")
_SMALL_WORDS = {
    *("a", "an", "the", "and", "or", "and/or", "of", "to", "in", "on", "at", "by", "for", "from"),
    *("with", "without", "as", "upon", "after", "between", "under", "against", "during"),
    *("this", "these", "that", "its", "into", "per"),
    *("de", "du", "des", "la", "le", "et", "und", "der"),
}
_ABBREVIATED = re.compile(r"\b(?:[A-Z]{1,2}|[A-Z][a-z]{1,2}|Prof|Corp|al)\.$")
"""The stop after an author's initials or after "Mr" ends no title."""


def with_clause_headings(drafts: list[DraftBlock]) -> list[DraftBlock]:
    """Part each clause's title from its text, so that a citation can name the clause."""
    numbers = {
        index: number
        for index, draft in enumerate(drafts)
        if draft.kind in ("paragraph", "list_item")
        and draft.zone in ("body", "annex")
        and (number := _NUMBER.match(draft.text))
    }
    ends = {index: end for index, number in numbers.items() if (end := _title_end(number))}
    depths = {index: _depth(number) for index, number in numbers.items()}
    bare = {index for index, end in ends.items() if end == len(drafts[index].text)}
    # Titles in a row with no text between them are a plain list.
    listed = {
        index
        for index in bare
        if any(other in bare and depths[other] == depths[index] for other in (index - 1, index + 1))
    }
    titled = [
        index
        for index, end in ends.items()
        if index not in listed and not _ABBREVIATED.search(drafts[index].text, 0, end)
    ]
    if len(titled) < max(MIN_TITLED_CLAUSES, MIN_TITLED_SHARE * len(numbers)):
        return drafts
    is_nested = any(depths.values())
    share = sum(len(drafts[index].text) for index in numbers) / sum(len(d.text) for d in drafts)
    if share < MIN_TEXT_SHARE and not is_nested and len(bare - listed) < MIN_TITLED_CLAUSES:
        return drafts
    blocks: list[DraftBlock] = []
    outer_level = 0
    for index, draft in enumerate(drafts):
        if draft.kind == "heading":
            # Under "2. Methods", the clause 2.1 is one level down and not two.
            own = _NUMBER.match(draft.text) if is_nested else None
            outer_level = max(draft.level - (_depth(own) + 1 if own else 0), 0)
        if index not in ends or index in listed:
            blocks.append(draft)
            continue
        level = outer_level + 1 + depths[index]
        blocks.append(replace(draft.excerpt(0, ends[index]), kind="heading", level=level))
        if index not in bare:
            blocks.append(replace(draft.excerpt(ends[index], len(draft.text)), kind="paragraph"))
    return blocks


def _depth(number: re.Match[str]) -> int:
    return number[1].rstrip(".").count(".")


def _title_end(number: re.Match[str]) -> int | None:
    """Where the title after a clause's number ends, if a few capitalised words stand there."""
    title = _TITLE.match(number.string, number.end())
    most = MAX_WORDS_IN_CAPITALS if title and title[0].isupper() else MAX_TITLE_WORDS
    if not title or len(words := title[0].split()) > most:
        return None
    in_lower_case = (word for word in words if word[0].islower() and word not in _SMALL_WORDS)
    is_title = words[0][0].isupper() and not words[-1][0].islower() and not any(in_lower_case)
    return title.end() if is_title else None
