"""The sentences of a passage, and the words of an answer in them. A sentence is a short passage."""

import re
from collections.abc import Iterator, Sequence

from ayextractor.core.models import Citation
from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.measures import DATE, measures_in
from ayextractor.nlp.words import content_terms, words_in, words_of
from ayextractor.readers.chunking.cuts import LINE_END, SENTENCE_END, split_at

Scored = tuple[float, SearchHit]
"""A sentence, after the log-odds that it answers the question."""

_NO_STATEMENT = re.compile(r"[|:\s-]*|(?:```|~~~).*")
_NAME = r"[A-Z][\w&'’.-]*\w(?: [A-Z][\w&'’.-]*\w){0,3}"
_WORD = r"(?!(?:and|or|the|an?|that|which|then|it|to|in|is|was)\b)[a-z][\w-]+"
_SHORT_FORM = r"(?: \([^()]{1,20}\))?"
_NUMBER = r"\d[\d.]*\b(?: ?%| [a-z]{1,2}\b(?=[.,;]|$))?"


def _coordination(item: str, ends: str) -> re.Pattern[str]:
    item = f"(?:the )?{item}{_SHORT_FORM}"
    return re.compile(rf"\b{item}(?:(?:, {item}){{1,30}},?)? (?:and|&|et) {item}{ends}")


_LISTS = (
    _coordination(_NAME, r"(?! ?\d|\w)"),
    _coordination(_WORD, r"(?=[.,;]|$)"),
    _coordination(_NUMBER, ""),
)


def touches(first: SearchHit | Citation, second: SearchHit | Citation) -> bool:
    is_near = first.start < second.end and second.start < first.end
    return is_near and first.document_id == second.document_id


def sentence_spans(passage: SearchHit) -> Iterator[tuple[int, int]]:
    """In the document, without the passage's heading. A table's row is one sentence."""
    text = passage.text
    for line in split_at(LINE_END, text, 0, len(text)):
        words = text[line.start : line.end]
        if words != passage.section and not _NO_STATEMENT.fullmatch(words):
            pieces = [line] if passage.rows else split_at(SENTENCE_END, text, line.start, line.end)
            yield from ((passage.start + start, passage.start + end) for start, end, _ in pieces)


def find_words(words: str, text: str) -> tuple[int, int] | None:
    """Where a text first has these words, whatever their case, accents and punctuation."""
    wanted, own = words_of(words), list(words_in(text))
    for at in range(len(own) - len(wanted) + 1) if wanted else ():
        end = at + len(wanted)
        if own[at][0] == wanted[0] and tuple(w for w, _, _ in own[at:end]) == wanted:
            return own[at][1], own[end - 1][2]
    return None


def as_written(answer: str, text: str) -> str:
    """The text's own spelling of an answer, with the signs that the reader puts around it."""
    if (span := find_words(answer, text)) is None:
        return answer
    own = list(words_in(answer))
    before, after = answer[: own[0][1]], answer[own[-1][2] :]
    start, end = span
    start -= len(before) * text[:start].endswith(before)
    end += len(after) * text[end:].startswith(after)
    return text[start:end]


def as_spelt(answer: str, sentences: Sequence[SearchHit]) -> str:
    """The reader writes 4 for "four". This gives the first sentence's word for a bare number."""
    for text in (sentence.body for sentence in sentences) if answer.isdecimal() else ():
        for measure in measures_in(text):
            if measure.figure == int(answer) and measure.dimension != DATE:
                return (
                    answer if find_words(answer, text) else text[measure.start : measure.figure_end]
                )
    return answer


def whole_list(answer: str, text: str, alternatives: Sequence[str]) -> str:
    """The reader tends to give only a part of "A, B and C".

    One item may be all that is asked for, unless it is the first of many, or a likely other answer
    has more of them.
    """
    if (span := find_words(answer, text)) is None:
        return answer
    for found in (found for pattern in _LISTS for found in pattern.finditer(text)):
        if found.start() <= span[0] and span[1] <= found.end():
            own = share_of(found[0], answer)
            is_opening = span[0] == found.start() and "," in found[0]
            has_more = any(share_of(found[0], other) > own for other in alternatives)
            if is_opening or has_more or " and " in answer:
                return found[0]
    return answer


def overlap(first: str, second: str) -> float:
    """The F1 of two answers' terms."""
    a, b = (content_terms(each) or set(words_of(each)) for each in (first, second))
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0.0


def share_of(words: str, text: str) -> float:
    """How many of the terms of these words a text has."""
    wanted = content_terms(words)
    return len(wanted & content_terms(text)) / len(wanted) if wanted else 0.0
