"""Passages: spans that are short enough to embed whole, each inside one section and one chunk."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, Chunk, ExtractionResult, Passage, Section
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.passages import LABEL_CHARACTERS
from ayextractor.readers.chunking.cuts import Piece, cut, packed
from ayextractor.readers.chunking.table_passages import TablePassages
from ayextractor.readers.markers import FRAME
from ayextractor.readers.tables import tables_in

PASSAGE_TOKENS = 200
MOST_CHAPTERS = 20
FRAMED = ("table", "image")


def cut_passages(document: ExtractionResult, chunks: Sequence[Chunk]) -> list[Passage]:
    chunk_map, layout = ChunkMap(chunks), Layout(document)
    pieces = (
        (chunk.id, piece)
        for position, chunk in enumerate(chunks)
        for piece in layout.pieces(*chunk_map.own_span(position))
    )
    return [
        layout.passage(f"passage_{number:04}", chunk_id, piece.start, piece.end)
        for number, (chunk_id, piece) in enumerate(pieces, 1)
    ]


def located(document: ExtractionResult, passages: Iterable[Passage]) -> list[Passage]:
    """Give bare spans, and the passages of format 1, their headings and their tables' heads."""
    passages = list(passages)
    if any(passage.headings or passage.rows for passage in passages):
        return passages
    layout = Layout(document)
    return [layout.passage(p.id, p.chunk_id, p.start, p.end) for p in passages]


def in_context(document: ExtractionResult, passage: Passage) -> str:
    """The text to embed. The rows of a large table have none: keyword search finds them.

    The title comes last. In front, it makes all of a document's vectors alike.
    """
    if is_data(document, passage):
        return ""
    if not (title := title_of(document)):
        return passage.in_context()
    own = passage.model_copy(update={"headings": [h for h in passage.headings if h != title]})
    return f"{own.in_context()} ({title[:LABEL_CHARACTERS]})"


def is_data(document: ExtractionResult, passage: Passage) -> bool:
    return any(b.zone == "data" for b in document.blocks_between(passage.start, passage.end))


def title_of(document: ExtractionResult) -> str:
    """The title, unless it is only the first of a run of headings, as in a glossary."""
    sections = document.structure.sections
    if not sections or sections[0].title != document.title:
        return document.title
    level = sections[0].level
    peers = (section for section in sections if section.level <= level)
    is_one_of_many = any(islice(peers, MOST_CHAPTERS if level == 1 else 1, None))
    return "" if is_one_of_many else document.title


class Layout:
    """A document's headings and tables, worked out once for all its passages."""

    def __init__(self, document: ExtractionResult) -> None:
        self._document, self._text = document, document.enriched_text
        self._paths = list(_heading_paths(document.structure.sections))
        tables = tables_in(document, document.blocks)
        self._tables = {table.block.start: TablePassages(table) for table in tables}

    def pieces(self, start: int, end: int) -> Iterator[Piece]:
        def part_of(block: Block) -> object:
            section = self._document.section_at(block.start)
            return section, block.zone, block.start if block.kind in FRAMED else None

        blocks = self._document.blocks_between(start, end)
        groups = [list(group) for _, group in groupby(blocks, part_of)]
        for group, following in zip_longest(groups, groups[1:]):
            leads_to_table = following and following[0].start in self._tables
            if group[0].kind in FRAMED:
                yield from self._framed(group[0], start, end)
            # The rows of a table carry the heading above it.
            elif not (leads_to_table and [block.kind for block in group] == ["heading"]):
                yield from self._prose(group, start, end)

    def passage(self, id: str, chunk_id: str, start: int, end: int) -> Passage:
        """A span of format 1 may run across a frame. That is blanked, so that offsets stay true."""
        document, text = self._document, self._text[start:end]
        blocks = document.blocks_between(start, end)
        if any(block.kind in FRAMED for block in blocks):
            text = FRAME.sub(lambda frame: " " * len(frame[0]), text)
        start, text = start + len(text) - len(text.lstrip()), text.strip()
        at = section_position(document.structure.sections, start)
        headings = [] if at is None else self._paths[at]
        table = self._tables.get(blocks[0].start) if len(blocks) == 1 else None
        return Passage(
            id=id,
            chunk_id=chunk_id,
            start=start,
            end=start + len(text),
            text=text,
            section=headings[-1] if headings else None,
            page=document.page_at(start),
            headings=headings,
            **(table.describe(start, start + len(text)) if table else {}),
        )

    def _prose(self, blocks: Sequence[Block], start: int, end: int) -> Iterator[Piece]:
        spans = [(block.start, block.end) for block in blocks]
        # A heading is cut together with the block after it, so that it is no passage by itself.
        if len(blocks) > 1 and blocks[0].kind == "heading":
            spans[:2] = [(blocks[0].start, blocks[1].end)]
        parts = (
            piece
            for first, last in spans
            for piece in cut(self._text, max(first, start), min(last, end), PASSAGE_TOKENS)
        )
        return packed(parts, PASSAGE_TOKENS)

    def _framed(self, block: Block, start: int, end: int) -> Iterable[Piece]:
        """What stands between the first and the last line of a table's or a picture's block."""
        start = max(start, self._text.find("\n", block.start, block.end) + 1, block.start)
        end = min(end, max(self._text.rfind("\n", block.start, block.end), start))
        if table := self._tables.get(block.start):
            return table.pieces(start, end, PASSAGE_TOKENS)
        return cut(self._text, start, end, PASSAGE_TOKENS)


def _heading_paths(sections: Sequence[Section]) -> Iterator[list[str]]:
    path: list[Section] = []
    for section in sections:
        path = [*(each for each in path if each.level < section.level), section]
        yield [each.title for each in path]
