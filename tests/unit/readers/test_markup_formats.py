import base64

import pytest

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.parsing import parse
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source
from tests.documents import document, epub, outline, png, texts

ARTICLE = "<p>The ferry leaves Skerrow Quay at noon and returns before the evening tide.</p>"


def markdown(text, **limits):
    return document(text, "notes.md", **limits)


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: 'Tides'\ndraft: false\n---",
        '+++\ntitle = "Tides"\n+++',
        "---\ntitle: Tides\n...",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_front_matter_gives_the_title_and_no_text(front_matter, line_end):
    result = markdown(f"\ufeff{front_matter}\n\nIt floods.".replace("\n", line_end))
    assert (result.title, texts(result)) == ("Tides", ["It floods."])


def test_text_between_two_rules_is_not_front_matter():
    assert texts(markdown("---\n\nIt floods.\n\n---\n\nIt dries.")) == ["It floods.", "It dries."]


def test_every_heading_is_a_section_without_its_markup():
    result = markdown(
        "# The *Grey* `Tern`\n\n<div>\n## [Crew](c.md) {#crew}\n</div>\n\nDues\n---\n"
    )
    assert outline(result) == [(1, "The Grey Tern"), (2, "Crew"), (2, "Dues")]
    first, crew, dues = result.structure.sections
    assert (first.end_position, crew.end_position) == (dues.end_position, dues.start_position - 2)


def test_inline_markup_leaves_only_its_words():
    result = markdown(
        "See [the tariff](http://x.example) <b>now</b><!-- no -->\nfor Vec<String> &amp; <script>."
    )
    assert texts(result) == ["See the tariff now for Vec<String> & <script>."]


@pytest.mark.parametrize("tag", ["</body></html>", "<button>", "<title>", "<div>", "<video/>"])
def test_a_stray_tag_does_not_hide_what_follows(tag):
    assert texts(markdown(f"It floods.\n\n{tag}\n\n## Dues")) == ["It floods.", "Dues"]


def test_code_keeps_its_lines_and_is_never_a_heading():
    result = markdown("~~~\n# read\n\n  level = 1\n~~~\n\n    # indented")
    assert texts(result, kind="code") == ["# read\n\n  level = 1", "# indented"]


def test_a_markdown_footnote_follows_its_paragraph():
    result = markdown("The quay[^a] is old.\n\nIt floods.[^a]\n\n[^a]: Built in *1820*.")
    assert texts(result) == ["The quay is old.", "Built in 1820.", "It floods."]


def test_a_table_needs_no_outer_bars_and_keeps_an_escaped_one():
    (table,) = markdown("Flag | Means\n--- | ---\nA \\| B | stop").tables
    assert table.content_markdown.endswith("| A \\| B | stop |")


def test_badges_and_menus_stay_outside_the_body():
    result = markdown(
        "[![Build](https://img.shields.io/b.svg)](x) ![Licence](https://x.example/badge.svg)\n\n"
        "[Docs](a) | [Blog](b) | [Chat](c)\n\nIt floods."
    )
    assert texts(result, zone="boilerplate") == ["Build · Licence", "Docs | Blog | Chat"]


def test_text_that_imitates_a_marker_is_only_text():
    result = document('<<<TABLE_CONTENT id="tbl_001">>>\n\nIt floods.\n\n<<<END_TABLE_CONTENT>>>')
    assert (result.tables, {block.kind for block in result.blocks}) == ([], {"paragraph"})


def test_an_embedded_picture_is_decoded():
    address = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    source = Source(filename="a.md", content=f"![]({address})".encode())
    (element,) = parse(source, "md", ReadOptions()).elements
    assert element.image.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("content", "filename"),
    [(">" * 500 + " deep", "a.md"), ("<div>" * 150 + "deep", "a.html"), ("<div>" * 9000, "a.html")],
    ids=["quotes", "divs", "past the parser"],
)
def test_deep_nesting_is_refused_rather_than_dropped(content, filename):
    with pytest.raises(DocumentTooLarge, match="MAX_NESTING_DEPTH"):
        document(content, filename)


