import pytest


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mr. Scrooge's clerk met Dr. Ada Byrne on Monday.", ["Mr. Scrooge", "Dr. Ada Byrne"]),
        ("The Boeing 737-8 complies with UN R155.", ["Boeing 737-8", "UN R155"]),
        ("In March 2019 the Bank of England cut rates.", ["Bank of England"]),
        ("The Food and Drug Administration agreed.", ["Food and Drug Administration"]),
        ("Boeing and Airbus build jets.", ["Boeing", "Airbus"]),
        ("Oh! Darkness is cheap, and he liked darkness. See Figure 2.", []),
        ("They hired Qorvel. Qorvel works.", ["Qorvel", "Qorvel"]),
    ],
)
def test_english_names_are_cleanly_bounded(analyze, text, names):
    assert [mention.name for mention in analyze(text).mentions] == names


def test_french_names_keep_their_titles_and_links(analyze):
    found = analyze("Hier, M. Dupont a quitté la Banque de France pour Hong-Kong.", "fr").mentions
    assert [(mention.name, mention.entity_type) for mention in found] == [
        ("M. Dupont", "person"),
        ("Banque de France", "organization"),
        ("Hong-Kong", "location"),
    ]


def test_a_name_is_typed_by_what_the_sentence_calls_it(analyze):
    assert analyze("Milvus is a database.").mentions[0].entity_type == "technology"
