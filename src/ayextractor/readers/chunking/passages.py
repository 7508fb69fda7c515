"""Passages: spans that are short enough to embed whole, each inside one section and one chunk."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, Chunk, ExtractionResult, Passage, Section
from ayextractor.core.models.passages import rows_under_heads
from ayextractor.core.tokens import estimate_tokens
from ayextractor.readers.chunking.cuts import LINE_END, Piece, cut, packed, split_at

PASSAGE_TOKENS = 200
CAPTION_CHARACTERS = 200
MOST_CHAPTERS = 20
FRAMED = ("table", "image")
FRAME = re.compile(r"^<<<(?:END_)?(?:TABLE|IMAGE)_CONTENT.*>>>$", re.MULTILINE)


def cut_passages(document: ExtractionResult, chunks: Sequence[Chunk]) -> list[Passage]:
    chunk_map = ChunkMap(chunks)
    pieces = (
        (chunk.id, piece)
        for position, chunk in enumerate(chunks)
        for piece in _pieces(document, *chunk_map.own_span(position))
    )
    return located(
        document,
        (
            Passage(id=f"passage_{number:04}", chunk_id=chunk_id, start=start, end=end, text="")
            for number, (chunk_id, (start, end, _)) in enumerate(pieces, 1)
        ),
    )


def located(document: ExtractionResult, passages: Iterable[Passage]) -> list[Passage]:
    """Give spans their text, page, headings and table header.

    Passages of format 1 may run across a frame. That is blanked, so that offsets stay true.
    """
    sections = document.structure.sections
    paths = list(_heading_paths(sections))
    done = []
    for passage in passages:
        blocks = document.blocks_between(passage.start, passage.end)
        text = document.enriched_text[passage.start : passage.end]
        if any(block.kind in FRAMED for block in blocks):
            text = FRAME.sub(lambda frame: " " * len(frame[0]), text)
        start = passage.start + len(text) - len(text.lstrip())
        after = bisect_right(sections, start, key=lambda section: section.start_position)
        headings = paths[after - 1] if after else []
        tables = [block for block in blocks if block.kind == "table"]
        place = {
            "start": start,
            "end": start + len(text.strip()),
            "text": text.strip(),
            "page": document.page_at(start),
            "section": headings[-1] if headings else None,
            "headings": headings,
            "table_header": _header(document, tables[0]) if len(tables) == 1 else "",
            "caption": _caption(document, tables[0]) if blocks and tables == blocks else "",
        }
        done.append(passage.model_copy(update=place))
    return done


def in_context(document: ExtractionResult, passage: Passage) -> str:
    """The text to embed."""
    return passage.in_context(title_of(document))


def title_of(document: ExtractionResult) -> str:
    """Nothing where the title is only the first of a run of headings, as in a glossary."""
    sections = document.structure.sections
    if not sections or sections[0].title != document.title:
        return document.title
    first, *others = sections
    peers = sum(other.level <= first.level for other in others)
    return "" if peers > (MOST_CHAPTERS if first.level == 1 else 0) else document.title


def _heading_paths(sections: Sequence[Section]) -> Iterator[list[str]]:
    path: list[Section] = []
    for section in sections:
        path = [*(each for each in path if each.level < section.level), section]
        yield [each.title for each in path]


def _pieces(document: ExtractionResult, start: int, end: int) -> Iterator[Piece]:
    def part_of(block: Block) -> object:
        return document.section_at(block.start), block.zone, block.kind in FRAMED and block.start

    groups = [list(group) for _, group in groupby(document.blocks_between(start, end), part_of)]
    for blocks, following in zip(groups, [*groups[1:], []], strict=False):
        first = blocks[0]
        if first.kind in FRAMED:
            yield from _framed(document, first, start, end)
        # The passages of a table carry the heading above it.
        elif not (blocks == [first] and first.kind == "heading" and _is_table(following)):
            yield from _prose(document.enriched_text, blocks, start, end)


def _is_table(blocks: Sequence[Block]) -> bool:
    return bool(blocks) and blocks[0].kind == "table"


def _prose(text: str, blocks: Sequence[Block], start: int, end: int) -> Iterator[Piece]:
    spans = [(block.start, block.end) for block in blocks]
    # A heading is cut together with the block after it, so that it is no passage by itself.
    if len(blocks) > 1 and blocks[0].kind == "heading":
        spans[:2] = [(blocks[0].start, blocks[1].end)]
    parts = (
        piece
        for first, last in spans
        for piece in cut(text, max(first, start), min(last, end), PASSAGE_TOKENS)
    )
    return packed(parts, PASSAGE_TOKENS)


def _framed(document: ExtractionResult, block: Block, start: int, end: int) -> Iterator[Piece]:
    """What stands inside the frame. A row costs what it does once its cells have their heads."""
    text = document.enriched_text
    header = _header(document, block) if block.kind == "table" else ""
    parts = []
    for line in split_at(LINE_END, text, max(block.start, start), min(block.end, end)):
        words = text[line.start : line.end]
        if FRAME.fullmatch(words):
            continue
        if header:
            is_head = words == header or not words.strip("|-: ")
            words = "" if is_head else " ".join(rows_under_heads(header, words))
        if (tokens := estimate_tokens(words)) > PASSAGE_TOKENS:
            parts += cut(text, line.start, line.end, PASSAGE_TOKENS)
        else:
            parts.append(line._replace(tokens=tokens))
    return packed(parts, PASSAGE_TOKENS)


def _header(document: ExtractionResult, table: Block) -> str:
    text = document.enriched_text
    start = text.find("\n|", table.start, table.end) + 1
    return text[start : text.find("\n", start, table.end)] if start else ""


def _caption(document: ExtractionResult, table: Block) -> str:
    at = bisect_left(document.blocks, table.start, key=lambda block: block.start)
    before, after = document.blocks[max(at - 1, 0) : at], document.blocks[at + 1 : at + 2]
    for block in (block for block in (*before, *after) if block.kind == "caption"):
        return document.enriched_text[block.start : block.end][:CAPTION_CHARACTERS]
    for block in (block for block in before if block.kind == "paragraph"):
        words = document.enriched_text[block.start : block.end]
        return (
            words
            if len(words) <= CAPTION_CHARACTERS
            else words[-CAPTION_CHARACTERS:].partition(" ")[2]
        )
    return ""
