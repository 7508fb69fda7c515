import pytest

from ayextractor.nlp.parser import load_parser
from ayextractor.research.planning.intent import intent_of
from ayextractor.research.planning.phrasing import Masked


@pytest.fixture
def intent(models_dir):
    def of(question):
        masked = Masked.of(question)
        (parsed,) = load_parser("en", models_dir).parse([masked.text])
        return intent_of([masked.words(parsed)], ["cost"])

    return of


@pytest.mark.parametrize(
    ("question", "category"),
    [
        ("Which vector databases support hybrid search?", "vector databases"),
        ("Which ferry routes offer a cabin?", "ferry routes"),
        ("Which company supports the Kittiwake?", ""),
    ],
)
def test_a_question_about_a_kind_of_thing_is_a_survey(intent, question, category):
    assert intent(question).category == category


def test_a_word_for_a_people_is_no_name_but_one_that_ends_alike_is(intent):
    assert intent("Is Faiss open source?").entities == ["Faiss"]
    assert intent("Which Swiss company built the Kittiwake?").entities == ["Kittiwake"]
