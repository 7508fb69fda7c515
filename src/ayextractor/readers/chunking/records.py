"""The record of a chunk: its text, and where it stands in the document."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import Block, Chunk, ChunkSourceSection, ExtractionResult
from ayextractor.core.models.documents import section_position
from ayextractor.core.tokens import TOKEN, estimate_tokens

SECONDARY_LANGUAGE_TOKENS = 50
TABLE_HEADER_LINES = 3
"""The opening marker, the header row and the rule under it."""


def chunks_at(
    document: ExtractionResult, spans: Sequence[tuple[int, int]], overlap: int = 0
) -> list[Chunk]:
    """Make a chunk of each span, reaching up to `overlap` tokens back into the one before."""
    text = document.enriched_text
    ids = [None, *(f"chunk_{number:03}" for number in range(1, len(spans) + 1)), None]
    chunks = []
    for position, (own_start, end) in enumerate(spans):
        start = own_start
        if position and overlap:
            start = _overlap_start(document, spans[position - 1], overlap) or own_start
        content = text[start:end]
        blocks = document.blocks_between(start, end)
        tables = [block.ref for block in blocks if block.kind == "table" and block.ref]
        images = [block.ref for block in blocks if block.kind == "image" and block.ref]
        primary, *secondary = _languages(document, blocks, start, end)
        chunk = Chunk(
            id=ids[position + 1],
            position=position,
            preceding_chunk_id=ids[position],
            following_chunk_id=ids[position + 2],
            content=content,
            content_type="mixed" if tables or images else "text",
            embedded_images=images,
            embedded_tables=tables,
            source_pages=document.pages_between(start, end),
            source_sections=_sections(document, start, end),
            byte_offset_start=start,
            byte_offset_end=end,
            char_count=len(content),
            word_count=len(content.split()),
            token_count_est=estimate_tokens(content),
            overlap_with_previous=estimate_tokens(text[start:own_start]),
            fingerprint=f"sha256:{sha256_hex(' '.join(content.split()))}",
            primary_language=primary,
            secondary_languages=secondary,
            is_multilingual=bool(secondary),
        )
        chunks.append(chunk)
    return chunks


def table_header_before(document: ExtractionResult, start: int) -> str:
    """The header of the table that an offset stands in the middle of, to be read before it."""
    for block in document.blocks_between(start, start + 1):
        if block.kind == "table":
            lines = document.enriched_text[block.start : start].split("\n", TABLE_HEADER_LINES)
            if len(lines) > TABLE_HEADER_LINES:
                return "".join(f"{line}\n" for line in lines[1:TABLE_HEADER_LINES])
    return ""


def _overlap_start(document: ExtractionResult, span: tuple[int, int], overlap: int) -> int | None:
    """Only prose is repeated, and never the whole of the chunk before."""
    start, end = span
    for block in document.blocks_between(start, end):
        if block.kind in ("table", "image"):
            start = min(block.end, end)
    starts = [match.start() for match in TOKEN.finditer(document.enriched_text, start, end)]
    candidates = starts[1:][-overlap:]
    at_word = (at for at in candidates if document.enriched_text[at - 1].isspace())
    return next(at_word, candidates[0] if candidates else None)


def _sections(document: ExtractionResult, start: int, end: int) -> list[ChunkSourceSection]:
    sections = document.structure.sections
    first = section_position(sections, start) or 0
    last = bisect_left(sections, end, key=lambda section: section.start_position)
    return [ChunkSourceSection(title=s.title, level=s.level) for s in sections[first:last]]


def _languages(document: ExtractionResult, blocks: list[Block], start: int, end: int) -> list[str]:
    tokens: Counter[str] = Counter()
    for block in blocks:
        language = document.language if block.language == "und" else block.language
        words = document.enriched_text[max(block.start, start) : min(block.end, end)]
        tokens[language] += estimate_tokens(words)
    (primary, _), *others = tokens.most_common() or [(document.language, 0)]
    return [primary, *(code for code, count in others if count > SECONDARY_LANGUAGE_TOKENS)]
