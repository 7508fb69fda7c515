"""Cutting a span of text into pieces of bounded size, at the most natural places."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ayextractor.core.tokens import TOKEN, estimate_tokens
from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.french import FRENCH

# "art." and "Fed." also end sentences, and the parser has its own rule for "No.".
_ABBREVIATIONS = sorted((ENGLISH.abbreviations | FRENCH.abbreviations | {"No."}) - {"art.", "Fed."})
_FULL_STOP = r"\.(?<!\b[A-Z]\.)" + "".join(rf"(?<!\b{re.escape(a)})" for a in _ABBREVIATIONS)

LINE_END = re.compile(r"\n+")
SENTENCE_END = re.compile(
    rf"""(?:{_FULL_STOP}|[!?…])["'”’»)\]]{{0,3}}\s+(?![a-z])|[。！？]["”」』）]{{0,3}}\s*"""
)
CLAUSE_END = re.compile(r"[;:,]\s+|[；，、]\s*")
WORD_END = re.compile(r"\s+")
BOUNDARIES = (LINE_END, SENTENCE_END, CLAUSE_END, WORD_END)


class Piece(NamedTuple):
    start: int
    end: int
    tokens: int


def piece_of(text: str, start: int, end: int) -> Piece:
    """A span without the white space at its ends."""
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return Piece(start, start + len(words.strip()), estimate_tokens(words))


def cut(text: str, start: int, end: int, size: int) -> list[Piece]:
    """Cover a span, white space apart, with few pieces of at most `size` tokens."""
    return list(packed(_parts(text, piece_of(text, start, end), size, 0), size))


def packed(pieces: Iterable[Piece], size: int) -> Iterator[Piece]:
    """Join neighbours for as long as they fit."""
    current = None
    for piece in pieces:
        if current and current.tokens + piece.tokens <= size:
            current = Piece(current.start, piece.end, current.tokens + piece.tokens)
            continue
        if current:
            yield current
        current = piece
    if current:
        yield current


def split_at(boundary: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Piece]:
    ends = [match.end() for match in boundary.finditer(text, start, end)]
    for part_start, part_end in zip([start, *ends], [*ends, end], strict=True):
        if (piece := piece_of(text, part_start, part_end)).tokens:
            yield piece


def sentences_in(text: str) -> list[str]:
    return [text[at:to] for at, to, _ in split_at(SENTENCE_END, text, 0, len(text))]


def _parts(text: str, whole: Piece, size: int, depth: int) -> Iterator[Piece]:
    if whole.tokens <= size:
        if whole.tokens:
            yield whole
    elif depth == len(BOUNDARIES):
        yield from (Piece(*m.span(), 1) for m in TOKEN.finditer(text, whole.start, whole.end))
    else:
        for part in split_at(BOUNDARIES[depth], text, whole.start, whole.end):
            yield from _parts(text, part, size, depth + 1)
