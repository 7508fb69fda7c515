"""Answers that rest on a table, a heading or a list, and what is shown when there is none."""

import pytest

from ayextractor import api
from tests.integration.research.runs import kgl

FILES = {
    "catches": """# Fish catches by port

| Port | Cod | Hake | Smoked Hake | Crab | Eel | Sole | Total |
|---|---|---|---|---|---|---|---|
| Tarn | 410 | 95 | 12 | 7 | 3 | 1 | 528 |
| West Tarn | 88 | 61 | 30 | 9 | 2 | 4 | 194 |

## Tides

| Quay | Month | Depth |
|---|---|---|
| Skerrow | May | 4 m |
| Skerrow | June | 5 m |
""",
    "brill": """# Brill

Brill is a chart plotter for small boats. It has VMUs in its keel.

## Reviews

Fog is rare, and pilots like that.

## Charts

Supported chart formats are:

- Raster
- Vector
- Sonar log

## License

MIT

## Known Limitations

It cannot draw tides. Night colours are missing from the screen.
""",
    "dab": """# Dab

Author: Ada Quill

Dab is a depth sounder for small boats. Dab draws faster than Brill.

## License

Dab is licensed under Apache 2.0. See LICENSE for the details of the license.
""",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    for name, text in FILES.items():
        (file := folder / f"{name}.md").write_text(text, encoding="utf-8")
        api.Library(folder / "library").add(file)
    return folder / "library"


def ask(question, library):
    return api.ask(question, library, max_iterations=1)


@pytest.mark.parametrize(
    ("question", "short_answer"),
    [
        ("How much hake was recorded in Tarn?", "95"),
        ("How much smoked hake did West Tarn catch?", "30"),
        ("Which port has the most smoked hake?", "West Tarn"),
        ("What license does Brill use?", "MIT"),
        ("What chart formats does Brill support?", "Raster, Vector and Sonar log"),
    ],
)
def test_a_cell_a_heading_or_a_whole_list_is_the_short_answer(library, question, short_answer):
    assert ask(question, library).short_answer == short_answer


@pytest.mark.parametrize(
    ("question", "short_answer"),
    [
        ("Was there more cod or hake in Tarn?", "Cod"),
        ("Was there less cod or hake in Tarn?", "Hake"),
        ("Did West Tarn have more sole than crab?", "No"),
        ("How much more cod than hake was there in Tarn?", "315"),
    ],
)
def test_a_choice_between_two_cells_is_computed(library, question, short_answer):
    assert ask(question, library).short_answer == short_answer


def test_a_cell_does_not_answer_what_the_table_does_not_count(library):
    result = ask("How many crab thefts were there in Tarn?", library)
    assert not result.answered
    assert "Port: Tarn; Cod: 410;" in result.answer


def test_a_verb_that_changes_what_is_counted_gets_no_short_answer(library):
    assert ask("How much cod was rejected in Tarn?", library).short_answer is None


def test_a_row_that_happens_to_be_found_is_not_the_highest(library):
    assert not ask("Which port rejected the most cod?", library).answered


def test_a_document_is_asked_about_itself_by_its_name(library):
    result = ask("Who wrote the Dab manual?", library)
    assert (result.short_answer, result.citations[0].quote) == ("Ada Quill", "Author: Ada Quill")

    result = ask("Who wrote this manual?", library)
    assert not result.answered
    assert "Name one" in result.answer


def test_several_rows_for_one_thing_are_all_given(library):
    result = ask("What is the depth at Skerrow?", library)
    assert result.short_answer is None
    assert "4 m" in result.answer and "5 m" in result.answer


def test_a_section_answers_the_question_that_its_heading_asks(library):
    answer = ask("What are the limitations of Brill?", library).answer
    assert "cannot draw tides" in answer and "Night colours" in answer


def test_a_title_gives_a_sentence_its_subject(library):
    assert ask("Does Brill have VMUs?", library).short_answer == "yes"


def test_an_acronym_is_found_in_the_plural(library):
    assert "keel" in ask("Where is the VMU?", library).citations[0].quote


def test_a_comparison_quotes_no_signpost(library):
    done = kgl("ask", "Compare Brill and Dab on license and boats", "-o", library)
    printed = " ".join(done.stdout.split())
    assert done.exit_code == 0
    assert "License: MIT" in printed and "License: Dab is licensed" in printed
