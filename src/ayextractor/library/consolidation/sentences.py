"""The library's sentences, each with what tells its subject: its names, heading and document."""

import json
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from ayextractor.core.models import Citation, Claim, ExtractionResult, Mention
from ayextractor.core.models.graph import Entity
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import MEMBERS
from ayextractor.library.database import AMONG, column
from ayextractor.library.differences import Wording
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.run_reader import RunReader
from ayextractor.nlp.identifiers import identifiers_in
from ayextractor.nlp.name_spans import name_spans
from ayextractor.nlp.words import content_terms
from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at

HEAD_BLOCKS, HEAD_CHARACTERS = 8, 250
MAX_CHARACTERS = 1200
MAIN_MENTIONS = 5
CLAIMS_AT_ONCE = 30_000
COMMON_NAME = 200
"""A name in this many documents does not say which of them belong together."""
_BOUNDARY = re.compile(rf"{SENTENCE_END.pattern}|(?<=[a-z]{{4}}\.) +|\n(?=\||<<<)|>>>")


@dataclass(eq=False)
class SentenceSource:
    """A document, and the terms by which others may speak of it."""

    record: DocumentRecord
    title: frozenset[str]
    identity: frozenset[str]
    """Of its title, file name, identifier, parties and authors, and the lines at its head."""
    whole_titles: list[frozenset[str]]
    """Its title and its file name, where they have several terms."""
    names: Counter[frozenset[str]] = field(default_factory=Counter)

    @cached_property
    def main_names(self) -> set[frozenset[str]]:
        return {terms for terms, count in self.names.items() if count >= MAIN_MENTIONS}


@dataclass(frozen=True)
class SentenceName:
    text: str
    terms: frozenset[str]
    entity: Entity | None = None

    @property
    def is_local(self) -> bool:
        return bool(self.entity and self.entity.local)


@dataclass(eq=False)
class LibrarySentence:
    source: SentenceSource
    citation: Citation
    wording: Wording
    heading: str
    block: int
    names: list[SentenceName]
    """Without defined terms, which mean nothing outside their document."""
    claims: Sequence[Claim]

    @property
    def text(self) -> str:
        return self.wording.text

    @cached_property
    def terms(self) -> frozenset[str]:
        return content_terms(self.text).union(*(name.terms for name in self.names))

    @cached_property
    def context(self) -> frozenset[str]:
        return self.terms | content_terms(self.heading)


def reading_groups(corpus: Corpus) -> Iterator[tuple[list[str], list[str]]]:
    """Documents to check at once, each time with the others that they are read against.

    These are the English ones, since the models read no other language. Where they do not fit in
    memory together, a group is read against those that share the most rare names with it.
    """
    query = (
        "SELECT document_id, max(json_extract(data, '$.claim_count'), 1) FROM documents"
        " WHERE json_extract(data, '$.language') IN ('en', 'und')"
        " ORDER BY json_extract(data, '$.filename'), document_id"
    )
    sizes: dict[str, int] = dict(corpus.db.execute(query))
    if sum(sizes.values()) <= CLAIMS_AT_ONCE:
        yield list(sizes), []
        return
    for own in _halves(sizes, sizes):
        yield own, next(_halves((key for key in _related(corpus, own) if key in sizes), sizes), [])


def _halves(documents: Iterable[str], sizes: Mapping[str, int]) -> Iterator[list[str]]:
    group, size = list[str](), 0
    for key in documents:
        if group and size + sizes[key] > CLAIMS_AT_ONCE / 2:
            yield group
            group, size = [], 0
        group.append(key)
        size += sizes[key]
    yield group


