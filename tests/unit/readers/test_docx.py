import pytest

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.office.docx import read_docx
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.references import find_references
from tests.documents import WORD_NAMESPACES, document, docx, outline, png, texts, word_part, zipped


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    inner = "".join(part if part.startswith("<") else run(part) for part in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def styled(style, text):
    return paragraph(text, properties=f'<w:pStyle w:val="{style}"/>')


def row(*cells, properties=""):
    inner = "".join(
        f"<w:tc>{cell if cell.startswith('<') else paragraph(cell)}</w:tc>" for cell in cells
    )
    return f"<w:tr><w:trPr>{properties}</w:trPr>{inner}</w:tr>"


def field(mark):
    return f'<w:r><w:fldChar w:fldCharType="{mark}"/></w:r>'


def read(body, members=None, **limits):
    return document(docx(body, members), "a.docx", **limits)


def test_tracked_changes_are_accepted_across_paragraphs_and_rows():
    joined = paragraph("The lease runs ", properties="<w:rPr><w:del/></w:rPr>") + paragraph(
        f"<w:moveFrom>{run('never ')}</w:moveFrom>", f"<w:ins>{run('twelve years.')}</w:ins>"
    )
    rows = row("Boat", "Dues") + row("Gone", "1", properties="<w:del/>") + row("Tern", "2")
    result = read(f"{joined}<w:tbl>{rows}</w:tbl>")
    assert texts(result)[0] == "The lease runs twelve years."
    assert result.tables[0].content_markdown.endswith("--- |\n| Tern | 2 |")


def test_a_field_gives_its_result_and_hidden_text_nothing():
    inner = field("begin") + field("separate") + run("code") + field("end")
    body = paragraph(
        "See ",
        field("begin"),
        inner,
        field("separate"),
        "the map",
        field("end"),
        run("!", "<w:vanish/>"),
    )
    assert texts(read(body)) == ["See the map"]


def test_a_field_that_never_ends_hides_only_its_paragraph():
    assert texts(read(paragraph(field("begin"), "code") + paragraph("It floods."))) == [
        "It floods."
    ]


def test_a_text_box_stored_twice_follows_its_paragraph_once():
    box = f"<w:txbxContent>{paragraph('Mind the step.')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph(
        "The quay ", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "floods."
    )
    assert texts(read(body)) == ["The quay floods.", "Mind the step."]


def test_footnotes_and_endnotes_follow_their_calls_even_from_a_cell():
    note, end = (
        '<w:r><w:footnoteReference w:id="7"/></w:r>',
        '<w:r><w:endnoteReference w:id="7"/></w:r>',
    )
    notes = {
        f"word/{kind}s.xml": word_part(
            f"{kind}s",
            f'<w:{kind} w:id="7">{paragraph(f"A {kind}.")}</w:{kind}>'
            f'<w:{kind} w:id="8">{paragraph("Never called.")}</w:{kind}>',
        )
        for kind in ("footnote", "endnote")
    }
    table = f"<w:tbl>{row('Boat', 'Dues')}{row('Tern', paragraph('2', end))}</w:tbl>"
    result = read(paragraph("The  quay", note, " floods.") + table, notes)
    assert [block.kind for block in result.blocks] == ["paragraph", "footnote", "table", "footnote"]
    first, second = result.structure.footnotes
    assert (first.id, first.position, second.content) == ("1", len("The quay"), "A endnote.")


def test_headings_come_from_outline_levels_through_inherited_styles():
    styles = word_part(
        "styles",
        '<w:style w:styleId="Kop"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
        '<w:style w:styleId="Eigen"><w:basedOn w:val="Kop"/></w:style>'
        '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
        '<w:style w:styleId="Plat"><w:basedOn w:val="Kop"/>'
        '<w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>',
    )
    body = "".join(styled(name, name) for name in ("1", "Eigen", "Loop", "Plat"))
    body += paragraph("Direct", properties='<w:outlineLvl w:val="2"/>')
    assert outline(read(body, {"word/styles.xml": styles})) == [
        (1, "1"),
        (2, "Eigen"),
        (3, "Direct"),
    ]


def test_bold_lines_are_the_headings_of_a_document_without_styles():
    body = paragraph(run("Dues", "<w:b/>")) + paragraph(run("Pay", "<w:b/>"), " at the office")
    assert outline(read(body)) == [(1, "Dues")]


