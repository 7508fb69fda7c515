import pytest

from ayextractor.readers.readers import DEFAULT_MODELS_DIR, read_source
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source
from tests import documents
from tests.unit.readers.pdf.sheets import Sheet, prose, wrapped

CLAUSES = [
    ("1.", "The Lease", prose(3, 1)),
    ("2.", "Rent and Deposit", ""),
    ("2.1.", "Payment", prose(3, 2)),
    ("2.2.", "Late Fees", prose(2, 3)),
    ("3.", "Notices", prose(3, 4)),
]


def document(content, name):
    return read_source(Source(filename=name, content=content), ReadOptions(), DEFAULT_MODELS_DIR)


def blocks(result):
    return [(block.kind, result.enriched_text[block.start : block.end]) for block in result.blocks]


def as_pdf(clauses):
    sheet, y = Sheet(), 120
    for number, title, text in clauses:
        sheet.put(70, y, number)
        y = sheet.put_lines(110, y, wrapped(f"{title}. {text}", 400)) + 7
    return sheet.content(), "lease.pdf"


def as_markdown(clauses):
    lines = (
        f"{'    ' * (number.count('.') - 1)}1. **{title}**. {text}"
        for number, title, text in clauses
    )
    return "\n".join(lines).encode(), "lease.md"


@pytest.mark.parametrize("saved", [as_pdf, as_markdown])
def test_a_numbered_clause_is_a_section_under_its_number_and_title(saved):
    result = document(*saved(CLAUSES))

    assert blocks(result) == [
        block
        for number, title, text in CLAUSES
        for block in (("heading", f"{number} {title}."), ("paragraph", text))
        if block[1]
    ]
    assert [section.level for section in result.structure.sections] == [1, 1, 2, 2, 1]


def test_clauses_numbered_without_a_stop_are_no_table():
    clauses = [(f"4.{number}", "Repairs", prose(3, number)) for number in range(1, 5)]

    result = document(*as_pdf(clauses))

    assert not result.tables
    assert blocks(result)[2:4] == [("heading", "4.2 Repairs."), ("paragraph", prose(3, 2))]


@pytest.mark.parametrize(
    "items",
    [
        ["Pears", "Quinces", "Walnuts", "Plums"],
        [f"Holt {initial}. Notes on grafting. Orchard 1998." for initial in "ABCD"],
        [f"Dr. {prose(1, seed)}" for seed in range(4)],
        [prose(2, seed) for seed in range(4)],
    ],
)
def test_other_numbered_lists_stay_lists_with_their_numbers(items):
    lines = [f"{number}. {item}" for number, item in enumerate(items, 1)]

    result = document("\n".join(lines).encode(), "list.md")

    assert blocks(result) == [("list_item", line) for line in lines]


def test_a_list_is_numbered_as_a_browser_shows_it():
    page = (
        '<html><body><ol start="4"><li><p>Prune<ol type="a"><li>pears<li>plums</ol>'
        '<li value="9">Graft</ol><ol style="list-style:none"><li>Water</ol>'
    )

    texts = [text for _, text in blocks(document(page.encode(), "list.html"))]

    assert texts == ["4. Prune", "a. pears", "b. plums", "9. Graft", "Water"]


def test_clause_titles_on_lines_of_their_own_are_headings_though_they_end_in_a_stop():
    titles = ["1. Definitions.", "2. Use of this Licence.", "3. Termination."]
    text = "The tenant keeps the quay clear, and pays the harbour dues on the first of each month."
    typed = "\n\n".join(f"  {title}\n\n  {text}\n{text}" for title in titles)
    result = documents.document(f"{'Quay Licence':^90}\n{'Version 2':^90}\n\n{typed}")
    assert [name for _, name in documents.outline(result)][-3:] == titles
    assert result.title == "Quay Licence Version 2"
