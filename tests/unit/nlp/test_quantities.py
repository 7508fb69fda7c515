import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.nlp.quantities import read_quantity


@pytest.mark.parametrize(
    ("text", "language", "number", "unit"),
    [
        ("1,200", "en", 1200, None),
        ("1,200.50 kg", "en", 1200.5, "kg"),
        ("1,200", "fr", 1.2, None),
        ("1 200,5 km", "fr", 1200.5, "km"),
        ("1\u202f200\u202f000 €", "fr", 1_200_000, "EUR"),
        ("1.234.567,8", "de", 1_234_567.8, None),
        ("about 15%", "en", 15, "%"),
        ("15 per cent", "en", 15, "%"),
        ("$3 million", "en", 3_000_000, "USD"),
        ("£2.5m", "en", 2_500_000, "GBP"),
        ("2.5m", "en", 2.5, "m"),
        ("3 millions d'euros", "fr", 3_000_000, "euros"),
        ("twelve years", "en", 12, "years"),
        ("two hundred and forty-one miles", "en", 241, "miles"),
        ("quatre-vingt-seize heures", "fr", 96, "heures"),
        ("−4 °C", "en", -4, "°C"),
        ("67 ± 9 years", "en", 67, "years"),
        ("12 (80%)", "en", 12, None),
        ("2000 km", "en", 2000, "km"),
        ("(300)", "en", -300, None),
        ("$(1,250.50)", "en", -1250.5, "USD"),
        ("(4.5)%", "en", -4.5, "%"),
        ("2¾ cups", "en", 2.75, "cups"),
        ("2 1/4 inch", "en", 2.25, "inch"),
        ("3/16 inch", "en", 0.1875, "inch"),
        ("10³ m", "en", 1000, "m"),
        ("2.5 × 10⁻³", "en", 0.0025, None),
        ("120-", "en", -120, None),
        ("CHF 1'300.50", "en", 1300.5, "CHF"),
        ("1’300", "de", 1300, None),
        ("98.000", "de", 98_000, None),
        ("12,34,567", "en", 1_234_567, None),
        ("3,5 M€", "fr", 3_500_000, "EUR"),
        ("1.2E+05", "en", 120_000, None),
    ],
)
def test_a_value_is_read_with_its_unit(text, language, number, unit):
    value = read_quantity(text, "size", language)
    assert (value.number, value.unit, value.attribute) == (number, unit, "size")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "n/a",
        "2019",
        "12 March",
        "2020-03-12",
        "3.2.1",
        "10-20",
        "6 to seven",
        "3rd",
        "R155",
        "(2019)",
        "39/26",
        "3/4",
        "120/80 mmHg",
        "1Ef7b82",
        "5³",
        "2⁵ m",
    ],
)
def test_years_dates_ranges_and_codes_are_no_values(text):
    assert read_quantity(text, "size", "en") is None


@given(st.integers(0, 10**12), st.integers(0, 99))
def test_a_formatted_number_reads_back_in_both_languages(whole, cents):
    english = f"{whole:,}.{cents:02}"
    french = english.replace(",", " ").replace(".", ",")
    expected = pytest.approx(whole + cents / 100)
    assert read_quantity(english, "price", "en").number == expected
    assert read_quantity(french, "prix", "fr").number == expected


@given(st.text("0123456789²٣.,-±$% amk'(", max_size=14), st.sampled_from(["en", "fr", "zh"]))
def test_any_text_is_either_a_value_as_written_or_none(text, language):
    value = read_quantity(text, "size", language)
    assert value is None or value.text == " ".join(text.split())
