from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.nlp.measures import measures_in


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("two weeks", "fourteen (14) days", True),
        ("a month of 30 or more consecutive days", "1 month", True),
        ("1.5 km", "1,500 metres", True),
        ("$27K", "27,200 dollars", True),
        ("half a million dollars", "$500,000", True),
        ("about 250", "240", True),
        ("more than 200", "215", True),
        ("March 10, 2022", "10th March", True),
        ("2022-03-10", "in 2022", True),
        ("six months", "90 days", False),
        ("no more than 200", "215", False),
        ("$1,500,000", "$1,520,000", False),
        ("$50", "€50", False),
        ("1.5%", "15 per cent", False),
        ("18th August", "18 October 2023", False),
    ],
)
def test_figures_are_compared_in_one_unit(one, other, agree):
    (mine,), (theirs,) = measures_in(one), measures_in(other)
    assert mine.agrees(theirs) == theirs.agrees(mine) == agree


def test_codes_references_and_articles_are_no_measures():
    assert measures_in("May one of us read SE-0409, Section 8 and (1) the trial [19, 20]?") == []


@given(st.lists(st.sampled_from([*"0159 .,-$%(", "May ", "ten ", "km", "2020", "half "])))
def test_measures_are_in_order_and_agree_with_themselves(pieces):
    found = measures_in("".join(pieces))
    assert all(a.end <= b.start for a, b in pairwise(found))
    assert all(each.agrees(each) for each in found)
