import pytest

from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.times import read_time


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("in 1941", "en", ("point", "1941", None, "year")),
        ("on March 13, 2019", "en", ("point", "2019-03-13", None, "day")),
        ("le 1er août 1872", "fr", ("point", "1872-08-01", None, "day")),
        ("in Q3 2021", "en", ("point", "2021-Q3", None, "quarter")),
        ("in the 1920s", "en", ("point", "1920", None, "decade")),
        ("from 1970 to 1985", "en", ("range", "1970", "1985", "year")),
        ("depuis mars 2020", "fr", ("range", "2020-03", None, "month")),
        ("until 1834", "en", ("range", None, "1834", "year")),
        ("every two months", "en", ("recurring", None, None, None)),
    ],
)
def test_a_time_is_read_to_its_granularity(text, language, expected):
    scope = read_time(text, LEXICONS[language])
    assert (scope.type, scope.start, scope.end, scope.granularity) == expected
    assert scope.raw_expression == text


def test_a_time_without_a_year_is_not_dated():
    assert read_time("on the next morning", LEXICONS["en"]) is None
