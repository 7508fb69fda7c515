"""Answers that take a whole document: its authors, title and date, and a table's top row."""

import pytest
from reportlab.platypus import Table

from ayextractor.library.fingerprints import fingerprint_text
from ayextractor.readers.assembly import assemble
from ayextractor.readers.reading import ReadOptions
from ayextractor.research.answering.extremes import extreme_asked
from ayextractor.research.planning.particulars import particular_asked
from ayextractor.research.sources import lookups
from ayextractor.research.sources.texts import Origin, SourceText
from tests.documents import document
from tests.unit.readers.pdf.sheets import Sheet, prose, read_story, wrapped

BODY = prose(6)


def held(read, filename="notes.md"):
    return SourceText(
        document_id=filename,
        origin=Origin(kind="file", filename=filename),
        format="md",
        sha256=filename,
        document=read,
        spans=[],
        fingerprints=fingerprint_text(read),
    )


def markdown(text, filename="notes.md"):
    return held(document(text, filename), filename)


def pdf(reading):
    return held(assemble(reading, [], ReadOptions()), "paper.pdf")


def answers(question, *texts):
    if extreme := extreme_asked(question):
        found = lookups.extreme_rows(extreme, texts)
    else:
        found = (asked := particular_asked(question)) and lookups.particulars(asked, texts)
    return list(dict.fromkeys(excerpt.answer for excerpt in found or ()))


def article(*lines):
    sheet = Sheet()
    sheet.put(60, 120, "Grafting Quinces in Cold Orchards", "Helvetica-Bold", 18)
    dates = "Received 2 May 2019; Published 7 March 2020"
    y = sheet.put_lines(60, 160, [*lines, "University of Fenwick", dates], leading=40)
    sheet.put(60, y, "Abstract", "Helvetica-Bold")
    sheet.put_lines(60, y + 20, wrapped(prose(12), 450))
    return pdf(sheet.read())


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who wrote this paper?", ["Mara K. Lindqvist and Piet van Okonkwo"]),
        ("who are the authors of the quince study", ["Mara K. Lindqvist and Piet van Okonkwo"]),
        ("What's the title?", ["Grafting Quinces in Cold Orchards"]),
        ("When was it published?", ["7 March 2020"]),
        ("When was paper.pdf submitted?", ["2 May 2019"]),
        ("When was this paper accepted?", []),
        ("Who wrote the walnut study?", []),
        ("Who wrote Quinces?", []),
        ("What is she called?", []),
    ],
)
def test_an_article_gives_its_authors_title_and_dates(question, expected):
    assert answers(question, article("Mara K. Lindqvist* and Piet van Okonkwo")) == expected


@pytest.mark.parametrize(
    "lines",
    [["A Systematic Survey"], ["Mara K. Lindqvist", "Peter Okonkwo piet@fenwick.example"]],
    ids=["a subtitle", "only some of them"],
)
def test_what_may_not_be_the_list_of_authors_is_not_given(lines):
    assert answers("Who wrote this paper?", article(*lines)) == []


@pytest.mark.parametrize(
    ("opening", "question", "expected"),
    [
        ("Author: Mara Lindqvist", "Who wrote The Grey Tern?", ["Mara Lindqvist"]),
        ("By Peter Okonkwo", "Who is the author?", ["Peter Okonkwo"]),
        ("By Land And Sea", "Who is the author?", []),
        ("The Grey Tern is a novel.\n\nBy Peter Okonkwo", "Who wrote The Grey Tern?", []),
        ("4 March 2021", "When was this report written?", ["4 March 2021"]),
        ("Release Date: 4 March 2021", "When was this book published?", []),
        (f"{BODY}\n\nPublished 4 March 2021", "When was this published?", []),
    ],
)
def test_only_a_credit_or_date_of_the_document_itself_counts(opening, question, expected):
    assert answers(question, markdown(f"# The Grey Tern\n\n{opening}\n\n{BODY}")) == expected


def test_a_name_that_fits_two_documents_picks_neither():
    texts = [markdown(f"# Tides {n}\n\nAuthor: Mara Lindqvist", f"{n}.md") for n in (1, 2)]

    assert answers("Who wrote the tides report?", *texts) == []
    assert answers("Who wrote 2.md?", *texts) == ["Mara Lindqvist"]


CATCHES = """# Fish catches in 2024

| No. | Port / Quay | Cod | Smoked Cod | Other Eel | Depth (m) | Crab | Sole | Total |
|---|---|---|---|---|---|---|---|---|
| 1 | Tarn | 410 | 12 | 3 | 4.5 | 2 t | 870 | 1,425 |
| 2 | Skerrow | 1 999 | 30 | 9 | 11 | 900 kg | 1.200 | 2038 |
| 3 | Brill | 2001 | 30 | 1 | 2 | 1 t | 90 | 932 |
| 4 | Dab | n/a | 5 | 2 | 7 | 3 t | 40 | 7 |
| 5 | Fenwick | 90 | 6 | 2 | 3 | 4 t | 10 | 98 |
| | The coast | 4,500 | 83 | 17 | | | | 4,500 |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which port has the most cod?", ["Brill"]),
        ("Which quay recorded the least cod in 2024?", ["Fenwick"]),
        ("Which port has the most smoked cod?", ["Skerrow and Brill"]),
        ("Which port is the deepest?", ["Skerrow"]),
        ("Which port had the most fish catches?", ["Skerrow"]),
        ("What is the highest number of cod?", ["2001"]),
        ("Which port had the most cod in 2019?", []),
        ("Which port has the second most cod?", []),
        ("Which port does not have the most cod?", []),
        ("Which port rejected the most cod?", []),
        ("Which port has the most eel?", []),
        ("Which port has the most crab?", []),
        ("Which port has the most sole?", []),
        ("Which port is the largest?", []),
        ("Which boat has the most cod?", []),
    ],
)
def test_a_superlative_needs_a_column_of_like_figures_and_no_word_left_over(question, expected):
    assert answers(question, markdown(CATCHES)) == expected


def test_a_thing_with_several_rows_is_not_ranked_by_one_of_them():
    table = "|Port|Month|Cod|\n|-|-|-|\n|Tarn|May|6|\n|Tarn|June|6|\n|Dab|May|8|"

    assert answers("Which port has the most cod?", markdown(table)) == []


def test_a_table_that_runs_over_pages_is_ranked_as_one():
    rows = [["Field", "Pears"], *([f"Plot {n}", str(n * 37 % 101)] for n in range(1, 70))]
    text = pdf(
        read_story(Table(rows, repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 1, "black")]))
    )

    assert len(text.document.tables) == 2
    assert answers("Which field has the most pears?", text) == ["Plot 30"]