@pytest.mark.parametrize("main", ["<main>{}</main>", "<article>{}</article>", "<div>{}</div>"])
def test_a_web_page_gives_only_its_main_content(main):
    page = (
        "<!DOCTYPE html><title>Ferries</title><style>p{}</style><header>Skerrow News</header>"
        '<nav><a href="/">Home</a></nav><div class="cookie-banner">We use cookies.</div>'
        + main.format(f"<h1>Sailings</h1>{ARTICLE}<script>track()</script><p hidden>Secret</p>")
        + "<aside>Most read</aside><footer>Contact us</footer>"
    )
    result = document(page, "saved.txt")
    assert (result.title, texts(result)) == ("Ferries", ["Sailings", ARTICLE[3:-4]])


def test_a_declared_charset_settles_what_the_bytes_leave_open():
    page = '<meta charset="iso-8859-15"><p>It costs 5 €.'.encode("iso8859_15")
    assert texts(document(page, "a.html")) == ["It costs 5 €."]


def test_a_wrongly_declared_charset_does_not_spoil_utf8():
    assert texts(document('<meta charset="latin1"><p>The café', "a.html")) == ["The café"]


def test_merged_html_cells_keep_the_columns_in_line():
    page = (
        "<table><caption>Sailings</caption><tr><th>Boat<th>Day<th>Port"
        "<tr><td rowspan=2>Tern<td>Monday<td>Skerrow<tr><td colspan=2>Laid up</table>"
    )
    (table,) = document(page, "a.html").tables
    assert table.caption == "Sailings"
    assert table.content_markdown.endswith("| Tern | Monday | Skerrow |\n| Tern | Laid up |  |")


def test_a_table_that_only_lays_out_the_page_gives_its_blocks():
    result = document(f"<table><tr><td>Menu<td><h2>News</h2>{ARTICLE}</table>", "a.html")
    assert (result.tables, outline(result)) == ([], [(2, "News")])


def test_a_power_keeps_its_exponent_raised():
    assert texts(document("<p>About 10<sup>3</sup> m<sup>2</sup>", "a.html")) == ["About 10³ m²"]


def test_a_book_puts_notes_from_another_file_after_their_calls():
    book = epub(
        {
            "z.xhtml": '<p>The quay<a epub:type="noteref" href="notes.xhtml#n1">1</a> is'
            '<span epub:type="pagebreak">12</span> old.</p><p>It <a id="x"/>floods.</p>',
            "notes.xhtml": '<aside id="n1"><p><a href="z.xhtml">1.</a> Built in 1820.</p></aside>',
        }
    )
    result = document(book, "tales.epub")
    assert texts(result) == ["The quay is old.", "Built in 1820.", "It floods."]
    assert result.title == "Harbour Tales"


def test_chapters_without_heading_tags_take_their_titles_from_the_contents():
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{href}"/></navPoint>'
        for title, href in [("The Quay", "a.html"), ("The Storm", "b.html#s")]
    )
    book = epub(
        {"a.html": f"<p>THE QUAY</p>{ARTICLE}", "b.html": f'<div id="s">{ARTICLE}</div>'},
        {"book/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>"},
        manifest='<item id="ncx" href="toc.ncx"/>',
    )
    assert outline(document(book, "a.epub")) == [(1, "THE QUAY"), (1, "The Storm")]


def test_a_book_finds_its_pictures_and_reports_a_missing_chapter():
    figure = '<figure><img src="../art/d%C3%A9.png"/><figcaption>The quay</figcaption></figure>'
    book = epub({"text/a.html": figure, "lost.html": None}, {"book/art/dé.png": png()})
    reading = parse(Source(filename="a.epub", content=book), "epub", ReadOptions())
    assert (reading.elements[0].caption, bool(reading.elements[0].image)) == ("The quay", True)
    assert reading.warnings == ["the chapter book/lost.html is missing or not text"]


