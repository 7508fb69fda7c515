"""Chunking strategies by name, and the check that any strategy's chunks must pass."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models import Block, Chunk, DocumentStructure, ExtractionResult
from ayextractor.core.models.documents import BlockKind
from ayextractor.core.tokens import estimate_tokens
from ayextractor.readers.chunking.records import chunks_at
from ayextractor.readers.chunking.semantic import Embed, chunk_by_meaning
from ayextractor.readers.chunking.structural import chunk_document

SEMANTIC = "semantic"
PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?!\n))*")
PLACE = (
    "content_type",
    "embedded_images",
    "embedded_tables",
    "source_pages",
    "source_sections",
    "primary_language",
    "secondary_languages",
    "is_multilingual",
)
MARKED_KINDS: dict[str, BlockKind] = {"<<<TABLE_CONTENT ": "table", "<<<IMAGE_CONTENT ": "image"}


class BaseChunker(ABC):
    @property
    @abstractmethod
    def strategy_name(self) -> str: ...

    @abstractmethod
    async def chunk(
        self,
        text: str,
        structure: DocumentStructure | None = None,
        target_size: int = 2000,
        overlap: int = 0,
    ) -> list[Chunk]:
        """Cut a text into chunks of at most `target_size` tokens."""

    async def chunk_document(
        self, document: ExtractionResult, target_size: int, overlap: int
    ) -> list[Chunk]:
        """What the pipeline calls. Override it to make use of blocks and pages."""
        chunks = await self.chunk(document.enriched_text, document.structure, target_size, overlap)
        spans = [(chunk.byte_offset_start, chunk.byte_offset_end) for chunk in chunks]
        # Only the document knows the pages, sections and languages of a span.
        return [
            chunk.model_copy(update={name: getattr(placed, name) for name in PLACE})
            for chunk, placed in zip(chunks, chunks_at(document, spans), strict=True)
        ]


class StructuralChunker(BaseChunker):
    """Works on a document's blocks, and finds them itself in a bare text."""

    strategy_name = "structural"

    async def chunk(
        self,
        text: str,
        structure: DocumentStructure | None = None,
        target_size: int = 2000,
        overlap: int = 0,
    ) -> list[Chunk]:
        document = _as_document(text, structure or DocumentStructure())
        return await self.chunk_document(document, target_size, overlap)

    async def chunk_document(
        self, document: ExtractionResult, target_size: int, overlap: int
    ) -> list[Chunk]:
        return await asyncio.to_thread(chunk_document, document, target_size, overlap)


class SemanticChunker(StructuralChunker):
    strategy_name = SEMANTIC

    def __init__(self, embed: Embed) -> None:
        self._embed = embed

    async def chunk_document(
        self, document: ExtractionResult, target_size: int, overlap: int
    ) -> list[Chunk]:
        return await chunk_by_meaning(document, self._embed, target_size, overlap)


_CHUNKERS: dict[str, Callable[[Embed], BaseChunker]] = {
    "structural": lambda embed: StructuralChunker(),
    SEMANTIC: SemanticChunker,
}
_BUILT_IN = frozenset(_CHUNKERS)


def register_chunker(chunker: BaseChunker) -> None:
    """Let CHUNKING_STRATEGY name the chunker's `strategy_name`."""
    name = chunker.strategy_name
    if name in _BUILT_IN:
        raise ConfigurationError(f"the strategy name {name!r} is taken", fix="choose another")
    _CHUNKERS[name] = lambda embed: chunker


def check_strategy(strategy: str) -> None:
    if strategy not in _CHUNKERS:
        raise ConfigurationError(
            f"there is no CHUNKING_STRATEGY {strategy!r}", fix=f"use {' or '.join(_CHUNKERS)}"
        )


def chunker_named(strategy: str, embed: Embed) -> BaseChunker:
    check_strategy(strategy)
    return _CHUNKERS[strategy](embed)


def chunks_from_spans(text: str, spans: Sequence[tuple[int, int]], overlap: int = 0) -> list[Chunk]:
    """The chunks for spans of a text, for a strategy that only decides where to cut."""
    return chunks_at(_as_document(text, DocumentStructure()), spans, overlap)


def validate_chunks(document: ExtractionResult, chunks: Sequence[Chunk], size: int) -> None:
    """Raise unless the chunks cover the text in order and divide no table or image that fits."""
    text = document.enriched_text
    covered = 0
    for chunk in chunks:
        start, end = chunk.byte_offset_start, chunk.byte_offset_end
        if end <= covered or text[covered:start].strip() or text[start:end] != chunk.content:
            raise ValueError(f"{chunk.id} does not continue the text at offset {covered}")
        for block in document.blocks_between(end - 1, end):
            divided = block.kind in ("table", "image") and start <= block.start and end < block.end
            if divided and estimate_tokens(text[block.start : block.end]) <= size:
                raise ValueError(f"{chunk.id} ends inside {block.ref}")
        covered = end
    if text[covered:].strip():
        raise ValueError(f"no chunk holds the text after offset {covered}")


def _as_document(text: str, structure: DocumentStructure) -> ExtractionResult:
    headings = {section.start_position for section in structure.sections}
    blocks = []
    for match in PARAGRAPH.finditer(text):
        plain: BlockKind = "heading" if match.start() in headings else "paragraph"
        kind = next((k for mark, k in MARKED_KINDS.items() if match[0].startswith(mark)), plain)
        blocks.append(Block(kind=kind, start=match.start(), end=match.end()))
    return ExtractionResult(raw_text=text, enriched_text=text, structure=structure, blocks=blocks)
