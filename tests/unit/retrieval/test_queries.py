import pytest

from ayextractor.nlp.words import terms_in, words_of
from ayextractor.retrieval.reranking import question_in
from tests.unit.retrieval.passages import indexed, numbers

CODES = indexed(
    "Release 4.30.12 follows 12.4.30, and release 4.12.30.1 mends release 14.12.30.",
    "The crash was mended at last, after many weeks of work by the whole team, in 4.12.30.",
    "Part TK-1044-B and part TK-10440 replace part TK 104. 1044 parts of each TK part are made.",
    "The gasket, which is sold by the dozen in all of our shops, is TK-1044.",
    "The hinge is ZX9921.",
)


@pytest.mark.parametrize(
    ("query", "number"),
    [("4.12.30", 1), ("release 4.12.30", 1), ("TK1044", 3), ("part tk-1044", 3), ("ZX-9921", 4)],
)
def test_the_exact_identifier_comes_first_however_it_is_joined(query, number):
    assert numbers(CODES, query)[0] == number


@pytest.mark.parametrize(
    ("query", "read"),
    [
        ("who built it", "who built it"),
        ("Hi! I am writing a report. Who built the ferry?", "Who built the ferry?"),
        (
            "We lease from Norvane since 2019. Can we sublet berths?",
            "Norvane 2019. Can we sublet berths?",
        ),
        (
            'Mark the parts on "late fees" for me. The sum that is owed',
            "late fees. The sum that is owed",
        ),
        ("Can you help? List our duties.", "Can you help? List our duties."),
    ],
)
def test_the_reranker_reads_the_question_and_the_names_around_it(query, read):
    assert question_in(query) == read


def test_a_section_that_an_instruction_points_at_is_read_with_the_question():
    query = "What was spent on plant? Answer from the details in the cash flow statement."
    headings = ["Details", "Consolidated Statement of Cash Flows", "Cash and deposits"]
    assert question_in(query, headings) == "What was spent on plant? cash flow statement."


def test_numbers_keep_their_value_as_words():
    assert words_of("1.5 or 15, 1,000 or 10³; C++, Été") == tuple(
        "1.5 or 15 1000 or 10 3 c++ ete".split()
    )
    assert [term for term, _, _ in terms_in("FY2019 renewals at 3M")] == [
        "fy",
        "2019",
        "renew",
        "at",
        "3m",
    ]
