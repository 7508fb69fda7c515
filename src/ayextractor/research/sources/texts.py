"""A document as a research run holds it: its whole text, cut into passages."""

import asyncio
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import takewhile
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import DocumentStructure, ExtractionResult, Passage
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.core.models.passages import SearchHit
from ayextractor.library.fingerprints import TextFingerprints, fingerprint_text
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.pipeline.model_effects import Machine
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.chunking.passages import Layout, cut_passages, title_of
from ayextractor.readers.chunking.semantic import Embed
from ayextractor.readers.chunking.strategies import chunker_named
from ayextractor.readers.dates import date_of
from ayextractor.readers.readers import detect_format, read_source
from ayextractor.readers.source import Source
from ayextractor.research.stage_outputs import DocumentCard

LONGEST_LIST = 30
RANK = {"score", "original_score", "reranker_score", "backend", "metadata"}


class SourceOrigin(Frozen):
    """Where a document came from."""

    kind: str
    filename: str
    path: str | None = None
    url: str | None = None
    title: str = ""
    published: date | None = None


class SourceText(Frozen):
    document_id: str
    origin: SourceOrigin
    format: str
    sha256: str
    size_bytes: int | None = None
    library_run: str | None = None
    """The analysis that it was taken from, if the library had one."""
    document: ExtractionResult
    spans: list[tuple[str, int, int]]
    """The id, start and end of each passage."""
    fingerprints: TextFingerprints
    key_sentences: list[int] = []
    """Where the sentences that an analysis took for its summary start, the best first."""
    themes: list[str] = []
    identity: DocumentIdentity = DocumentIdentity()

    @property
    def title(self) -> str:
        return self.origin.title or self.document.title or self.origin.filename

    @cached_property
    def label(self) -> str:
        """Its titles, file name, identifier, parties and date, for matching a question's names."""
        own = self.identity
        names = (self.origin.filename, self._title, own.identifier, *own.parties)
        day = self.origin.published
        return ". ".join(filter(None, (self.origin.title, *names, f"{day:%B %Y}" if day else "")))

    @cached_property
    def places(self) -> dict[str, tuple[str, int, int]]:
        """By the passages' ids among all documents, in the order of the text."""
        return {passage_key(self.document_id, span[0]): span for span in self.spans}

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return {
            key: self._layout.passage(id, "", *span) for key, (id, *span) in self.places.items()
        }

    def hit(self, key: str, found: SearchHit | None = None) -> SearchHit:
        return self.span(key, *self.places[key][1:], found)

    def span(self, id: str, start: int, end: int, found: SearchHit | None = None) -> SearchHit:
        """Any stretch of the text, as a search would give it."""
        unranked: dict[str, Any] = {"score": 0.0, "original_score": 0.0, "backend": ""}
        return SearchHit(
            **dict(self._layout.passage(id, "", start, end)),
            document_id=self.document_id,
            filename=self.origin.filename,
            title=self._title,
            **(found.model_dump(include=RANK) if found else unranked),
        )

    def excerpt(self, start: int, end: int) -> SearchHit:
        """A stretch that is read as a passage of its own, such as the sentence of a claim."""
        return self.span(passage_key(self.document_id, f"{start}-{end}"), start, end)

    def is_next(self, first: SearchHit, second: SearchHit) -> bool:
        """Whether only white space lies between two stretches of this text."""
        is_after = first.document_id == second.document_id and first.end <= second.start
        return is_after and not self.document.enriched_text[first.end : second.start].strip()

    def list_around(self, sentence: SearchHit) -> list[SearchHit]:
        """The items of the list that this sentence stands in or leads in to."""
        blocks = self.document.blocks
        at = bisect_right(blocks, sentence.start, key=lambda block: block.end)
        at += blocks[at].kind != "list_item"
        while at and blocks[at - 1].kind == "list_item":
            at -= 1
        items = takewhile(lambda block: block.kind == "list_item", blocks[at : at + LONGEST_LIST])
        return [self.span(sentence.id, block.start, block.end) for block in items]

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.document)

    @cached_property
    def _title(self) -> str:
        return title_of(self.document)

    def card(self) -> DocumentCard:
        kinds = [block.kind for block in self.document.blocks]
        return DocumentCard(
            key=self.document_id,
            title=self.title,
            kind=self.origin.kind,
            document_id=self.document_id,
            url=self.origin.url,
            size_bytes=self.size_bytes,
            pages=max((page.number for page in self.document.pages), default=None),
            tables=kinds.count("table"),
            figures=kinds.count("image"),
        )


@dataclass(frozen=True)
class Original:
    """A document's bytes, before they are read."""

    source: Source
    origin: SourceOrigin

    @cached_property
    def sha256(self) -> str:
        return sha256_hex(self.source.content)

    @property
    def document_id(self) -> str:
        """Two sites that serve the same bytes are told apart, since their trust may differ."""
        return f"doc_{sha256_hex(f'{self.origin.url}{self.sha256}')[:16]}"


def without_copies(document: ExtractionResult) -> ExtractionResult:
    """Its raw text and its tables' Markdown repeat the enriched text."""
    tables = [table.model_copy(update={"content_markdown": ""}) for table in document.tables]
    structure = DocumentStructure(sections=document.structure.sections)
    return document.model_copy(update={"raw_text": "", "tables": tables, "structure": structure})


async def read_text(original: Original, settings: Settings, embed: Embed) -> SourceText:
    """Read as an analysis with no model does, so that both count offsets in the same text."""
    source, origin = original.source, original.origin
    options = read_options(settings, Machine(settings.models_dir, settings.read_timeout_seconds))
    document = await asyncio.to_thread(read_source, source, options, settings.models_dir)
    chunks = await chunker_named(settings.chunking_strategy, embed).chunk_document(
        document, settings.chunk_target_size, settings.chunk_overlap
    )
    passages = await asyncio.to_thread(cut_passages, document, chunks)
    published = origin.published or date_of(source.content, document.enriched_text)
    return SourceText(
        document_id=original.document_id,
        origin=origin.model_copy(update={"published": published}),
        format=detect_format(source),
        sha256=original.sha256,
        size_bytes=len(source.content),
        document=without_copies(document),
        spans=[(passage.id, passage.start, passage.end) for passage in passages],
        fingerprints=await asyncio.to_thread(fingerprint_text, document),
    )
