import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.nlp.acronyms import find_acronyms


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We asked the World Health Organization (WHO).", "WHO", "World Health Organization"),
        ("The WHO (World Health Organization) agreed.", "WHO", "World Health Organization"),
        ("At a high angle of attack (AOA) it stalls.", "AOA", "angle of attack"),
        ("Two aviation authorities (AAs) met.", "AA", "aviation authority"),
        ("It uses the electrocardiogram (ECG; see below).", "ECG", "electrocardiogram"),
        ("The Harbour Trust (the “HT”) owns it.", "HT", "Harbour Trust"),
        ("Selon l'Électricité de France (EDF), oui.", "EDF", "Électricité de France"),
        ("L'ONU (Organisation des Nations unies) vote.", "ONU", "Organisation des Nations unies"),
    ],
)
def test_a_definition_is_found_in_either_order(text, short, long):
    assert find_acronyms(text) == {short: long}


@pytest.mark.parametrize(
    "text",
    [
        "The ship left Lisbon (EU) at dawn.",
        "She met NASA (and then went home).",
        "Read the World Health. Organization (WHO) is hard.",
        "Pick your version (VS).",
    ],
)
def test_a_bracket_that_spells_nothing_is_no_definition(text):
    assert find_acronyms(text) == {}


def test_the_first_definition_stands():
    assert find_acronyms("heart failure (HF) and high frequency (HF)") == {"HF": "heart failure"}


@given(st.text("ABİßab s()-.'", max_size=40))
def test_an_acronym_is_always_in_its_text(text):
    assert all(short in text and long for short, long in find_acronyms(text).items())