def _related(corpus: Corpus, documents: Sequence[str]) -> list[str]:
    named = f"SELECT DISTINCT entity_id FROM {MEMBERS} WHERE document_id {AMONG} ORDER BY 1"
    naming = f"SELECT DISTINCT document_id FROM {MEMBERS} WHERE entity_id = ? LIMIT {COMMON_NAME}"
    closeness: defaultdict[str, float] = defaultdict(float)
    for entity_id in column(corpus.db, named, json.dumps(documents)):
        if len(others := column(corpus.db, naming, entity_id)) < COMMON_NAME:
            for other in others:
                closeness[other] += 1 / len(others)
    return sorted(closeness.keys() - set(documents), key=lambda key: (-closeness[key], key))


def read_sentences(root: Path, corpus: Corpus, documents: Iterable[str]) -> list[LibrarySentence]:
    named = f"SELECT entity_id FROM {MEMBERS} WHERE document_id = ? ORDER BY entity_id"
    sentences: list[LibrarySentence] = []
    for record in map(corpus.record, documents):
        own = map(corpus.brief, column(corpus.db, named, record.document_id))
        reader = RunReader(DocumentFolder(root, record.document_id).run(record.run_id))
        sentences += _sentences_of(record, reader, {name: e for e in own for name in e.names})
    return sentences


def _sentences_of(
    record: DocumentRecord, reader: RunReader, entities: Mapping[str, Entity]
) -> Iterator[LibrarySentence]:
    document = reader.document()
    text, source = document.enriched_text, _source(record, document)
    names: list[tuple[Mention, SentenceName]] = []
    for mention in sorted(reader.mentions(), key=lambda mention: mention.start):
        entity = entities.get(mention.name)
        if mention.proper:
            names.append((mention, SentenceName(mention.name, content_terms(mention.name), entity)))
    source.names.update(name.terms for _, name in names if not name.is_local)
    claims = sorted(reader.claims(), key=lambda claim: claim.evidence.end)
    name_starts, claim_ends = [m.start for m, _ in names], [c.evidence.end for c in claims]
    for block in document.blocks:
        if not (block.is_prose or (block.is_content and block.kind == "table")):
            continue
        section = document.section_at(block.start)
        heading = section.title if section and section.title != document.title else ""
        for start, end, _ in split_at(_BOUNDARY, text, block.start, block.end):
            quote = text[start:end]
            if len(quote) > MAX_CHARACTERS or quote.startswith("<<<"):
                continue
            citation = Citation.of(document, record.document_id, record.filename, start, end)
            own = names[bisect_left(name_starts, start) : bisect_left(name_starts, end)]
            stated = claims[bisect_left(claim_ends, start + 1) : bisect_left(claim_ends, end + 1)]
            wording = Wording(" ".join(quote.split()))
            said = _names_in(quote, [name for _, name in own])
            yield LibrarySentence(source, citation, wording, heading, block.start, said, stated)


def _names_in(quote: str, mentioned: Sequence[SentenceName]) -> list[SentenceName]:
    """With the codes and capitalised words that the parser missed, as in "the Ma study"."""
    known = frozenset[str]().union(*(name.terms for name in mentioned))
    written = [*identifiers_in(quote), *(quote[start:end] for start, end in name_spans(quote))]
    missed = (
        SentenceName(name, content_terms(name))
        for name in written
        if name[0].isalpha() and name[1:]
    )
    found = [*mentioned, *(name for name in missed if not name.terms <= known)]
    return list({name.text: name for name in found if name.terms and not name.is_local}.values())


def _source(record: DocumentRecord, document: ExtractionResult) -> SentenceSource:
    lines = (document.enriched_text[b.start : b.end] for b in document.blocks[:HEAD_BLOCKS])
    head = takewhile(lambda line: len(line) < HEAD_CHARACTERS and line[-1:] != ".", lines)
    own = record.identity
    titles = [content_terms(each) for each in (record.title, Path(record.filename).stem)]
    title = content_terms(own.identifier).union(*titles)
    others = content_terms(" ".join([*head, *own.parties, *own.authors]))
    return SentenceSource(record, title, title | others, [each for each in titles if len(each) > 1])
