import zipfile
from pathlib import Path

import pytest

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.equations import with_plain_fractions
from ayextractor.readers.office.anydoc_reader import read_office
from ayextractor.readers.reading import ReadOptions
from tests.documents import document, docx, outline, texts, word_part
from tests.office_files import (
    SLIDE_NAMESPACES,
    chart,
    compound_file,
    links,
    odf,
    odf_part,
    pptx,
    shape,
    slide,
)

SAVED = zipfile.Path(Path(__file__).parents[2] / "data/formatted.zip")
LANDINGS = chart("Landings", ["Kelby", "Oxlow"], {"Cod": [12, 0], "Hake": [4.4000000000000004, 7]})
LANDINGS_TABLE = "|  | Cod | Hake |\n| --- | --- | --- |\n| Kelby | 12 | 4.4 |\n| Oxlow |  | 7 |"
CHART_LINK = f'<a:graphicData {SLIDE_NAMESPACES}><c:chart r:id="chart"/></a:graphicData>'


def pages(result):
    return {p.number: result.enriched_text[p.start : p.end].strip() for p in result.pages}


def test_each_slide_is_a_page_under_its_own_title_with_its_notes():
    notes = {
        "ppt/slides/_rels/slide3.xml.rels": links(notesSlide="../notes.xml"),
        "ppt/notes.xml": slide(shape("Thank the crew.", "body") + shape("1", "sldNum"), "notes"),
    }
    slides = [shape("The quay floods.") + shape("Risks", "title"), "", shape("Dues rise.")]
    result = document(pptx(slides, notes), "a.txt")
    assert pages(result) == {
        1: "Risks\n\nThe quay floods.\n\nSpeaker notes: Thank the crew.",
        2: "",
        3: "Slide 3\n\nDues rise.",
    }
    assert result.title == "Risks"


def test_slides_count_towards_the_page_limit():
    deck = pptx([shape(f"Point {number}.") for number in range(3)])
    with pytest.raises(DocumentTooLarge, match="3 pages"):
        document(deck, max_pages=2)
    assert document(deck, max_pages=2, oversize="truncate").skipped_sections == ["page 3"]


def test_a_chart_gives_its_values_on_a_slide_and_in_word():
    frame = f"<p:graphicFrame><a:graphic>{CHART_LINK}</a:graphic></p:graphicFrame>"
    linked = links(chart="/chart.xml")
    deck = pptx([frame], {"ppt/slides/_rels/slide1.xml.rels": linked, "chart.xml": LANDINGS})
    body = f"<w:p><w:r><w:drawing>{CHART_LINK}</w:drawing></w:r></w:p>"
    report = docx(body, {"word/_rels/document.xml.rels": linked, "chart.xml": LANDINGS})
    for content in (deck, report):
        (table,) = document(content).tables
        assert (table.caption, table.content_markdown) == ("Chart: Landings", LANDINGS_TABLE)


def test_a_charts_dates_and_percentages_are_not_bare_numbers():
    part = chart("Share", [45355], {"Cod": [0.125]}, "m/d/yyyy", "0.0%")
    members = {"word/_rels/document.xml.rels": links(chart="c.xml"), "word/c.xml": part}
    result = document(docx(f"<w:p>{CHART_LINK}</w:p>", members))
    assert "| 2024-03-04 | 12.5% |" in result.enriched_text


def test_an_open_document_slide_has_its_page_and_its_chart():
    def frame(text, kind="outline"):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{kind}">{box}</draw:frame>'

    rows = "".join(
        "<table:table-row>"
        + "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row)
        + "</table:table-row>"
        for row in (["", "Cod"], ["Kelby", "12"])
    )
    drawn = odf_part(f"<office:body><office:chart>{rows}</office:chart></office:body>")
    notes = frame("Speak up.", "notes") + frame("7", "page-number")
    body = (
        f"<draw:page>{frame('Tides')}<presentation:notes>{notes}</presentation:notes></draw:page>"
        '<draw:page><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>'
        f"{frame('Catch', 'title')}</draw:page>"
    )
    first, second = pages(
        document(odf("presentation", body, members={"Object 1/content.xml": drawn}))
    ).values()
    assert first == "Slide 1\n\nTides\n\nSpeaker notes: Speak up."
    assert second.startswith("Catch") and "| Kelby | 12 |" in second


