import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.research.answering.sentences import as_written, find_words, whole_list
from ayextractor.research.intent import asks_yes_or_no, intent_of
from ayextractor.research.names import Name, codes_in, names_in

texts = st.text("aAbB1 .,-?!:()é“语", min_size=1).filter(str.strip)


@pytest.mark.parametrize(
    ("question", "names", "codes"),
    [
        ("Hi! I wonder. Who built the Grey Tern in 2021?", ["Grey Tern"], ["2021"]),
        ("How much does part TK-4410 cost at Norvane Marine?", ["Norvane Marine"], ["TK-4410"]),
        ("Is 4.12.30 dearer than $2000?", [], ["4.12.30"]),
        ("WHO BUILT IT?", [], []),
        (
            'Did John F. Holt write "Low Tide" on GPT-3.5?',
            ["John F. Holt", "Low Tide"],
            ["GPT-3.5"],
        ),
    ],
)
def test_names_and_codes_are_told_from_other_words(question, names, codes):
    assert (names_in(question), codes_in(question)) == (names, codes)


def test_a_name_of_the_library_may_be_typed_in_lower_case():
    assert names_in("who built the kittiwake?", {"kittiwake": []}) == ["kittiwake"]


@pytest.mark.parametrize(
    ("name", "text", "is_in"),
    [
        (Name("TK-4410"), "Part TK4410 is a belt.", True),
        (Name("TK-4410"), "Part TK-4410-B is a belt.", False),
        (Name("TK-4410"), "Part TK–4410 is a belt.", True),
        (Name("v2.1"), "It came in v2.1.", True),
        (Name("4.12.3"), "Firmware 4.12.30", False),
        (Name("Meta"), "Its metadata is lost.", False),
        (Name("VMU"), "It has VMUs.", True),
        (Name("Quince Shipping", ["Brightwater"]), "Brightwater's founder", True),
    ],
)
def test_a_name_is_found_whole_under_any_of_its_forms(name, text, is_in):
    assert name.is_in(text) == is_in


@pytest.mark.parametrize(
    ("question", "is_polar"),
    [
        ("does the ferry run at night", True),
        ("Under the new terms, can we leave early?", True),
        ("We have a lease. Will it still hold?", True),
        ("Can you tell me who built it?", False),
        ("Was it built in Oslo or Bergen?", False),
        ("Which yard, do we think, built it?", False),
    ],
)
def test_a_question_of_yes_or_no_is_told_by_its_opening(question, is_polar):
    assert asks_yes_or_no(question) == is_polar


def test_a_comparison_has_subjects_and_criteria():
    intent = intent_of("Compare Brill, Dab and Sole on licence and speed", {}, ["cost"])
    assert (intent.entities, intent.subtopics) == (["Brill", "Dab", "Sole"], ["licence", "speed"])
    intent = intent_of("What are the best chart plotters?", {}, ["cost"])
    assert (intent.category, intent.subtopics) == ("chart plotters", ["cost"])


@pytest.mark.parametrize(
    ("answer", "text", "whole"),
    [
        (
            "Oslo",
            "It calls at Oslo, Bergen and Port Selwick daily.",
            "Oslo, Bergen and Port Selwick",
        ),
        ("Wick and Hull", "It calls at Leith, Wick and Hull.", "Leith, Wick and Hull"),
        ("687", "The bands peak at 687 and 760 nm.", "687 and 760 nm"),
        ("Ada Quill", "Ada Quill and Tom Reeve met.", "Ada Quill"),
        ("cod", "They land cod, hake and sole.", "cod, hake and sole"),
        ("Brandt", "She spoke for Brandt, and that settled it.", "Brandt"),
        ("Bergen", "It calls at Oslo, Bergen and Leith.", "Bergen"),
    ],
)
def test_the_first_item_of_a_list_brings_the_rest(answer, text, whole):
    assert whole_list(answer, text, ["687 and 760"]) == whole


@given(texts, texts, texts)
def test_an_answer_that_is_found_is_given_in_the_texts_own_words(before, answer, after):
    text = f"{before} {answer} {after}"
    assert as_written(answer.lower(), text) in text or find_words(answer, text) is None


@given(texts)
def test_any_text_has_an_intent_whose_names_stand_in_it(question):
    intent = intent_of(question, {}, ["cost"])
    assert intent.subtopics
    assert all(name in question for name in [*intent.entities, *intent.constraints])
    assert asks_yes_or_no(question) is False
