import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.errors import ConfigurationError
from ayextractor.review.columns import COLUMN_SETS, ReviewColumn, checked, column_set, columns_in

RENT = "When, if ever, is the rent due?"


@pytest.mark.parametrize(
    "line",
    [
        *(f"{mark}{RENT}" for mark in ("", "1. ", "12)", "(3) ", "Q4: ", "- ", "• ", "b) ", "7\t")),
        f'"{RENT}"',
        f'"2. {RENT}",,',
        f"  {RENT.replace(' ', chr(0xA0))};",
    ],
)
def test_a_question_is_the_same_however_it_is_listed(line):
    lines = ["# Leases", "Questions for Monday:", "Question", "", "-----", line, " "]
    assert columns_in(lines) == [ReviewColumn(question=RENT)]


@pytest.mark.parametrize(
    "line", ["2024 revenue?", "1.5% of what?", "# of employees?", "A or B?", "1,200 of what?"]
)
def test_a_question_keeps_its_own_first_characters(line):
    assert columns_in([line]) == [ReviewColumn(question=line)]


@pytest.mark.parametrize(
    "line",
    [f"Rent | {RENT}", f"Rent\t{RENT}", f"1. Rent | {RENT}", f'Rent,"{RENT}"', f"3;Rent;{RENT}"],
)
def test_a_heading_may_come_first(line):
    assert columns_in([line]) == [ReviewColumn(heading="Rent", question=RENT)]


@pytest.mark.parametrize(
    "lines", [[], ["# only a title"], ["Who?"] * 101, ["why " * 600], ["PK\x03\x04"]]
)
def test_no_questions_too_many_too_long_or_binary_ones_are_refused(lines):
    with pytest.raises(ConfigurationError):
        checked(lines)


@pytest.mark.parametrize("name", COLUMN_SETS)
def test_each_column_set_has_headings_and_questions(name):
    assert all(c.heading and c.question.endswith("?") for c in checked(column_set(name)))


@given(st.lists(st.text(), max_size=4))
def test_any_lines_give_questions_of_one_line_each(lines):
    assert all(c.key and len(c.question.splitlines()) == 1 for c in columns_in(lines))
