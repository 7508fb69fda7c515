"""The places where a text cites a document of the library, by its title or its file's name."""

from collections import defaultdict
from collections.abc import Iterator

from ayextractor.core.models.base import Frozen
from ayextractor.library.document_queries import titles
from ayextractor.library.scope import CorpusScope
from ayextractor.nlp.words import ARTICLES, STOP_WORDS, words_in, words_of

TELLING_WORDS = 5
"""A title with fewer, not counting words such as "of", counts only where it has capitals."""

Words = tuple[str, ...]


class CitedDocument(Frozen):
    start: int
    end: int
    document_id: str
    filename: str
    title: str


def cited_in(scope: CorpusScope, text: str, own_title: str) -> list[CitedDocument]:
    """A title that several documents have, this one included, points at none of them."""
    names = _names(scope)
    for name in _forms(own_title):
        names.pop(name, None)
    lengths = defaultdict(set)
    for name in names:
        lengths[name[:2]].add(len(name))
    spans = list(words_in(text))
    words = [word for word, _, _ in spans]
    found: list[CitedDocument] = []
    for at, (_, start, _) in enumerate(spans):
        for length in sorted(lengths.get(tuple(words[at : at + 2]), ()), reverse=True):
            documents = names.get(tuple(words[at : at + length]), ())
            if len(documents) != 1 or at + length > len(words) or (found and start < found[-1].end):
                continue
            record, end = scope.record(*documents), spans[at + length - 1][2]
            if text[start:end] == record.filename or _reads_as_title(text[start:end]):
                about = record.model_dump(include={"document_id", "filename", "title"})
                found.append(CitedDocument(start=start, end=end, **about))
    return found


def _names(scope: CorpusScope) -> dict[Words, set[str]]:
    names = defaultdict(set)
    for document_id, title, filename in titles(scope.db):
        for name in (*_forms(title), words_of(filename)):
            if len(name) > 1:
                names[name].add(document_id)
    return names


def _forms(title: str) -> Iterator[Words]:
    """With and without its subtitle, and without an opening article."""
    for words in (words_of(title), words_of(title.partition(": ")[0])):
        yield words[1:] if words[2:] and words[0] in ARTICLES else words


def _reads_as_title(phrase: str) -> bool:
    telling = [phrase[start:end] for word, start, end in words_in(phrase) if word not in STOP_WORDS]
    capitals = sum(not word[0].islower() for word in telling)
    is_marked = capitals == len(telling) > 1 or (len(telling) > 2 and not phrase[0].islower())
    return is_marked or len(telling) >= TELLING_WORDS
