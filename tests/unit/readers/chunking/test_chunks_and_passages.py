import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.models import (
    Block,
    DocumentStructure,
    ExtractionResult,
    PageSpan,
    Section,
    TableData,
)
from ayextractor.core.tokens import estimate_tokens
from ayextractor.readers.chunking.cuts import sentences_in
from ayextractor.readers.chunking.passages import PASSAGE_TOKENS, cut_passages
from ayextractor.readers.chunking.records import chunks_at, table_header_before
from ayextractor.readers.chunking.strategies import StructuralChunker, validate_chunks
from ayextractor.readers.chunking.structural import chunk_document
from ayextractor.readers.markers import FRAME

WORDS = "tide quay ferry Odile repaired 1,200 lantern café the of harbourmaster's".split()


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(3, 25))).capitalize() + "."


def table(rows):
    body = "".join(f"| boat {row} | {row} crowns |\n" for row in range(rows))
    return f'<<<TABLE_CONTENT id="t">>>\n| Boat | Dues |\n|---|---|\n{body}<<<END_TABLE_CONTENT>>>'


def document_of(parts, page_size=0):
    text, blocks = "", []
    for kind, words in parts:
        start = len(text)
        blocks.append(Block(kind=kind, start=start, end=start + len(words), ref=f"ref{start}"))
        text += f"{words}\n\n"
    sections = [
        Section(
            title=text[b.start : b.end], level=1, start_position=b.start, end_position=len(text)
        )
        for b in blocks
        if b.kind == "heading"
    ]
    starts = range(0, len(text), page_size) if page_size else []
    pages = [PageSpan(number=1 + at // page_size, start=at, end=at + page_size) for at in starts]
    return ExtractionResult(
        raw_text=text,
        enriched_text=text,
        blocks=blocks,
        pages=pages,
        tables=[TableData(id=b.ref, content_markdown="") for b in blocks if b.kind == "table"],
        structure=DocumentStructure(sections=sections),
    )


def part(kind, seed):
    rng = random.Random(seed)
    return {
        "heading": ("heading", sentence(rng)[:30].strip()),
        "prose": ("paragraph", " ".join(sentence(rng) for _ in range(rng.randint(1, 30)))),
        "unspaced": ("paragraph", "霧浜の港では連絡船が出発します" * rng.randint(1, 40)),
        "one word": ("paragraph", "x" * rng.randint(1, 3000)),
        "table": ("table", table(rng.randint(1, 40))),
    }[kind]


PAGE = 700
parts = st.builds(
    part, st.sampled_from(["heading", "prose", "unspaced", "one word", "table"]), st.integers(0, 99)
)
documents = st.lists(parts, min_size=1, max_size=8).map(lambda ps: document_of(ps, PAGE))


def squeezed(text):
    return "".join(text.split())


@given(documents, st.integers(20, 600), st.floats(0, 0.9))
def test_chunks_cover_the_text_keep_to_their_size_and_know_their_pages(document, size, share):
    overlap = int(size * share)
    chunks = chunk_document(document, size, overlap)
    validate_chunks(document, chunks, size - overlap)
    for chunk in chunks:
        assert 0 < estimate_tokens(chunk.content) <= size
        assert chunk.overlap_with_previous <= overlap
        first, last = chunk.byte_offset_start // PAGE, (chunk.byte_offset_end - 1) // PAGE
        assert chunk.source_pages == list(range(first + 1, last + 2))
    if not overlap:
        assert squeezed("".join(c.content for c in chunks)) == squeezed(document.enriched_text)


@given(documents, st.integers(50, 2000), st.integers(0, 30))
def test_passages_hold_the_text_once_each_inside_one_section(document, size, overlap):
    passages = cut_passages(document, chunk_document(document, size, overlap))
    left = list(FRAME.sub(lambda frame: " " * len(frame[0]), document.enriched_text))
    for passage in passages:
        assert "".join(left[passage.start : passage.end]) == passage.text
        left[passage.start : passage.end] = " " * len(passage.text)
    # The heading above a table stands in the headings of its rows.
    headings = {section.title for section in document.structure.sections}
    assert {line.strip() for line in "".join(left).splitlines()} <= {"", *headings}
    for passage in passages:
        assert passage.text == document.enriched_text[passage.start : passage.end]
        assert estimate_tokens(passage.text) <= PASSAGE_TOKENS
        assert passage.page == passage.start // PAGE + 1
        assert document.section_at(passage.start) == document.section_at(passage.end - 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_paragraph_added_near_the_start_leaves_most_chunks_as_they_were(seed):
    prose = [part("prose", seed * 1000 + number) for number in range(150)]
    before = {chunk.content for chunk in chunk_document(document_of(prose))}
    edited = [*prose[:2], part("prose", -1), *prose[2:]]
    after = {chunk.content for chunk in chunk_document(document_of(edited))}
    assert len(before) > 20
    assert len(after - before) <= 3


def test_a_sentence_does_not_end_at_an_abbreviation_that_the_parser_knows():
    sentences = ["Prof. Byrne read Art. 3 to Capt. Holt.", "Is it plan B?", "It is art.", "Yes."]
    assert sentences_in(" ".join(sentences)) == sentences


def test_chunks_begin_at_headings_where_they_can():
    rng = random.Random(1)
    sections = [
        [("heading", f"Part {n}"), *(("paragraph", sentence(rng)) for _ in range(8))]
        for n in range(6)
    ]
    chunks = chunk_document(document_of([block for s in sections for block in s]), 300)
    assert len(chunks) > 2
    assert all(chunk.content.startswith("Part ") for chunk in chunks)


def test_a_table_too_large_for_a_chunk_is_split_by_rows_under_its_header():
    document = document_of([("heading", "Dues"), ("table", table(200))])
    chunks = chunk_document(document, 300)
    assert all(chunk.content.startswith("| boat") for chunk in chunks[1:])
    assert table_header_before(document, chunks[1].byte_offset_start).startswith("| Boat | Dues |")
    assert cut_passages(document, chunks)[-1].in_context().startswith("Dues: Boat: ")


def test_the_validator_refuses_a_gap_and_a_divided_table():
    document = document_of([("paragraph", "Dues follow."), ("table", table(3))])
    end = len(document.enriched_text)
    with pytest.raises(ValueError, match="no chunk holds"):
        validate_chunks(document, chunks_at(document, [(0, 12)]), 500)
    with pytest.raises(ValueError, match="ends inside"):
        validate_chunks(document, chunks_at(document, [(0, 60), (60, end)]), 500)


async def test_the_chunker_takes_bare_text_and_keeps_marked_blocks_whole():
    text = "\n\n".join([part("prose", 1)[1], table(8), part("prose", 2)[1]])
    chunks = await StructuralChunker().chunk(text, target_size=150)
    assert len(chunks) > 2
    assert sum(table(8) in chunk.content for chunk in chunks) == 1


def test_a_wide_row_is_cut_between_cells_and_each_part_has_its_own_heads():
    lines = (
        ["Boat", *(f"day{n}" for n in range(300))],
        ["---"] * 301,
        ["Tern", *map(str, range(300))],
    )
    body = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
    document = document_of(
        [("table", f'<<<TABLE_CONTENT id="t">>>\n{body}<<<END_TABLE_CONTENT>>>')]
    )
    passages = cut_passages(document, chunk_document(document, 10_000))
    (part,) = [passage for passage in passages if "day250: 250" in passage.rows]
    assert part.rows.startswith("Boat: Tern; day")
    assert "day5 " not in part.table_header
    assert estimate_tokens(part.rows) < 1.2 * PASSAGE_TOKENS
