from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.wording import MONTHS
from ayextractor.nlp.dates import date_at_start, dates_in, period_at
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.measures import measures_in
from ayextractor.nlp.times import read_time

FRENCH = list(LEXICONS["fr"].months)
SPELLINGS = [
    lambda d: d.isoformat(),
    lambda d: f"{d.year}/{d.month}/{d.day}",
    lambda d: f"{d.day} {MONTHS[d.month - 1]} {d.year}",
    lambda d: f"{MONTHS[d.month - 1][:3]}. {d.day}, {d.year}",
    lambda d: f"{d.day:02}-{MONTHS[d.month - 1][:3].upper()}-{d.year}",
    lambda d: f"{d.day} {FRENCH[d.month - 1]} {d.year}",
]


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), st.sampled_from(SPELLINGS))
def test_a_day_is_the_same_in_a_cell_a_dateline_a_claim_and_a_sentence(day, spell):
    written = spell(day)
    assert period_at(written, day_first=None) == ((day, day), len(written))
    assert date_at_start(f"Tuesday, {written} by the editors") == day
    assert read_time(f"on {written}", LEXICONS["en"]).start == day.isoformat()
    [measure] = measures_in(f"The lease ends on {written}.")
    assert measure.day == (day.year, day.month, day.day)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 1990-1995", ["1990", "1995"]),
        ("the 2010-11 season", ["2010"]),
        ("signed 01/02/2024", ["2024"]),
        ("version 1.14.22, at 3.1415 or 2020.5", []),
        ("in Q3 2021 and the 1980s", ["2021-Q3", "1980"]),
    ],
)
def test_what_only_looks_like_a_date_is_not_read_as_one(text, expected):
    assert [found.iso for found in dates_in(text)] == expected
