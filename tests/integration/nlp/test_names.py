import pytest


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mr. Scrooge's clerk met Dr. Ada Byrne on Monday.", ["Mr. Scrooge", "Dr. Ada Byrne"]),
        ("The Boeing 737-8 complies with UN R155.", ["Boeing 737-8", "UN R155"]),
        ("In March 2019 the Bank of England cut rates.", ["Bank of England"]),
        ("The Food and Drug Administration agreed.", ["Food and Drug Administration"]),
        (
            "The Securities and Exchange Commission (SEC) met.",
            ["Securities and Exchange Commission"],
        ),
        ("The cells were supplied by Tesla, Inc. and tested.", ["Tesla, Inc."]),
        ("He reports to Chief Executive Officer Lena Ostrowski.", ["Lena Ostrowski"]),
        ("ISO/SAE 21434 supports R155.", ["ISO/SAE 21434", "R155"]),
        ("Boeing and Airbus build jets.", ["Boeing", "Airbus"]),
        ("Oh! Darkness is cheap, and he liked darkness. See Figure 2.", []),
        ('"Zounds!" he cried. "Avast, you fools!"', []),
        ("NOW, THEREFORE, BE IT RESOLVED, that Norvik sells the yard.", ["Norvik"]),
        ("They hired Qorvel. Qorvel works.", ["Qorvel", "Qorvel"]),
    ],
)
def test_english_names_are_cleanly_bounded(analyze, text, names):
    assert [mention.name for mention in analyze(text).mentions] == names


@pytest.mark.parametrize(
    "text", ['"We sail at noon," spluttered Holt.', '"We sail at noon!" spluttered Holt.']
)
def test_whoever_a_quotation_is_attributed_to_is_a_person_whatever_the_verb(analyze, text):
    assert [(m.name, m.entity_type) for m in analyze(text).mentions] == [("Holt", "person")]


def test_french_names_keep_their_titles_and_links(analyze):
    found = analyze("Hier, M. Dupont a quitté la Banque de France pour Hong-Kong.", "fr").mentions
    assert [(mention.name, mention.entity_type) for mention in found] == [
        ("M. Dupont", "person"),
        ("Banque de France", "organization"),
        ("Hong-Kong", "location"),
    ]


def test_a_name_is_typed_by_what_the_sentence_calls_it(analyze):
    assert analyze("Milvus is a database.").mentions[0].entity_type == "technology"


@pytest.mark.parametrize(
    ("text", "name", "entity_type"),
    [
        ("Eli Gold (born December 15, 1953) is a sportscaster.", "Eli Gold", "person"),
        ("It was founded by chemists Amara Okafor and Wei Zhang.", "Amara Okafor", "person"),
        ("She was born in Tromsø.", "Tromsø", "location"),
    ],
)
def test_a_name_is_typed_by_what_is_said_of_it(analyze, text, name, entity_type):
    assert (name, entity_type) in [(m.name, m.entity_type) for m in analyze(text).mentions]