def test_pictures_past_the_limit_are_left_out_with_a_warning():
    links = "".join(f'<Relationship Id="r{n}" Target="media/{n}.png"/>' for n in range(3))
    members = {f"word/media/{n}.png": png(100 + n) for n in range(3)}
    members["word/_rels/document.xml.rels"] = f"<R>{links}</R>"
    drawings = (f'<w:r><w:drawing><a:blip r:embed="r{n}"/></w:drawing></w:r>' for n in range(3))

    reading = read_docx(docx(paragraph(*drawings), members), ReadOptions(max_figures=2))

    assert sum(bool(element.image) for element in reading.elements) == 2
    assert "first 2 of 3 figures" in reading.warnings[0]


def test_a_picture_has_its_alternative_text_and_caption():
    drawing = (
        '<w:r><w:drawing><a:docPr descr="Bars by month"/><a:blip r:embed="r1"/></w:drawing></w:r>'
    )
    members = {
        "word/_rels/document.xml.rels": '<R><Relationship Id="r1" Target="media/a.png"/></R>',
        "word/media/a.png": png(),
    }
    result = read(paragraph(drawing) + paragraph("Figure 1: Chart of dues"), members)
    assert texts(result)[0].split("\n") == [
        '<<<IMAGE_CONTENT id="img_001" type="chart" source="document">>>',
        "Description: Bars by month",
        "<<<END_IMAGE_CONTENT>>>",
    ]


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden", encoding="utf-8")
    xml = (
        f'<!DOCTYPE d [<!ENTITY a "grown"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
        f"<w:document {WORD_NAMESPACES}>{paragraph('Tide', '&a;', '&b;')}</w:document>"
    )
    assert texts(document(zipped({"word/document.xml": xml}), "a.docx")) == ["Tide"]


@pytest.mark.parametrize("depth", [120, 400])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(DocumentTooLarge, match="nest"):
        read("<w:sdt>" * depth + paragraph("deep") + "</w:sdt>" * depth)


def test_broken_markup_is_called_damaged():
    with pytest.raises(UnreadableDocument, match="damaged"):
        read("<w:p>")


def level(depth, pattern, format="decimal", start=1, extra=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{format}"/>'
        f'{extra}<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def numbering(*levels):
    """Lists 1 and 2 share the levels, and list 2 starts again."""
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    inner = (
        f'<w:abstractNum w:abstractNumId="7">{"".join(levels)}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="7"/>{restart}</w:num>'
    )
    return {"word/numbering.xml": word_part("numbering", inner)}


def item(text, depth=0, list_id=1, outline='<w:outlineLvl w:val="0"/>'):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, properties=place + outline)


def test_headings_get_their_automatic_numbers_and_can_be_referred_to():
    styles = "".join(
        f'<w:style w:styleId="H{n}"><w:name w:val="heading {n}"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        for n in (1, 2)
    )
    members = numbering(
        level(0, "%1", extra='<w:pStyle w:val="H1"/>'),
        level(1, "%1.%2", extra='<w:pStyle w:val="H2"/>'),
    ) | {"word/styles.xml": word_part("styles", styles)}
    headings = [("H1", "Quays"), ("H2", "North"), ("H1", "Boats"), ("H2", "Dues")]
    body = "".join(styled(*heading) + paragraph("It floods.") for heading in headings)

    result = read(body + paragraph("For the fees, see section 2.1."), members)

    assert outline(result) == [(1, "1 Quays"), (2, "1.1 North"), (1, "2 Boats"), (2, "2.1 Dues")]
    assert [reference.target for reference in find_references(result)] == ["2.1 Dues"]


def test_heading_numbers_go_on_restart_and_take_their_format():
    members = numbering(
        level(0, "%1.", "upperRoman", start=49),
        level(1, "(%2)", "lowerLetter"),
        level(2, "o", "bullet"),
    )
    body = item("Rope") + item("Hemp", 1) + item("Dry", 2) + item("Tar") + item("Oil", list_id=2)
    expected = ["XLIX. Rope", "(a) Hemp", "Dry", "L. Tar", "I. Oil", "II. Wax", "Salt"]
    assert texts(read(body + item("Wax", 0, 2) + item("Salt", 0, 0), members)) == expected


def test_a_list_item_keeps_its_automatic_number():
    body = item("Rope is dear.", outline="") + item("Tar")
    assert texts(read(body, numbering(level(0, "%1.")))) == ["1. Rope is dear.", "2. Tar"]


def test_a_character_of_the_symbol_font_is_kept():
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    assert texts(read(paragraph("Add 5 ", micro, "g."))) == ["Add 5 μg."]
