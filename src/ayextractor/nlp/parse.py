"""A dependency parse as plain data, and the sentences that the rules read from it.

Every language is read with one set of roles, those of the English model: a preposition heads its
noun (`prep`, `pobj`) and a copula heads its complement (`attr`, `acomp`). Tags are Penn tags.
"""

import threading
import weakref
from collections.abc import Iterator
from itertools import pairwise

from ayextractor.core.models.base import Frozen
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.repairs import repair
from ayextractor.nlp.syntax import Sentence, Token
from ayextractor.nlp.universal_dependencies import convert_dependencies

__all__ = ["Parse", "ParsedSpan", "ParsedText", "Sentence", "Token", "sentences"]

_building = threading.Lock()
_built: dict[int, list[Sentence]] = {}
"""By the identity of a parse, for as long as that lives."""


class ParsedText(Frozen):
    """One text's tokens, a column for each property. Offsets are relative to the text."""

    starts: list[int] = []
    lengths: list[int] = []
    heads: list[int] = []
    """The distance from each token to its head; zero for a root."""
    lemmas: list[str] = []
    """In lower case; empty where that is the word itself."""
    labels: str = ""
    """For each token `part of speech|tag|role|gender and number`, joined by spaces."""
    sentence_starts: list[int] = []
    entities: list[tuple[int, int, str]] = []
    """The first token, the token after the last, and the parser's label."""


class ParsedSpan(Frozen):
    start: int
    language: str
    parsed: ParsedText


class Parse(Frozen):
    """One span for each block of prose, in document order."""

    spans: list[ParsedSpan] = []


def sentences(text: str, parse: Parse) -> list[Sentence]:
    """The sentences of a document. They are cached for each parse, so must not be changed."""
    with _building:
        if id(parse) not in _built:
            _built[id(parse)] = _build(text, parse)
            weakref.finalize(parse, _built.pop, id(parse))
        return _built[id(parse)]


def _build(text: str, parse: Parse) -> list[Sentence]:
    return [
        sentence
        for paragraph, span in enumerate(parse.spans)
        for sentence in _span_sentences(text, span, paragraph)
    ]


def _span_sentences(text: str, span: ParsedSpan, paragraph: int) -> Iterator[Sentence]:
    tokens = _tokens(text, span)
    lexicon = LEXICONS[span.language]
    for first, after in pairwise([*span.parsed.sentence_starts, len(tokens)]):
        members = tokens[first:after]
        sentence = Sentence(text[members[0].start : members[-1].end], members, lexicon, paragraph)
        for index, token in enumerate(members):
            token.index, token.sentence = index, sentence
            head = index + span.parsed.heads[first + index]
            if head != index and 0 <= head < len(members):
                token.attach(members[head], token.dep)
        if lexicon.uses_ud:
            convert_dependencies(members, lexicon)
        repair(members, lexicon)
        yield sentence


def _tokens(text: str, span: ParsedSpan) -> list[Token]:
    parsed, lexicon = span.parsed, LEXICONS[span.language]
    columns = zip(parsed.starts, parsed.lengths, parsed.lemmas, parsed.labels.split(), strict=True)
    labels: dict[str, list[str]] = {}
    tokens = []
    for offset, length, lemma, label in columns:
        start = span.start + offset
        pos, tag, dep, agreement = labels.setdefault(label, label.split("|"))
        word = text[start : start + length]
        tokens.append(Token(word, start, lemma, pos, tag, dep, agreement, lexicon))
    for first, after, entity in parsed.entities:
        for token in tokens[first:after]:
            token.entity, token.entity_start = entity, tokens[first].start
    return tokens
