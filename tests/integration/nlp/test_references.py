import pytest

from tests.unit.nlp.analysis import TITLE


def replaced(analysis):
    return [(edit.original, edit.replacement) for edit in analysis.edits]


@pytest.mark.parametrize(
    ("text", "language", "edits"),
    [
        ("Mrs. Byrne met Mr. Holt. She smiled.", "en", [("She", "Mrs. Byrne")]),
        ("Mr. Holt sold his boat.", "en", [("his", "Mr. Holt's")]),
        ("Qdrant is a library. It contains algorithms.", "en", [("It", "Qdrant")]),
        ("Norvik Ltd builds ferries. The company grew.", "en", [("The company", "Norvik Ltd")]),
        ("Mrs. Byrne is an engineer and politician. She left.", "en", [("She", "Mrs. Byrne")]),
        (
            "Mrs. Byrne studied in Oslo, where she met Jonas Eide. She left.",
            "en",
            [("she", "Mrs. Byrne"), ("She", "Mrs. Byrne")],
        ),
        ("Fjordlink builds ferries. The company grew.", "en", [("The company", "Fjordlink")]),
        (
            "Norvik Ltd builds ferries. The company grew. It owns tugs.",
            "en",
            [("The company", "Norvik Ltd"), ("It", "Norvik Ltd")],
        ),
        ("Fort Hope is a rock band. The band toured.", "en", [("The band", "Fort Hope")]),
        ("This report covers dredging.", "en", [("This report", TITLE)]),
        ("Mme Roux a rencontré M. Blanc. Elle a souri.", "fr", [("Elle", "Mme Roux")]),
        (
            "La Société Norvik construit des navires. L'entreprise grandit.",
            "fr",
            [("L'entreprise", "Société Norvik")],
        ),
    ],
)
def test_a_clear_reference_is_spelled_out(analyze, text, language, edits):
    assert replaced(analyze(text, language)) == edits


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Mr. Holt met Mr. Reed. He smiled.", "en"),
        ("Mr. Holt saw him.", "en"),
        ("Mr. Holt arrived. She smiled.", "en"),
        ('Mr. Holt arrived. "He is late," said Mrs. Byrne.', "en"),
        ("Mr. Holt arrived. I left.", "en"),
        ("Norvik Ltd grew. It is clear that ferries pay.", "en"),
        ("Norvik Ltd bought Calder Ltd. The company grew.", "en"),
        (
            "Microsoft grew. Prices fell. Ray Kurzweil founded Kurzweil Computer Products in 1974 "
            "and sold the company to Xerox.",
            "en",
        ),
        ("M. Blanc est arrivé. Il faut partir.", "fr"),
    ],
)
def test_an_unclear_reference_is_left_alone(analyze, text, language):
    assert replaced(analyze(text, language)) == []


def test_what_is_left_alone_is_listed(analyze):
    unresolved = analyze("The company said that he left.").unresolved
    assert [(item.text, item.kind) for item in unresolved] == [
        ("The company", "definite_article"),
        ("he", "pronoun"),
    ]


def test_an_acronym_is_expanded_except_where_it_is_defined(analyze):
    edits = analyze("The flight control computer (FCC) failed.\n\nBoth FCCs restarted.").edits
    assert [(edit.original, edit.replacement, edit.source) for edit in edits] == [
        ("FCCs", "flight control computers", "preceding_chunk")
    ]
