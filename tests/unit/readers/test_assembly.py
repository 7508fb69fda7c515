import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.core.models import ImageAnalysis
from ayextractor.core.tokens import estimate_tokens
from ayextractor.readers.assembly import assemble
from ayextractor.readers.language import detect_language
from ayextractor.readers.reading import Element, NoteCall, PageBreak, RawDocument, ReadOptions
from tests.documents import assembled, document, png, texts

ENGLISH = "The ferry leaves the harbour every morning and returns before the evening tide. " * 5
FRENCH = "Le bateau quitte le port tous les matins et revient avant la marée du soir. " * 5

awkward_text = (
    st.text(st.sampled_from("ab é\n\r\t\0\xad\u0301\ufeff|港.#"), max_size=20) | st.text()
)


@st.composite
def paged_elements(draw):
    """Elements in which the word "p3" stands only on page 3."""
    elements, page = [], 1
    for _ in range(draw(st.integers(1, 8))):
        page += draw(st.integers(0, 2))
        kind = draw(st.sampled_from(["heading", "paragraph", "footnote", "code", "table"]))
        text = f"{draw(awkward_text).replace('p', '')} p{page} "
        fields = {"page": page, "level": draw(st.integers(1, 3)), "note_id": "1"}
        if kind == "paragraph" and draw(st.booleans()):
            page += 1
            fields["page_breaks"] = [PageBreak(offset=len(text), page=page)]
            fields["note_calls"] = [NoteCall(offset=len(text) - 1, note_id="1")]
            text += f"p{page}"
        elements.append(Element(kind=kind, text=text, rows=[[text, "x"]], **fields))
    return elements


@given(paged_elements())
def test_blocks_tile_a_clean_text(elements):
    result = assembled(elements)
    text = result.enriched_text
    assert "\n\n".join(texts(result)) == text
    assert len(result.blocks) == len(elements)
    assert unicodedata.is_normalized("NFC", text)
    assert not set(text) & set("\r\0\xad\ufeff")
    assert all("\n" not in line for line in texts(result, kind="paragraph"))


@given(paged_elements())
def test_every_word_maps_back_to_its_page(elements):
    result = assembled(elements)
    text = result.enriched_text
    assert (result.pages[0].start, result.pages[-1].end) == (0, len(text))
    assert all(before.end == after.start for before, after in pairwise(result.pages))
    for page in {element.page for element in elements} | {span.number for span in result.pages}:
        for offset in range(len(text)):
            word = text[offset : offset + 4].split()
            if word and word[0] == f"p{page}" and text[offset] == "p":
                assert result.page_at(offset) == page


@given(paged_elements())
def test_sections_start_at_their_titles_and_nest(elements):
    result = assembled(elements)
    sections = result.structure.sections
    assert [section.title for section in sections] == texts(result, kind="heading")
    for section in sections:
        inside = result.enriched_text[section.start_position : section.end_position]
        assert inside.startswith(section.title)
    for outer, following in pairwise(sections):
        assert (following.start_position < outer.end_position) == (following.level > outer.level)


@given(awkward_text, st.sampled_from(["a.txt", "a.md", "a.html"]))
def test_any_text_is_read_or_refused_by_name(text, filename):
    try:
        result = document(text.encode("utf-8", "ignore"), filename)
    except UnreadableDocument:
        return
    assert "\n\n".join(texts(result)) == result.enriched_text


@given(paged_elements(), st.sampled_from(["truncate", "sample"]), st.integers(60, 200))
def test_a_shortened_document_keeps_to_the_limit(elements, oversize, limit):
    long = [Element(kind="paragraph", text=ENGLISH * 4, page=1), *elements]
    result = assembled(long, oversize=oversize, max_tokens=limit)
    assert limit / 2 < estimate_tokens(result.enriched_text) <= limit
    assert result.skipped_sections


def chapters(count):
    return "\n\n".join(f"# Day {number}\n\n{ENGLISH}" for number in range(1, count + 1))


