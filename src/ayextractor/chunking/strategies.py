"""Chunking strategies by name, and the check that any strategy's chunks must pass."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ayextractor.chunking.structural import chunk_document
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models import Block, Chunk, DocumentStructure, ExtractionResult
from ayextractor.core.models.documents import BlockKind
from ayextractor.core.tokens import estimate_tokens

PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?!\n))*")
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
        return await self.chunk(document.enriched_text, document.structure, target_size, overlap)


class StructuralChunker(BaseChunker):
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


CHUNKERS: dict[str, BaseChunker] = {"structural": StructuralChunker()}


def chunker_named(strategy: str) -> BaseChunker:
    if strategy not in CHUNKERS:
        raise ConfigurationError(
            f"there is no CHUNKING_STRATEGY {strategy!r}", fix=f"use {' or '.join(CHUNKERS)}"
        )
    return CHUNKERS[strategy]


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
