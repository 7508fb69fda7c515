"""Which words stand in quotation marks, and so are not the document's own."""

from collections.abc import Iterator
from itertools import groupby

from ayextractor.nlp.subjects import speaker_after
from ayextractor.nlp.syntax import Sentence, Token

_OPENING = ("“", "«", "``")
_CLOSING = ("”", "»", "''")
_SINGLE = ("'", "‘", "’")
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
            elif token.text in _SINGLE and (opens := _opens(token)) is not None:
                inside = opens
            elif inside:
                quoted.add(token)
        if quoted:
            quoted.difference_update(speaker_after(token) for token in sentence.tokens)
    return quoted


def _opens(mark: Token) -> bool | None:
    """Whether a single quotation mark opens or closes speech. None for an apostrophe or a term."""
    before = mark.word_before
    following = mark.sentence.between(mark.end, mark.end + 1)
    if before[-1:].isalnum():
        return None
    return following.isalpha()