@pytest.mark.parametrize("count", [20, 400])
def test_a_document_over_the_token_limit_is_refused(count):
    with pytest.raises(DocumentTooLarge, match="MAX_DOCUMENT_TOKENS"):
        document(chapters(count), "a.md", max_tokens=800)


def test_truncating_keeps_the_beginning_and_names_the_rest():
    whole = document(chapters(20), "a.md")
    result = document(chapters(20), "a.md", max_tokens=800, oversize="truncate")
    assert whole.enriched_text.startswith(result.enriched_text)
    assert (result.truncated, result.skipped_sections[-1]) == (True, "Day 20")


def test_sampling_keeps_both_ends_and_the_middle():
    result = document(chapters(21), "a.md", max_tokens=800, oversize="sample")
    kept = texts(result, kind="heading")
    assert {"Day 1", "Day 11", "Day 21"} < set(kept)
    assert result.sampled
    assert len(kept) + len(result.skipped_sections) == 21


def test_a_long_table_is_cut_between_rows():
    table = Element(kind="table", rows=[["Boat", "Dues"], *([f"b{n}", "3"] for n in range(500))])
    result = assembled([table], oversize="truncate", max_tokens=600)
    assert all(table.content_markdown.startswith("| Boat | Dues |") for table in result.tables)
    assert "| b0 | 3 |" in result.enriched_text


def test_skipped_pages_are_reported():
    elements = [Element(kind="paragraph", text="Tide.", page=page) for page in (1, 5)]
    reading = RawDocument(format="pdf", elements=elements, skipped_pages=[2, 3, 4, 6])
    result = assemble(reading, [], ReadOptions(oversize="sample"))
    assert (result.sampled, result.skipped_sections) == (True, ["pages 2-4", "page 6"])
    assert [span.number for span in result.pages] == [1, 5]


def test_notes_that_share_a_label_go_to_their_own_calls():
    call = [NoteCall(offset=4, note_id="1")]
    elements = [
        element
        for name in ("Quay", "Ramp")
        for element in (
            Element(kind="paragraph", text=name, note_calls=call),
            Element(kind="paragraph", text="Then."),
            Element(kind="footnote", text=f"On the {name}.", note_id="1"),
        )
    ]
    result = assembled(elements)
    assert texts(result) == ["Quay", "On the Quay.", "Then.", "Ramp", "On the Ramp.", "Then."]
    assert len({note.id for note in result.structure.footnotes}) == 2


def test_a_picture_without_words_is_no_text():
    with pytest.raises(UnreadableDocument, match="no text"):
        assembled([Element(kind="image", image=png())])


def test_a_table_that_a_model_read_from_a_picture_is_a_table():
    markdown = "| Boat | Dues |\n| --- | --- |\n| Tern | 3 |"
    analysis = ImageAnalysis(id="img_001", type="table_image", description=markdown, generated=True)
    reading = RawDocument(format="pdf", elements=[Element(kind="image", page=5)])
    result = assemble(reading, [analysis], ReadOptions())
    assert result.enriched_text.startswith(
        '<<<TABLE_CONTENT id="img_001" source="page_5" origin="image">>>'
    )
    assert result.tables[0].content_markdown == markdown


def test_the_apparatus_of_a_paper_stays_outside_its_body():
    result = document(
        "# Tides\n\nOdile Varnack, Tobin Quarrel\n\nSkerrow University\n\n"
        f"## Abstract\n\n{ENGLISH * 25}\n\n© 2020 Skerrow Press. All rights reserved.\n\n"
        "## Acknowledgements\n\nWe thank the pilots.\n\n"
        "## Funding\n\nThe trust paid.\n\n## 7. References\n\n- Brimm, Y. (2019). Moorings.\n\n"
        "## Appendix A: Data\n\n### Gauges\n\nThere are two.\n\n"
        "## Index\n\n- Brimm, Ysolde, 3, 7-9\n- tides, 12",
        "a.md",
    )
    structure = result.structure
    assert texts(result, zone="body") == ["Tides", "Abstract", (ENGLISH * 25).strip()]
    assert texts(result, zone="annex") == ["Appendix A: Data", "Gauges", "There are two."]
    assert [annex.title for annex in structure.annexes] == ["Appendix A: Data"]
    assert result.enriched_text[structure.bibliography_position :].startswith("7. References")
    assert structure.index_terms == ["Brimm, Ysolde", "tides"]