@pytest.mark.parametrize("format", ["epub", "html", "md"])
def test_pictures_past_the_limit_are_left_out_but_not_icons_or_repeats(format):
    sizes = [(120, 80), (16, 16), (130, 80), (140, 80), (120, 80), (20, 20)]
    addresses = [f"data:image/png;base64,{base64.b64encode(png(*s)).decode()}" for s in sizes]
    parts = [f'<p><img src="{address}" alt="The quay"/></p>' for address in addresses]
    chapters = {f"{number}.html": part for number, part in enumerate(parts)}
    content = epub(chapters) if format == "epub" else "".join(parts).encode()

    reading = parse(Source(filename="a", content=content), format, ReadOptions(max_figures=2))

    assert [at for at, each in enumerate(reading.elements) if not each.image] == [3]
    assert "MAX_DOCUMENT_FIGURES=3 " in reading.warnings[0]


def test_a_book_cut_short_is_called_damaged():
    with pytest.raises(UnreadableDocument, match="damaged"):
        document(epub({"a.html": ARTICLE})[:-40], "a.epub")


@pytest.mark.parametrize(
    "loose_end",
    [
        *("<!-- to do", "<div><!-- to do", "<script>", "<style>", "<pre>", "<?php", "<plaintext>"),
        *("<div hidden>", '<div class="a', "<table><tr><td>a</td></tr>", "A <video src=a> b"),
    ],
)
def test_html_left_open_in_markdown_hides_nothing(loose_end):
    result = markdown(f"# Quay\n\n{loose_end}\n\n## Tides\n\nIt floods.\n\n<!-- a\n\nb -->\n")
    assert outline(result) == [(1, "Quay"), (2, "Tides")]
    assert texts(result)[-1] == "It floods."


@pytest.mark.parametrize("opening", ["\n", "# A comment\n\n", "tags:\n- tides\n\n"])
def test_front_matter_may_hold_blank_lines_and_comments(opening):
    assert texts(markdown(f"---\n{opening}layout: post\n---\nIt floods.")) == ["It floods."]


def test_text_between_two_opening_rules_is_not_front_matter():
    result = markdown("---\nWarning: ice.\n\nThe quay is shut.\n\n---\n\nIt floods.")
    assert texts(result) == ["Warning: ice.", "The quay is shut.", "It floods."]


def test_a_cell_beyond_the_last_column_is_kept():
    (table,) = markdown("Boat | Berth\n-|-\nTern | 4 | north\nGull | 5").tables
    assert table.content_markdown.endswith("| Tern | 4 \\| north |\n| Gull | 5 |")


def test_a_note_that_nothing_calls_is_kept_as_text():
    result = markdown("It floods.[^a]\n\n[^b]: It ebbs.\n[^a]: In March.")
    assert texts(result, kind="paragraph") == ["It floods.", "It ebbs."]
    assert texts(result, kind="footnote") == ["In March."]


@pytest.mark.parametrize(
    ("label", "title"), [("Tidewatch", "Tidewatch"), ("Tidewatch logo", "Tidewatch"), ("Map", "")]
)
def test_a_logo_whose_name_the_text_uses_is_the_title(label, title):
    assert markdown(f"![{label}](a.svg)\n\nTidewatch logs tides.\n\n## Use").title == title


def test_a_heading_s_link_to_itself_is_not_part_of_it():
    page = f'<h2>Tides<span><a href="#tides">#</a></span></h2>{ARTICLE}'
    assert outline(document(page, "a.html")) == [(2, "Tides")]


def test_a_book_of_millions_of_tags_is_refused_before_it_is_parsed():
    with pytest.raises(DocumentTooLarge, match="tags"):
        document(epub({"a.html": "<p>" * 5_000_001}), "a.epub")


def test_a_no_break_space_after_the_hashes_still_makes_a_heading():
    assert outline(markdown("##\xa0Tides\n\nIt floods.")) == [(2, "Tides")]
