import pytest

from ayextractor.research.llm.citation_check import has_its_numbers


@pytest.mark.parametrize(
    ("sentence", "source", "is_there"),
    [
        ("It made $27,000 in 2023.", "a surplus of $27K for 2023", True),
        ("There are 4 factors.", "four factors", True),
        ("They met on 16 May 2023.", "Minutes, 2023-05-16", True),
        ("It came with Swift 3.", "Implemented (Swift 3.0)", True),
        ("RFC-0042 was refused.", "0042-ferries.md", True),
        ("Sales were $4.8 million.", "In millions of dollars. Sales: 4.8", True),
        ("It rose by 5%.", "It rose by 15%.", False),
        ("It costs $5 million.", "It costs $5.", False),
        ("It costs $5.", "It costs $5 million.", False),
        ("It opened in 1987.", "It opened in 1978.", False),
    ],
)
def test_a_number_needs_its_value_in_the_source(sentence, source, is_there):
    assert has_its_numbers(sentence, source) == is_there
