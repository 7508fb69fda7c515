import pytest

from ayextractor.nlp.grounding import GroundingText

TEXT = (
    "The Straße’s  toll\nrose by 1.5% for Annabel, not Ann. "
    "Café 東京都: 1,800 kWh, -4 °C, vitamin B"
)


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("STRASSE'S toll rose", "Straße’s  toll\nrose"),
        (" ann ", "Ann"),
        ("1.5%", "1.5%"),
        ("cafe\u0301", "Café"),
        ("東京", "東京"),
        ("the tolls rose", "toll\nrose"),
        ("Annabel not Ann", "Annabel, not Ann"),
        ("1800 kWh", "1,800 kWh"),
    ],
)
def test_a_phrase_is_found_at_its_own_characters(phrase, found):
    start, end = GroundingText(TEXT).places(phrase)[0]
    assert TEXT[start:end] == found


@pytest.mark.parametrize(
    "phrase", ["Bob", "Anna", "5%", "by 1", "toll fell", "800 kWh", "4 °C", "vitamin A", "", " "]
)
def test_an_invented_phrase_is_not_found(phrase):
    assert phrase not in GroundingText(TEXT)
