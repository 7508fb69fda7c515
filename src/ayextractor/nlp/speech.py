"""Which words are spoken by someone in the text, and by whom."""

from collections.abc import Iterator
from itertools import groupby

from ayextractor.nlp.subjects import speaker_after
from ayextractor.nlp.syntax import Sentence, Token

_OPENING = ("“", "«", "``")
_CLOSING = ("”", "»", "''")
_DASHES = ("—", "–", "--")


def paragraphs(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        yield list(group)


def quoted_tokens(paragraph: list[Sentence]) -> set[Token]:
    """The tokens between quotation marks, or in a line of dialogue that a dash opens."""
    quoted = set()
    inside = paragraph[0].tokens[0].text in _DASHES
    for sentence in paragraph:
        for token in sentence.tokens:
            if token.text in _OPENING or token.text in _CLOSING:
                inside = token.text in _OPENING
            elif token.text == '"':
                inside = not inside
            elif inside:
                quoted.add(token)
        if quoted:
            quoted.difference_update(speaker_after(token, sentence) for token in sentence.tokens)
    return quoted


def speakers(paragraph: list[Sentence], quoted: set[Token]) -> Iterator[tuple[Token, Sentence]]:
    """The subjects of a paragraph's "said"."""
    for sentence in paragraph:
        for verb in sentence.tokens:
            if verb.lemma in sentence.lexicon.speech_verbs:
                before = verb.child("nsubj") if verb not in quoted else None
                if speaker := speaker_after(verb, sentence) or before:
                    yield speaker, sentence
