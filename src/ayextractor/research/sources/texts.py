"""A document as a research run holds it: its whole text, cut into passages."""

import asyncio
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import Block, DocumentStructure, ExtractionResult, Passage
from ayextractor.core.models.base import Frozen
from ayextractor.library.fingerprints import TextFingerprints, fingerprint_text
from ayextractor.library.stores.search_backend import passage_key
from ayextractor.pipeline.outside import Machine
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.chunking.passages import cut_passages
from ayextractor.readers.chunking.records import table_header_before
from ayextractor.readers.chunking.semantic import Embed
from ayextractor.readers.chunking.strategies import chunker_named
from ayextractor.readers.dates import date_of
from ayextractor.readers.readers import detect_format, read_source
from ayextractor.readers.source import Source
from ayextractor.research.material import DocumentCard, Excerpt


class Origin(Frozen):
    """Where a document came from."""

    kind: str
    filename: str
    path: str | None = None
    url: str | None = None
    title: str = ""
    published: date | None = None


class SourceText(Frozen):
    document_id: str
    origin: Origin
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

    @property
    def title(self) -> str:
        return self.origin.title or self.document.title or self.origin.filename

    @cached_property
    def passages(self) -> dict[str, Passage]:
        """By their ids among all documents, in the order of the text."""
        document = self.document
        return {
            passage_key(self.document_id, id): Passage(
                id=id,
                chunk_id="",
                start=start,
                end=end,
                text=document.enriched_text[start:end],
                section=section.title if (section := document.section_at(start)) else None,
                page=document.page_at(start),
            )
            for id, start, end in self.spans
        }

    def excerpt(self, key: str, *, for_summary: bool = False) -> Excerpt:
        """One sentence stands for a document among others, and several in its own summary."""
        passage = self.passages[key]
        start, end = passage.start, passage.end
        keys = [at for at in self.key_sentences[: None if for_summary else 1] if start <= at < end]
        return Excerpt(
            id=key,
            document_id=self.document_id,
            **passage.model_dump(include={"start", "end", "text", "section", "page"}),
            blocks=self._blocks(start, end),
            table_header=table_header_before(self.document, start),
            key_sentence=keys[0] if keys and not for_summary else None,
            summary_sentences=keys if for_summary else [],
        )

    def answering(self, start: int, end: int, answer: str) -> Excerpt:
        """A line or a table's row that gives the answer, whichever passage it stands in."""
        document = self.document
        return Excerpt(
            id=passage_key(self.document_id, f"at_{start}"),
            document_id=self.document_id,
            section=section.title if (section := document.section_at(start)) else None,
            page=document.page_at(start),
            start=start,
            end=end,
            text=document.enriched_text[start:end],
            blocks=self._blocks(start, end),
            table_header=table_header_before(document, start),
            answer=answer,
        )

    def _blocks(self, start: int, end: int) -> list[Block]:
        return [
            block.model_copy(update={"start": max(block.start, start), "end": min(block.end, end)})
            for block in self.document.blocks_between(start, end)
        ]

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
    origin: Origin

    @cached_property
    def sha256(self) -> str:
        return sha256_hex(self.source.content)

    @property
    def document_id(self) -> str:
        """Two sites that serve the same bytes are told apart, since their trust may differ."""
        return f"doc_{sha256_hex(f'{self.origin.url}{self.sha256}')[:16]}"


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
    lean = {
        "raw_text": "",
        "images": [],
        "tables": [],
        "structure": DocumentStructure(sections=document.structure.sections),
    }
    return SourceText(
        document_id=original.document_id,
        origin=origin.model_copy(update={"published": published}),
        format=detect_format(source),
        sha256=original.sha256,
        size_bytes=len(source.content),
        document=document.model_copy(update=lean),
        spans=[(passage.id, passage.start, passage.end) for passage in passages],
        fingerprints=await asyncio.to_thread(fingerprint_text, document),
    )