def test_open_document_text_keeps_its_notes_comments_and_header():
    body = (
        '<text:h text:outline-level="2">Dues</text:h><text:p>Dues are 74<office:annotation>'
        "<dc:creator>Ilse</dc:creator><text:p>Now 88.</text:p></office:annotation> euros."
        '<text:note text:id="a"><text:note-body><text:p>A year.</text:p></text:note-body>'
        "</text:note></text:p>"
    )
    header = "<text:p>Rule H-7, page <text:page-number>1</text:page-number></text:p>"
    master = f"<style:master-page><style:header>{header}</style:header></style:master-page>"
    result = document(odf("text", body, members={"styles.xml": odf_part(master, "styles")}))
    assert texts(result) == [
        "Page header: Rule H-7",
        "Dues",
        "Dues are 74 euros.",
        "A year.",
        "Comment by Ilse: Now 88.",
    ]
    assert outline(result) == [(2, "Dues")]


@pytest.mark.parametrize(
    "content",
    [
        rb"{\rtf1\uc0 It holds 10{\super\insrsid7 3} litres.\par}",
        pptx(
            [
                shape(
                    '<a:r><a:t>It holds 10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>3</a:t>'
                    "</a:r><a:r><a:t> litres.</a:t></a:r>"
                )
            ]
        ),
        odf(
            "text",
            '<text:p>It holds 10<text:span text:style-name="T">3</text:span> litres.</text:p>',
            '<style:style style:name="T"><style:text-properties style:text-position="super 58%"/>'
            "</style:style>",
        ),
        rb"{\rtf1 It holds 10{\super\loch \u51\'3f} {\v about }litres.\par}",
        odf(
            "text",
            '<text:p>It holds 10<text:span text:style-name="T">3</text:span> '
            '<text:span text:style-name="H">about </text:span>litres.</text:p>',
            '<style:style style:name="T" style:parent-style-name="Power"/><style:style '
            'style:name="H"><style:text-properties text:display="none"/></style:style>',
            {
                "styles.xml": odf_part(
                    '<office:styles><style:style style:name="Power"><style:text-properties '
                    'style:text-position="33% 58%"/></style:style></office:styles>',
                    "document-styles",
                )
            },
        ),
    ],
    ids=["rtf", "pptx", "odt", "escaped rtf with hidden text", "odt with named and hidden styles"],
)
def test_a_raised_digit_does_not_join_its_number(content):
    assert texts(document(content))[-1] == "It holds 10³ litres."


@pytest.mark.parametrize("kind", ["doc", "rtf", "ppt", "pptx"])
def test_files_saved_by_an_office_program_keep_their_numbers(kind):
    elements = read_office((SAVED / f"tank.{kind}").read_bytes(), kind, ReadOptions()).elements
    text = with_plain_fractions(" ".join(element.all_text for element in elements))
    assert "10³ litres of CO2 on the 4th" in text and "About 2⁸ hours" in text
    assert "Pier 12 and dock 14 leak 5 × 10⁻⁶ m²" in text  # 12 is in italics, and 14 in bold.
    assert "2 3/4 inch at 101₂" in text
    if kind in ("doc", "rtf"):  # Struck out, deleted with changes tracked, hidden, an italic style.
        assert "The fee is 50 euros. Notice is 60 days. 1999" in text


@pytest.mark.parametrize("name", ["form.doc", "form.odt"])
def test_a_saved_form_keeps_its_symbols_and_its_ticks(name):
    result = document((SAVED / name).read_bytes(), name)
    assert texts(result) == ["Dose 5 μg at −4.", "☒ Agreed ☐ Refused"]


def test_a_clause_keeps_its_number_after_a_paragraph_that_has_none():
    text = " ".join(texts(document((SAVED / "clauses.odt").read_bytes(), "a.odt")))
    assert "paragraph. 7.2 Interest is due: (a) at" in text and "8.1 The cap" in text
    assert "Pay in: dollars" in text


def test_a_word_file_gives_its_imported_pages_its_diagrams_and_its_choices():
    body = (
        '<w:altChunk r:id="page"/><w:p><w:r><w:t>Pay in </w:t><w:fldChar><w:ffData><w:ddList>'
        '<w:result w:val="1"/><w:listEntry w:val="yen"/><w:listEntry w:val="euros"/></w:ddList>'
        '</w:ffData></w:fldChar><w:relIds r:dm="shapes"/></w:r></w:p>'
    )
    parts = {
        "word/_rels/document.xml.rels": links(page="page.mht", shapes="shapes.xml"),
        "word/page.mht": "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>The tide turns.",
        "word/shapes.xml": "<model><t><p><r><t>Orla Finch</t></r></p></t></model>",
    }
    assert texts(document(docx(body, parts))) == ["The tide turns.", "Pay in euros", "Orla Finch"]