@pytest.mark.parametrize("title", ["Index", "References", "Contents", "Funding", "License"])
def test_a_section_is_not_apparatus_for_its_title_alone(title):
    result = document(
        f"It floods.\n\n## {title}\n\n{ENGLISH}\n\n- It is fast\n- It is small", "a.md"
    )
    assert {block.zone for block in result.blocks} == {"body"}


def test_a_contents_list_is_known_by_its_leaders():
    entries = [f"Part {name} ........ {page}" for page, name in enumerate("wxyz", 1)]
    result = assembled([Element(kind="paragraph", text=text) for text in [*entries, ENGLISH]])
    assert (texts(result, zone="toc"), result.structure.has_toc) == (entries, True)


def test_numbered_lines_under_contents_need_no_page_numbers():
    entries = ["Contents", "1 History", "1.1 Early ferries", "2 Tides"]
    result = assembled([Element(kind="paragraph", text=text) for text in [*entries, ENGLISH]])
    assert texts(result, zone="toc") == entries


def test_a_notice_that_stands_alone_is_the_body():
    assert document("Copyright 2020 Skerrow Press.").blocks[0].zone == "body"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Harbour notice", "en"),
        ("Alice met Bob.", "en"),
        ("Odile Varnack, Tobin Quarrel, Ysolde Brimm", "en"),
        ("Charles de Gaulle visited Los Angeles.", "en"),
        ("José García married Zoë Müller in São Paulo.", "en"),
        ("Ludwig van Beethoven met Johann Wolfgang von Goethe.", "en"),
        ("Giuseppe Verdi composed La Traviata, Rigoletto and Il Trovatore.", "en"),
        ("| 12 | 3.5 |\n| 14 | 7.25 |", "en"),
        ("Plot y against x.", "en"),
        ("Acme sets de facto standards.", "en"),
        ("Los Angeles hosts Acme.", "en"),
        ("Łukasz Kowalczyk sued Hans Müller. " * 12, "en"),
        ("Attendees: João dos Santos, De Beers, Société Générale, Ludwig van der Berg", "en"),
        ("Giovanni della Rovere advises Banco de España.", "en"),
        ("Renée runs a café.", "en"),
        ("sudo apt install postgresql", "en"),
        ("Marie Curie habite à Paris.", "fr"),
        ("Paris est la capitale de la France.", "fr"),
        ("LE PORT EST FERMÉ", "fr"),
        ("Le port ferme.", "fr"),
        ("Marie dirige la société.", "fr"),
        ("Marie Curie a découvert le radium.", "fr"),
        ("Der Hafen ist heute geschlossen.", "de"),
        ("El puerto cierra el viernes.", "es"),
        ("Il porto chiude venerdì.", "it"),
        ("De haven sluit op vrijdag.", "nl"),
        ("Färjan lämnar hamnen varje morgon klockan sex.", "sv"),
        ("Привет, мир", "ru"),
    ],
)
def test_a_short_text_gets_its_language(text, language):
    assert detect_language(text) == language


def test_only_a_long_passage_differs_in_language_from_its_document():
    result = document(f"{ENGLISH * 3}\n\n{FRENCH}\n\nLe port ferme.")
    assert [block.language for block in result.blocks] == ["en", "fr", "en"]


@pytest.mark.parametrize("hint", ["fr", "FR-ca", "French"])
def test_the_caller_s_language_wins(hint):
    assert document("The ferry leaves.", language=hint).language == "fr"