SYMBOLS = {
    "rtf": rb"{\rtf1{\fonttbl{\f3\fcharset2 Symbol;}}{\f3 \'b3}5 {\field{\*\fldinst SYMBOL 109 \\f"
    rb' "Symbol"}{\fldrslt}}g at \u-4051?4 {\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1'
    rb"\ffres25\ffdefres1}}}{\fldrslt}} Yes\par}",
    "html": b'<p><font face="Symbol">&#179;</font>5 <span style="font-family:Symbol">m</span>g at '
    b'<font face="Symbol">&#xF02D;</font>4 <font face="Wingdings">&#254;</font> Yes',
    "docx": docx(
        '<w:p><w:r><w:t xml:space="preserve">≥5 μg at </w:t><w:sym w:font="Symbol" w:char="F02D"/>'
        "<w:t>4 ☒ Yes</w:t></w:r></w:p>"
    ),
}


@pytest.mark.parametrize("kind", SYMBOLS)
def test_symbol_fonts_keep_units_and_signs(kind):
    assert texts(document(SYMBOLS[kind], f"a.{kind}")) == ["≥5 μg at −4 ☒ Yes"]


def test_a_fraction_of_raised_and_lowered_digits_keeps_its_value():
    content = rb"{\rtf1 Cut 2{\super 3}/{\sub 4} inch of CO{\sub 2} pipe on the 4{\super th}.\par}"
    assert texts(document(content)) == ["Cut 2 3/4 inch of CO2 pipe on the 4th."]


def test_rich_text_gives_its_bold_heading_its_accents_and_its_table():
    row = rb"\trowd\cellx1\cellx2\intbl %b\cell %b\cell\row "
    content = rb"{\rtf1\ansi\ansicpg1252\pard\b Staff\b0\par In\'e8s leads.\par "
    result = document(content + row % (b"Name", b"Age") + row % (b"Ana", b"41") + b"}", "a.doc")
    assert outline(result) == [(1, "Staff")]
    assert "Inès leads." in texts(result) and "| Ana | 41 |" in result.enriched_text


def words(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def test_a_word_comment_is_marked_and_follows_its_paragraph():
    call = '<w:r><w:commentReference w:id="5"/></w:r></w:p>'
    said = f'<w:comment w:id="5" w:author="Ilse">{words("Now 88.")}</w:comment>'
    body = words("Dues are 74.").replace("</w:p>", call) + words("Pay in May.")
    result = document(docx(body, {"word/comments.xml": word_part("comments", said)}))
    assert texts(result) == ["Dues are 74.", "Comment by Ilse: Now 88.", "Pay in May."]


def test_word_gives_what_only_a_shown_header_or_footer_says():
    number = '<w:fldSimple w:instr=" PAGE "><w:r><w:t>3</w:t></w:r></w:fldSimple></w:p>'
    parts = {
        "header1": words("Harbour dues") + words("Revision 6"),
        "header2": words("A first page that is switched off"),
        "footer1": words("Owner: Ana | Page ").replace("</w:p>", number),
    }
    section = (
        '<w:sectPr><w:headerReference r:id="header1"/><w:footerReference r:id="footer1"/>'
        '<w:headerReference w:type="first" r:id="header2"/></w:sectPr>'
    )
    members = {f"word/{name}.xml": word_part("hdr", inner) for name, inner in parts.items()}
    members["word/_rels/document.xml.rels"] = links(**{name: f"{name}.xml" for name in parts})
    result = document(docx(words("The harbour dues rise.") + section * 2, members))
    assert texts(result) == [
        "Page header: Revision 6",
        "The harbour dues rise.",
        "Page footer: Owner: Ana",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pptx([shape("Tides")])[:-40], "damaged"),
        (pptx([shape("Tides"), "<p:sp>"]), "damaged"),
        (pptx([]), "no slides"),
        (rb"{\rtf1 The quay flo", "cut short"),
        (odf("text", "", members={"META-INF/manifest.xml": "<m:encryption-data/>"}), "encrypted"),
        (compound_file({"EncryptedPackage": b"1234"}), "encrypted"),
        (compound_file({"WordDocument": b"\xdc\xa5\x68\0"}), "Word 95"),
        (compound_file({"WordDocument": b"\xec\xa5\xc1\0"})[:1100], "damaged"),
        (odf("graphics", "", members={"META-INF/manifest.xml": "<m/>"}), "drawing"),
    ],
    ids=range(9),
)
def test_a_protected_or_damaged_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        document(content, "a.odt")


def test_a_presentation_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(DocumentTooLarge, match="MAX_ARCHIVE_SIZE_MB"):
        document(pptx([shape("Tides")], {"pad": bytes(2_000_000)}), max_archive_mb=1)
